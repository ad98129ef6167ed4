import pytest

from tests.e2e.series import NEWEST, QUICK_MARIADB, QUICK_MYSQL, each
from tests.e2e.tenants.objects import ask, lets_in, privileges_of, root
from tests.kube.cluster import eventually, unique

pytestmark = pytest.mark.cluster


@each(NEWEST)
def test_an_account_has_the_sum_of_its_grants_at_every_step(trio, tenant):
    user = tenant.user()
    name = user.name
    broad = tenant.grant(name, "one", "all", grantOption=True).ready()
    narrow = tenant.grant(name, "one", "SELECT", "insert").ready()
    assert {"DROP+ one", "TRIGGER+ one", "SELECT+ one"} < privileges_of(trio, name)
    broad.apply(privileges=["SELECT", "UPDATE"], grantOption=None).ready()
    assert privileges_of(trio, name) == {"SELECT one", "INSERT one", "UPDATE one"}
    narrow.delete()
    assert privileges_of(trio, name) == {"SELECT one", "UPDATE one"}
    broad.apply(database="two").ready()
    assert privileges_of(trio, name) == {"SELECT two", "UPDATE two"}
    assert "did you mean SELECT?" in broad.apply(privileges=["SELCT"]).says("UnknownPrivilege")
    tenant.grant(name, "*", "PROCESS").ready()
    assert privileges_of(trio, name) == {"SELECT two", "UPDATE two", "PROCESS *"}
    broad.delete()
    assert privileges_of(trio, name) == {"PROCESS *"}
    assert user.drift() == []


@QUICK_MARIADB
def test_only_the_difference_is_applied(trio, tenant):
    user = tenant.user()
    grant = tenant.grant(user.name, "one", "SELECT", "DELETE").ready()
    log, start = root(trio, "SHOW BINARY LOGS")[-1][:2]
    grant.apply(privileges=["SELECT", "INSERT"]).ready()
    grant.apply(privileges=["INSERT", "SELECT"]).ready()
    user.apply(database="one").ready()
    logged = [
        row[-1] for row in root(trio, f"SHOW BINLOG EVENTS IN '{log}' FROM {start}") if user.name in row[-1]
    ]
    assert [text.split(" ON ")[0] for text in logged] == ["GRANT INSERT", "REVOKE DELETE"]


@QUICK_MARIADB
def test_drift_of_every_sort_is_repaired_with_an_event(trio, tenant, table):
    user, schema = tenant.user(), tenant.database(name=table.replace("_", "")).ready().spec["name"]
    grant = tenant.grant(user.name, schema, "SELECT", "INSERT").ready()
    account = f"'{user.name}'@'%'"
    root(
        trio,
        f"CREATE TABLE {schema}.t (id INT PRIMARY KEY, `a, b` INT)",
        f"CREATE PROCEDURE {schema}.p() SELECT 1",
        f"CREATE ROLE {table}",
    )
    eventually(lambda: user.secret.get("database"))
    before = root(trio, f"SHOW GRANTS FOR {account}")
    root(
        trio,
        "SET ROLE dba_admin",  # which has SUPER
        f"REVOKE INSERT ON {schema}.* FROM {account}",
        f"GRANT RELOAD, SUPER ON *.* TO {account} WITH GRANT OPTION",
        f"GRANT UPDATE (`a, b`, id), DELETE ON {schema}.t TO {account}",
        f"GRANT EXECUTE ON PROCEDURE {schema}.p TO {account}",
        f"GRANT SELECT ON `%`.* TO {account}",
        f"GRANT {table} TO {account}",
    )
    grant.annotate()
    eventually(lambda: root(trio, f"SHOW GRANTS FOR {account}") == before)
    told = " ".join(eventually(lambda: grant.drift() + user.drift()))
    assert f"granted INSERT ON `{schema}`.*" in told
    assert "SUPER" in told
    root(trio, f"DROP ROLE {table}")


@QUICK_MYSQL
def test_a_grant_reaches_exactly_what_it_names_and_waits_for_its_table(trio, tenant):
    user, name = tenant.user(), unique("a_b%")
    lookalike = tenant.database(name=name.replace("_", "x")).ready().spec["name"]
    tenant.database(name=name).ready()
    tenant.grant(user.name, name, "ALL").ready()
    narrow = tenant.grant(user.name, lookalike, "SELECT", table="t_%")
    assert "'t_%'" in narrow.says("WaitingForTable")
    eventually(lambda: user.secret.get("database"))
    assert not lets_in(trio, user.secret, database=lookalike)

    creation = "".join(f"CREATE TABLE `{each}` (id INT PRIMARY KEY);" for each in ("t_%", "txx"))
    reference = {"name": f"{trio.name}-root", "key": "password"}
    tenant.script(creation, database=lookalike, username="root", passwordSecretKeyRef=reference).complete()
    narrow.ready()
    assert ask(trio, user.secret, "SHOW TABLES", database=lookalike) == [("t_%",)]
    assert ask(trio, user.secret, "CREATE TABLE t (id INT PRIMARY KEY)", "SHOW TABLES", database=name) == [
        ("t",)
    ]


@QUICK_MARIADB
def test_what_would_defeat_read_only_is_reserved(trio, tenant):
    user = tenant.user().ready()
    bypass = "READ_ONLY ADMIN" if trio.is_mariadb else "CONNECTION_ADMIN"
    cases = [("*", "SUPER"), ("*", "ALL"), ("*", bypass), ("*", "CREATE USER"), ("mysql", "UPDATE")]
    for grant in [tenant.grant(user.name, *case) for case in cases]:
        assert "reserved" in grant.says("ReservedPrivilege")
    assert privileges_of(trio, user.name) == set()

    before = privileges_of(trio, "dba_backup")
    grant = tenant.grant("dba_backup", "*", "SELECT")
    grant.says("ReservedName")
    grant.delete()
    assert "SELECT *" in before
    assert privileges_of(trio, "dba_backup") == before


@QUICK_MYSQL
def test_the_applications_account_keeps_its_own_schema(trio, tenant):
    before = privileges_of(trio, "app")
    grants = [tenant.grant("app", schema, "SELECT").ready() for schema in ("app", "more")]
    assert privileges_of(trio, "app") == before | {"SELECT more"}
    for grant in grants:
        grant.delete()
    assert privileges_of(trio, "app") == before
