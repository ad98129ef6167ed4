"""Every member is gone, and they come back in the worst order."""

import time

import pytest

from operator_py.api.names import FORCE_PRIMARY_ANNOTATION
from operator_py.kube.objects import CLAIM, CONFIG_MAP, Key
from operator_py.topology.galera.founding import ADRIFT_SECONDS
from tests.e2e.backups.conftest import NEVER
from tests.e2e.changes.watching import restarted_since, told
from tests.e2e.galera.members import away, is_whole
from tests.e2e.runs import back_up, restore
from tests.kube.cluster import eventually

pytestmark = pytest.mark.cluster


def ids(server, member=None):
    return [number for (number,) in server.sql("SELECT id FROM kept ORDER BY id", on=member)]


def waits(server, cause):
    eventually(lambda: cause in server.condition("Ready", "False")["message"], timeout=180)


def lose_volume(server, member):
    server.client.delete(CLAIM, Key(server.namespace, f"data-{member}"))


@pytest.mark.parametrize("version", [pytest.param("10.11", marks=pytest.mark.long), "11.8"])
def test_an_older_and_an_empty_member_wait_for_the_most_advanced_however_long(start, version):
    server = start(version=version)
    primary, (older, emptied) = server.primary, server.replicas
    with away(server, older):
        eventually(lambda: older in server.record["galera"]["apart"])
        server.sql("INSERT INTO kept VALUES (2)")
        last = away(server, primary)
        with away(server, emptied):
            last.__enter__()
            lose_volume(server, emptied)
    try:
        waits(server, f"Waiting for {primary} to start")
        time.sleep(ADRIFT_SECONDS + 15)
        assert told(server, "ClusterFounded") == 1
        assert server.sql("SELECT @@read_only + 0, @@global.wsrep_on + 0", on=older) == [(1, 0)]
        assert ids(server, older) == [1]
    finally:
        last.__exit__(None, None, None)
    assert is_whole(server)
    assert (server.primary, ids(server)) == (primary, [1, 2, 3])


@pytest.mark.long
def test_a_forced_member_goes_on_without_reusing_a_gtid_and_the_others_keep_their_binlogs(start):
    server = start(backupPolicy={"schedule": NEVER, "archiveBinlogs": True})
    primary, (older, ahead) = server.primary, server.replicas
    first = back_up(server).complete()
    with away(server, older):
        eventually(lambda: older in server.record["galera"]["apart"])
        server.sql("INSERT INTO kept VALUES (2)")
        server.await_archive()
        [(lost,)] = server.sql("SELECT @@gtid_binlog_pos")
        others = away(server, primary, ahead)
        others.__enter__()
        lose_volume(server, primary)
    try:
        waits(server, f"{older} is at")
        server.annotate(FORCE_PRIMARY_ANNOTATION, older)
        waits(server, f"{older} waits for another member")
    finally:
        others.__exit__(None, None, None)
    assert ids(server.healthy()) == [1]
    assert FORCE_PRIMARY_ANNOTATION not in server.resource["metadata"].get("annotations", {})
    server.sql("INSERT INTO kept VALUES (20)")
    kept = server.shell(ahead, "mariadb-binlog -v /var/lib/mysql/replaced/*/binlog.0*").stdout
    assert "INSERT INTO kept VALUES (2)" in kept

    second = back_up(server).complete()
    server.sql("INSERT INTO kept VALUES (21)")
    server.await_archive()
    restore(server, backupRef=first.ref, targetGtid=lost, overwrite=True).complete()
    assert ids(server) == [1, 2]
    assert int(second.status["gtid"].split("-")[-1]) > int(lost.split("-")[-1]) + 10**6
    assert is_whole(server)


@pytest.mark.long
def test_it_outlives_its_record_and_its_resource(start):
    server = start()
    before, primary = server.containers(), server.primary
    server.client.delete(CONFIG_MAP, Key(server.namespace, "db-state"))
    eventually(lambda: told(server, "PrimaryChosen"))
    assert is_whole(server)
    assert (server.primary, restarted_since(server, before)) == (primary, [])

    server.delete()
    assert is_whole(server.apply())
    server.delete()
    server.client.delete(CONFIG_MAP, Key(server.namespace, "db-state"))
    assert is_whole(server.apply())
    assert ids(server) == [1, 2, 3, 4]


@pytest.mark.long
def test_a_lone_member_comes_back_after_a_crash(start):
    server = start(replicas=1)
    server.restarted("db-0", lambda: server.crash("db-0"))
    assert is_whole(server)
