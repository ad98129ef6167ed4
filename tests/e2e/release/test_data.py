"""Tables, time zones and events are mended on the pods that the release made, with no restart.

This module runs first, as MySQL is not healthy until its old table has been converted.
"""

import pymysql
import pytest

from tests.e2e.contents import checks
from tests.e2e.release.servers import side_by_side
from tests.e2e.runs import back_up, restore
from tests.e2e.server import AS_ADMIN, dba
from tests.kube.cluster import eventually

pytestmark = [pytest.mark.cluster, pytest.mark.local, pytest.mark.disruptive]

ROWS = [(1,), (2,), (3,)]


def before_take_over(server):
    """On MySQL, a replica and a physical backup are left without the MyISAM table's rows."""
    for member in server.members:
        server.sql("SET GLOBAL event_scheduler = ON", on=member, user="root")
    server.sql(*checks.EVENTS)
    fill(server, "legacy", "Aria" if "galera" in server.spec else "MyISAM")
    if server.is_mariadb:
        return None
    emptied = server.replicas[0]
    rebuild(server, emptied)
    assert server.sql("SELECT id FROM legacy", on=emptied) == []
    return back_up(server, method="Physical").complete()


def fill(server, table, engine):
    server.sql(
        f"CREATE TABLE {table} (id INT PRIMARY KEY) ENGINE={engine}",
        f"INSERT INTO {table} VALUES (1), (2), (3)",
    )


def rebuild(server, member):
    dba("rebuild", server.name, member, "--yes", "-n", server.namespace)


def engine_of(server, table):
    return server.sql(f"SELECT engine FROM information_schema.tables WHERE table_name = '{table}'")[0][0]


@pytest.fixture(scope="module", autouse=True)
def told(released_servers):
    """What each server's conditions said before its old table was converted."""

    def convert(server):
        said = server.says("Transactional", "TablesNotConverted")
        said += "" if server.is_mariadb else server.says("Healthy", "MemberOutOfPlace")
        dba("convert-tables", server.name, "-n", server.namespace)
        return said

    return side_by_side(convert, released_servers)


def test_an_old_myisam_table_is_named_with_the_replica_that_lacks_its_rows(told):
    assert all("app.legacy" in said and "`dba convert-tables`" in said for said in told.values())
    assert "has 0 rows in app.legacy, where the primary has 3" in told["mysql"]


def test_one_command_gives_every_member_its_rows(released):
    for member in released.members:
        assert released.sql("SELECT id FROM legacy ORDER BY id", on=member) == ROWS


def test_a_new_myisam_table_is_converted_and_reaches_a_copy(released_servers):
    def copy(server):
        if "galera" in server.spec:
            eventually(lambda: "MYISAM" in server.sql("SELECT @@wsrep_mode")[0][0])
        fill(server.healthy(), "recent", "MyISAM")
        eventually(lambda: engine_of(server, "recent") == "InnoDB")
        if "galera" not in server.spec:  # whose copy restarts the pod
            rebuild(server, server.replicas[-1])
        server.healthy().await_rows("SELECT id FROM recent ORDER BY id", ROWS)

    side_by_side(copy, released_servers)


def test_a_clone_without_a_tables_rows_does_not_replace_them(released_servers, prepared):
    server = released_servers["mysql"].healthy()
    refused = restore(server, backupRef=prepared["mysql"].ref, overwrite=True)
    assert "The backup has no rows of app.legacy" in refused.failure()
    assert server.sql("SELECT id FROM legacy ORDER BY id") == ROWS


def test_named_time_zones_work_on_every_member(released):
    assert checks.has_time_zones(released)


def test_root_no_longer_writes_past_the_binlog(released):
    with pytest.raises(pymysql.OperationalError, match="Access denied"):
        released.sql("SET sql_log_bin = 0", user="root")


def test_events_keep_their_states_through_a_switchover(released_servers):
    def switch_over(server):
        for member in server.healthy().members:  # a rebuilt one has forgotten it
            server.sql(AS_ADMIN, "SET GLOBAL event_scheduler = ON", on=member, user="root")
        server.switch_over()
        assert checks.events_run(server)
        server.sql("DROP EVENT ticker", "DROP EVENT sweeper")

    side_by_side(switch_over, released_servers)
