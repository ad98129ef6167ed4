"""The changes that an application's rows must come through, each checked in every table of every member."""

from collections import Counter
from contextlib import closing, suppress

import pymysql

from operator_py.engines.quoting import identifier
from tests.e2e.galera.members import away
from tests.kube.cluster import eventually

_CATCH_UP_SECONDS = 30


def rows_of(server, member=None):
    """Every row of the application's schema, by table."""
    with closing(server.connect(member)) as connection, connection.cursor() as cursor:
        cursor.execute("SHOW TABLES")
        rows = {}
        for (table,) in cursor.fetchall():
            cursor.execute(f"SELECT * FROM {identifier(table)}")
            rows[table] = Counter(cursor.fetchall())
        return rows


def every_member_has(server, expected):
    def differences(member):
        found = rows_of(server, member)
        return {
            table: f"{found[table].total() if table in found else 'no'} rows, "
            f"for {expected[table].total() if table in expected else 'no'}"
            for table in found.keys() | expected.keys()
            if found.get(table) != expected.get(table)
        }

    for member in server.members:
        with suppress(AssertionError, pymysql.MySQLError):
            eventually(lambda: not differences(member), timeout=_CATCH_UP_SECONDS)  # noqa: B023
        assert not (found := differences(member)), f"{member} differs: {found}"


def members_agree(server):
    every_member_has(server, rows_of(server))


def scale_out(server):
    before = rows_of(server)
    server.apply(replicas=3).healthy()
    every_member_has(server, before)


def fail_over(server):
    """Kills the primary, and keeps it away until another has taken over, as it could else go on itself."""
    before, lost = rows_of(server), server.primary

    def kill():
        with away(server, lost):
            eventually(lambda: server.primary != lost)

    server.restarted(lost, kill)
    every_member_has(server, before)
