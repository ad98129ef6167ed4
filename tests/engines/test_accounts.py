"""Accounts, passwords and privileges, as real servers of each series take them."""

import pymysql
import pytest

from operator_py.api.passwords import ACCOUNTS
from operator_py.engines import accounts, grants, users
from operator_py.engines.logins import Terms
from operator_py.engines.privileges import Dialect
from operator_py.engines.quoting import Account, identifier
from tests.e2e import odd
from tests.local_server import PASSWORD

pytestmark = pytest.mark.server

CLERK = Account("clerk")
LOOKALIKE = identifier(odd.DATABASE.replace("%", "xx"))


@pytest.fixture
def session(server):
    with server.session() as opened:
        yield opened
        users.drop(opened, CLERK)
        schemas = (LOOKALIKE, identifier(odd.DATABASE))
        opened.run("DROP ROLE IF EXISTS boss", *(f"DROP DATABASE IF EXISTS {each}" for each in schemas))


def log_in(server, password):
    return server.connect("clerk", password.encode(), database=None)


def lets_in(server, password):
    try:
        log_in(server, password).close()
    except pymysql.OperationalError:
        return False
    return True


def test_the_application_has_its_schema_and_no_other(server):
    held = [grant.split(" TO ")[0] for (grant,) in server.sql("SHOW GRANTS")]
    assert held == ["GRANT USAGE ON *.*", "GRANT ALL PRIVILEGES ON `app`.*"]


def test_root_administers_the_server(server):
    assert server.sql(
        "FLUSH BINARY LOGS",
        "SET ROLE dba_admin",
        "PURGE BINARY LOGS BEFORE '2000-01-01'",
        "SHOW BINARY LOGS",
        user="root",
    )


def test_a_wildcard_in_the_schemas_name_reaches_no_other_schema(server, session):
    passwords = dict.fromkeys(ACCOUNTS, (PASSWORD,))
    accounts.apply(server.engine, session, accounts.Accounts(odd.DATABASE, "clerk", passwords, False))
    session.run(f"CREATE DATABASE {LOOKALIKE}")
    assert server.sql("SELECT DATABASE()", user="clerk", database=odd.DATABASE) == [(odd.DATABASE,)]
    with pytest.raises(pymysql.OperationalError, match="Access denied"):
        server.sql(f"USE {LOOKALIKE}", user="clerk", database=None)


def test_the_servers_hashes_are_read_so_that_only_another_password_is_set(server, session):
    def align(*passwords):
        return users.align(server.engine, session, CLERK, passwords, Terms())

    assert align(odd.PASSWORD) == ["created the account"]
    assert align(odd.PASSWORD) == []
    assert align("next", odd.PASSWORD) == [users.SET_PASSWORD]
    assert align("next", odd.PASSWORD) == []
    assert (lets_in(server, "next"), lets_in(server, odd.PASSWORD)) == (True, True)
    assert align("next") == [users.REMOVED_SECOND]
    assert (lets_in(server, "next"), lets_in(server, odd.PASSWORD)) == (True, False)


@pytest.mark.parametrize(
    ("by_hand", "repair"),
    [
        (f"ALTER USER {CLERK} IDENTIFIED BY 'by hand'", users.SET_PASSWORD),
        (f"ALTER USER {CLERK} ACCOUNT LOCK", "unlocked the account"),
        (f"ALTER USER {CLERK} WITH MAX_USER_CONNECTIONS 0", "set the TLS requirement and connection limit"),
        (f"DROP USER {CLERK}", "created the account"),
    ],
    ids=["password", "lock", "limit", "drop"],
)
def test_a_changed_account_is_repaired_and_keeps_its_limit(server, session, by_hand, repair):
    def align():
        return users.align(server.engine, session, CLERK, [PASSWORD], Terms(tls="ANY", max_connections=1))

    align()
    server.sql(by_hand, user="root")
    assert (align(), align()) == ([repair], [])
    with log_in(server, PASSWORD), pytest.raises(pymysql.OperationalError, match="max_user_connections"):
        log_in(server, PASSWORD)


def test_privileges_of_every_sort_are_repaired_by_their_difference(server, session):
    dialect = Dialect.of(session)
    wanted = dialect.rights({"SELECT", "INSERT"}, "app")
    users.align(server.engine, session, CLERK, [PASSWORD], Terms())
    grants.align(session, dialect, CLERK, wanted)
    before = server.sql(f"SHOW GRANTS FOR {CLERK}", user="root")
    server.sql(
        "CREATE TABLE t (id INT PRIMARY KEY, `a, b` INT)",
        "CREATE PROCEDURE p() SELECT 1",
        "CREATE ROLE boss",
        f"REVOKE INSERT ON app.* FROM {CLERK}",
        f"GRANT RELOAD, PROCESS ON *.* TO {CLERK} WITH GRANT OPTION",
        f"GRANT UPDATE (`a, b`, id), DELETE ON app.t TO {CLERK}",
        f"GRANT EXECUTE ON PROCEDURE app.p TO {CLERK}",
        f"GRANT SELECT ON `%`.* TO {CLERK}",
        f"GRANT boss TO {CLERK}",
        user="root",
    )
    changes = grants.align(session, dialect, CLERK, wanted)
    assert server.sql(f"SHOW GRANTS FOR {CLERK}", user="root") == before
    assert changes.granted == dialect.rights({"INSERT"}, "app")
    assert changes.revoked.isdisjoint(wanted)
    assert grants.align(session, dialect, CLERK, wanted).told() == []
