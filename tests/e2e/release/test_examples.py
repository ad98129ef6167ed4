"""The release's own examples/, as they are in git, under the new operator."""

import pytest

from operator_py.api.kinds import BACKUP, RESTORE, SQL_JOB, USER
from operator_py.kube.objects import Key
from tests.e2e.runs import Run
from tests.e2e.served.objects import Served
from tests.e2e.server import Server, kubectl
from tests.e2e.tenants.objects import Applied, ask

pytestmark = [pytest.mark.cluster, pytest.mark.local, pytest.mark.disruptive]


def apply(namespace, *paths, options=()):
    """What kubectl did to each object. It refuses a field that the new CRDs lack."""
    files = (f"--filename={path}" for path in paths)
    said = kubectl("apply", f"--namespace={namespace}", "--validate=strict", *options, *files).stdout
    return dict(line.split()[:2] for line in said.splitlines())


@pytest.fixture
def examples(released_source, released_servers):
    return released_source / "examples"


def test_every_example_is_accepted_as_a_new_object(examples, namespace):
    folders = (examples, examples / "mariadb-operator")
    done = apply(namespace, *folders, options=["--dry-run=server"])
    assert list(done.values()) == ["created" for folder in folders for _ in folder.glob("*.yaml")]


def test_the_examples_leave_their_servers_unchanged_and_do_their_work(client, examples, released_servers):
    server = released_servers["mysql"].healthy()
    server.sql("CREATE TABLE precious (id INT PRIMARY KEY)", "INSERT INTO precious VALUES (1)")
    done = apply(server.namespace, examples)
    assert done["mysql.db.example.com/mysql-instance"] == done["mariadb.db.example.com/shop"] == "unchanged"

    Applied(server, SQL_JOB, Key(server.namespace, "create-orders"), {}).complete()
    login = Applied(server, USER, Key(server.namespace, "shop"), {}).ready().secret
    order = "INSERT INTO shop.orders (item) VALUES ('tea')"
    assert ask(server, login, order, "SELECT item FROM shop.orders") == [("tea",)]
    assert Run(client, BACKUP, Key(server.namespace, "before-the-release")).complete().holds("Verified")
    # As its comment says, the Restore spares a server that has data.
    assert "overwrite" in Run(client, RESTORE, Key(server.namespace, "undo-the-release")).failure()
    assert server.sql("SELECT id FROM precious") == [(1,)]


def test_the_examples_of_mariadb_operators_api_write_back_up_and_restore(client, examples, namespace):
    def complete(**names):
        apply(namespace, *(examples / f"mariadb-operator/{kind.lower()}.yaml" for kind in names))
        for kind, name in names.items():
            Served(client, kind, namespace, name).done()

    accounts = {"Database": "billing", "User": "billing", "Grant": "billing", "Connection": "billing-dsn"}
    complete(MariaDB="my-database", **accounts, SqlJob="add-invoices")
    complete(Backup="before-release", PhysicalBackup="whole-copy")
    server = Server.found(client, "MariaDB", namespace, "my-database")
    server.sql("DROP DATABASE billing", user="root")
    complete(Restore="undo-release")
    assert server.sql("SELECT CAST(total AS CHAR) FROM billing.invoices", user="root") == [("9.50",)]
