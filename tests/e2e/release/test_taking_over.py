"""What ran under the release goes on as it was."""

import pymysql
import pytest

from operator_py.kube.conditions import find
from tests.e2e.release.operators import await_run
from tests.e2e.release.servers import NAMES
from tests.e2e.tenants.objects import Tenant, ask

pytestmark = [pytest.mark.cluster, pytest.mark.local, pytest.mark.disruptive]

ORDERS = "SELECT item FROM clerks.orders ORDER BY item"


def before_take_over(server):
    tenant, name = Tenant(server), f"clerk-{server.name}"
    made = (
        tenant.database(f"clerks-{server.name}", name="clerks"),
        user := tenant.user(name, name="clerk"),
        tenant.grant("clerk", "clerks", "CREATE", "INSERT", "SELECT"),
    )
    for each in made:
        each.ready()
    create = "CREATE TABLE clerks.orders (item CHAR(9) PRIMARY KEY)"
    ask(server, user.secret, create, "INSERT INTO clerks.orders VALUES ('earlier')")
    server.sql("CREATE TABLE notes (id INT PRIMARY KEY)", "INSERT INTO notes VALUES (1)")
    secrets = {suffix: server.secret(suffix) for suffix in ("app", "root")}
    return {"objects": made, "login": user.secret, "secrets": secrets}


@pytest.mark.parametrize("name", NAMES)
def test_no_member_restarts_and_the_primary_stays(take_over, name):
    assert all(take_over.before[name].containers)
    assert take_over.after[name] == take_over.before[name]
    up_to_date = find(take_over.servers[name].resource, "UpToDate")
    assert up_to_date["status"] == "True" or up_to_date["reason"] == "UpdatePending", up_to_date


@pytest.mark.parametrize("name", NAMES)
def test_the_application_keeps_its_rows_and_its_secret(released_servers, prepared, name):
    server, secrets = released_servers[name], prepared[name]["secrets"]
    for suffix, entries in secrets.items():
        assert entries.items() <= server.secret(suffix).items()
    server.through("primary", "INSERT INTO notes VALUES (2)")
    server.await_rows("SELECT id FROM notes ORDER BY id", [(1,), (2,)])
    assert server.sql("SELECT COUNT(*) FROM notes", user="root") == [(2,)]


@pytest.mark.parametrize("name", NAMES)
def test_a_user_keeps_its_login_and_exactly_its_privileges(released_servers, prepared, name):
    server, login = released_servers[name], prepared[name]["login"]
    for each in prepared[name]["objects"]:
        await_run(each)
        assert each.ready().drift() == []
    assert ask(server, login, "INSERT INTO clerks.orders VALUES ('later')", ORDERS) == [
        ("earlier",),
        ("later",),
    ]
    for member in server.replicas:
        assert ask(server, login, ORDERS, on=member)[0] == ("earlier",)
    with pytest.raises(pymysql.OperationalError, match="DELETE command denied"):
        ask(server, login, "DELETE FROM clerks.orders")
