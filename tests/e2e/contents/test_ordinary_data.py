"""What ordinary applications create, through copies, restarts and failovers."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pymysql
import pytest

from operator_py.kube.client import ApiError
from operator_py.kube.objects import POD, Key
from tests.chaos.stage import Stage
from tests.e2e.contents import checks
from tests.e2e.runs import back_up, restore
from tests.e2e.server import START_SECONDS, dba
from tests.kube.cluster import eventually

pytestmark = pytest.mark.cluster

LEGACY = "SELECT id FROM legacy ORDER BY id"


def test_every_copy_has_the_rows_of_a_myisam_table(grown):
    for member in grown.members:
        assert grown.sql(LEGACY, on=member) == [(1,), (2,), (3,)]
        assert grown.sql("SELECT id FROM legacy WHERE MATCH (words) AGAINST ('pears')", on=member) == [(2,)]


def test_members_agree_on_a_memory_table_after_a_replica_restarts(grown, table):
    create = f"CREATE TABLE {table} (id INT PRIMARY KEY, n INT) ENGINE=MEMORY"
    if "galera" in grown.spec:
        with pytest.raises(pymysql.Error, match="Galera replication not supported"):
            grown.sql(create)
        return
    grown.sql(create, f"INSERT INTO {table} VALUES (1, 1)")
    replica, rebuilds = grown.replicas[0], grown.reasons().count("RebuildStarted")
    grown.restarted(replica, lambda: grown.client.delete(POD, Key(grown.namespace, replica)))
    assert grown.sql(f"SELECT n FROM {table}", on=replica) == [(1,)]
    grown.sql(f"UPDATE {table} SET n = n + 1", "UPDATE volatile SET n = n + 1")
    grown.await_rows(f"SELECT n FROM {table} UNION ALL SELECT SUM(n) FROM volatile", [(2,), (5,)])
    assert grown.healthy().reasons().count("RebuildStarted") <= rebuilds + 1


def test_values_that_each_member_computed_for_itself_end_up_the_same(grown, table):
    grown.sql(f"CREATE TABLE {table} (id CHAR(36)) ENGINE=MyISAM", f"INSERT INTO {table} VALUES (UUID())")
    rows = grown.sql(f"SELECT id FROM {table}")

    def agrees(member):
        with suppress(pymysql.MySQLError, OSError, ApiError):  # it is being rebuilt
            return grown.sql(f"SELECT id FROM {table}", on=member) == rows

    eventually(lambda: all(map(agrees, grown.members)), timeout=START_SECONDS)
    grown.healthy()


def test_every_copy_has_the_named_time_zones(grown):
    assert checks.has_time_zones(grown)


def test_events_keep_their_states_through_a_switchover_and_a_failover(grown):
    grown.sql(*checks.EVENTS)
    grown.switch_over()
    assert checks.events_run(grown)

    old = grown.primary
    grown.sql("ALTER EVENT ticker DISABLE", "CREATE EVENT late ON SCHEDULE EVERY 1 DAY DO DO 1")
    grown.restarted(old, lambda: grown.crash(old))
    wanted = {"ticker": "DISABLED", "sweeper": "DISABLED", "late": "ENABLED"}
    eventually(lambda: checks.event_states(grown) == wanted)
    grown.sql("DROP EVENT ticker", "DROP EVENT sweeper", "DROP EVENT late", "DROP TABLE tick")


def test_a_physical_restore_has_every_row_and_its_events_wait_for_one_command(grown):
    grown.sql(
        "CREATE TABLE purged (id INT PRIMARY KEY) ENGINE=MyISAM",
        "INSERT INTO purged VALUES (1)",
        "CREATE EVENT purging ON SCHEDULE EVERY 1 SECOND DO DELETE purged FROM purged, go",
    )
    storage = {"persistentVolumeClaim": {"resources": {"requests": {"storage": "1Gi"}}}}
    grown.apply(backupPolicy={"schedule": "0 0 29 2 *", "storage": storage}).healthy()
    backup = back_up(grown, method="Physical").complete()
    message = restore(grown, backupRef=backup.ref, overwrite=True).complete().status["message"]
    assert "wait for `dba resume-events`: app.purging" in message
    assert "app.purging" in grown.healthy().says("EventsRunning", "EventsHeld")
    grown.sql("CREATE TABLE go (id INT PRIMARY KEY)", "INSERT INTO go VALUES (1)", "DO SLEEP(2)")
    grown.await_rows("SELECT id FROM purged", [(1,)])
    grown.await_rows(LEGACY, [(1,), (2,), (3,)])
    assert checks.has_time_zones(grown)

    assert dba("resume-events", grown.name, "-n", grown.namespace).stdout == "Enabled app.purging.\n"
    grown.await_rows("SELECT id FROM purged", [])
    grown.sql("DROP EVENT purging")


def test_a_dump_that_switches_the_binlog_off_is_refused_before_any_change(grown, table):
    script = f"SET @@SESSION.SQL_LOG_BIN= 0;\nCREATE TABLE {table} (id INT PRIMARY KEY);\n"
    refused = dba("sql", grown.name, "-n", grown.namespace, stdin=script, check=False)
    assert (refused.returncode, "--set-gtid-purged=OFF" in refused.stderr) == (1, True)
    assert grown.sql(f"SHOW TABLES LIKE '{table}'") == []


def test_a_piped_script_that_ends_inside_a_transaction_fails(grown):
    cut = dba("sql", grown.name, "-n", grown.namespace, stdin="BEGIN;\nDELETE FROM legacy;\n", check=False)
    assert (cut.returncode, "never commits the write on line 2" in cut.stderr) == (1, True)
    assert grown.sql(LEGACY) == [(1,), (2,), (3,)]


@pytest.mark.local
def test_a_cancelled_commit_on_a_primary_that_is_cut_off_never_succeeds(grown, table):
    grown.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)")
    stage, old = Stage(grown, None, None), grown.primary
    with (
        closing(grown.connect()) as writer,
        closing(grown.connect()) as other,
        ThreadPoolExecutor(1) as thread,
    ):
        victim = writer.thread_id()
        with stage.cut(old, stage.addresses(*grown.replicas, operator=True)):
            commit = thread.submit(writer.cursor().execute, f"INSERT INTO {table} VALUES (1)")
            time.sleep(1)
            # On a machine this busy, the guard may need more than its half second.
            with suppress(AssertionError):
                eventually(commit.done, timeout=1)
            with suppress(pymysql.MySQLError):
                other.cursor().execute(f"KILL QUERY {victim}")
            eventually(lambda: grown.primary != old)
        assert isinstance(commit.exception(), pymysql.MySQLError)
    grown.healthy().await_rows(f"SELECT id FROM {table}", [])
