"""Which definers count as missing, against what real servers do with their objects."""

from contextlib import suppress

import pymysql
import pytest

from operator_py.engines.quoting import Account
from operator_py.engines.recovery import definers
from tests.local_server import HOST, PASSWORD

pytestmark = pytest.mark.server

NETMASK = "10.1.0.0/255.255.0.0"
HOSTS = ["%", "localhost", "LocalHost", "local%", "10.%", "10.1.%", "10.1.2._", "10.1.2.3", "10.2.2.3"]
HOSTS += [NETMASK, "10.1.0.0/16", "10.1.2.9/255.255.255.0"]


def accounts(session):
    return {Account(row["u"], row["h"]) for row in session.rows("SELECT user u, host h FROM mysql.user")}


def works(server, statement):
    with suppress(pymysql.MySQLError):
        server.sql(statement)
        return True
    return False


def create(session, account, schema="app"):
    session.run(f"CREATE USER {account} IDENTIFIED BY '{PASSWORD}'", f"GRANT ALL ON {schema}.* TO {account}")


def test_a_definer_is_missing_exactly_where_its_view_fails(server):
    with server.session() as session:
        views = {}
        for number, pattern in enumerate(HOSTS):
            create(session, Account(f"u{number}", pattern))
            session.run(f"ALTER USER {Account(f'u{number}', pattern)} ACCOUNT LOCK")
            for definer in [Account(f"U{number}", pattern), *(Account(f"u{number}", host) for host in HOSTS)]:
                session.run(f"CREATE DEFINER = {definer} VIEW app.v{len(views)} AS SELECT 1")
                views[f"v{len(views)}"] = Account(definer.name, definer.host.lower())
        failing = set()
        with server.connect() as connection, connection.cursor() as cursor:
            for view, definer in views.items():
                try:
                    cursor.execute(f"SELECT * FROM {view}")
                except pymysql.MySQLError:
                    failing.add(definer)
        assert set(definers.missing(session, ["app"])) == failing
        assert Account("u0", "localhost") not in failing
        assert Account("u1") in failing


def test_each_kind_of_object_counts_unless_it_runs_as_its_invoker(server):
    server.sql("CREATE TABLE t (n INT PRIMARY KEY)")
    with server.session() as session:
        session.run(
            "USE app",
            "CREATE ROLE a_role",
            "GRANT ALL ON app.* TO a_role",
            "CREATE DEFINER = a_role PROCEDURE by_role() DO 1",
            "CREATE DEFINER = a_role VIEW by_role AS SELECT * FROM t",
            "CREATE DEFINER = root@localhost PROCEDURE by_root() DO 1",
            "CREATE DEFINER = nobody SQL SECURITY INVOKER VIEW invoked AS SELECT * FROM t",
            "CREATE DEFINER = nobody PROCEDURE invoked() SQL SECURITY INVOKER DO 1",
            "CREATE DEFINER = e EVENT e ON SCHEDULE EVERY 1 DAY DISABLE DO DO 1",
            "CREATE DEFINER = g TRIGGER g BEFORE INSERT ON t FOR EACH ROW DO 1",
            "CREATE DEFINER = p@localhost PROCEDURE p() DO 1",
        )
        missing = [Account("e"), Account("g"), Account("p", "localhost")]
        assert definers.missing(session, ["app"]) == missing
        assert definers.missing(session, ["app"], soon=[Account("p")]) == missing[:2]
        assert definers.missing(session, ["another"]) == []
    server.sql("CALL by_role", "CALL by_root", "CALL invoked", "SELECT * FROM by_role, invoked")
    assert not works(server, "CALL p")
    assert not works(server, "INSERT INTO t VALUES (1)")


def test_stand_ins_take_no_login_and_no_object_from_an_account(server):
    server.sql(
        "CREATE TABLE t (n INT PRIMARY KEY)",
        "CREATE DEFINER = root@localhost TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.n = NEW.n + 1",
        user="root",
    )
    hosts = [HOST, "127.%", "127.0.0.%", "127.0.0.0/255.0.0.0", "localhost"]
    wanted = [Account(name, host) for name in ("root", "app", "near") for host in hosts]
    with server.session() as session:
        create(session, Account("near", "12%.1"))
        before = accounts(session)
        for number, schema in enumerate(["app", "another"]):
            with definers.standing_in(session, wanted, [schema]):
                for user in ("root", "app", "near"):
                    server.sql("DELETE FROM t", f"INSERT INTO t VALUES ({number})", user=user)
                    assert server.sql("SELECT * FROM t") == [(number + 1,)]
            assert accounts(session) == before


@pytest.mark.parametrize(
    "definer", [Account("ghost", NETMASK), Account("app", "localhost"), Account("app", "10.%")]
)
def test_a_view_on_a_view_loads_where_the_definer_is_missing_or_may_not_read(server, definer):
    with server.session() as session:
        session.run("DROP DATABASE IF EXISTS shop", "CREATE DATABASE shop", "USE shop")
        with definers.standing_in(session, [definer], ["shop"]):
            session.run(
                "CREATE TABLE t (n INT PRIMARY KEY)",
                f"CREATE DEFINER = {definer} FUNCTION f() RETURNS INT DETERMINISTIC RETURN 7",
                f"CREATE DEFINER = {definer} VIEW a AS SELECT f() + COUNT(*) n FROM t",
                f"CREATE DEFINER = {definer} VIEW b AS SELECT n FROM a",
            )
            assert session.value("SELECT n FROM b") == 7


def test_the_next_load_drops_the_stand_ins_of_one_that_was_killed(server):
    with server.session() as session:
        before = accounts(session)
        killed = definers.standing_in(session, [Account("ghost", "localhost")], ["app"])
        killed.__enter__()
        assert accounts(session) - before == {Account("ghost")}
        with definers.standing_in(session, [], ["app"]):
            assert accounts(session) == before
        killed.__exit__(None, None, None)
