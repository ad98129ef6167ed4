from contextlib import closing

import pymysql
import pytest

from operator_py.kube.objects import CLAIM, POD, Key
from tests.e2e.server import AS_ADMIN, Server, kubectl
from tests.kube.cluster import eventually

pytestmark = pytest.mark.cluster


def rebuilds(server):
    return sum(reason == "RebuildCompleted" for reason, _ in server.events())


def test_a_member_that_lost_its_volume_gets_rows_that_no_binlog_holds(trio, table):
    trio.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)", f"INSERT INTO {table} VALUES (1)")
    trio.await_rows(f"SELECT id FROM {table}", [(1,)])
    trio.sql("FLUSH BINARY LOGS", user="root")
    eventually(
        lambda: (
            len(trio.sql(AS_ADMIN, "PURGE BINARY LOGS BEFORE '2037-01-01'", "SHOW BINARY LOGS", user="root"))
            == 1
        )
    )
    replica = trio.replicas[0]

    def lose_volume():
        trio.client.delete(CLAIM, Key(trio.namespace, f"data-{replica}"))
        trio.client.delete(POD, Key(trio.namespace, replica))

    trio.restarted(replica, lose_volume)
    trio.sql(f"INSERT INTO {table} VALUES (2)")
    trio.await_rows(f"SELECT id FROM {table} ORDER BY id", [(1,), (2,)])
    assert any(text.startswith(f"{replica} has no data, and is rebuilt") for _, text in trio.events())


@pytest.mark.parametrize("series", [("MySQL", "8.4")], ids="-".join)
def test_a_row_written_on_a_replica_is_set_aside_and_the_replica_rebuilt(trio, table):
    replica, before = trio.replicas[0], rebuilds(trio)
    trio.sql(f"CREATE TABLE {table} (note CHAR(20) PRIMARY KEY)")
    trio.await_rows(f"SELECT note FROM {table}", [])
    # Again and again, as the operator may close it in between.
    stray = f"{AS_ADMIN}; SET GLOBAL super_read_only = 0; REPLACE INTO {table} VALUES ('only here')"
    script = 'MYSQL_PWD=$1 mysql -u root app -e "$2"'
    password = trio.secret("root")["password"]
    eventually(lambda: trio.shell(replica, script, password, stray, check=False).returncode == 0)
    eventually(lambda: rebuilds(trio) > before, timeout=180)
    trio.healthy().await_rows(f"SELECT note FROM {table}", [])
    assert "only here" in trio.shell(replica, "zstd -dc /var/lib/mysql/replaced/*/*.txt.zst").stdout


@pytest.mark.parametrize("series", [("MySQL", "8.0"), ("MySQL", "8.4")], ids="-".join)
def test_a_replica_that_restarts_before_it_has_heard_from_its_source_replicates_again(trio, table):
    replica = trio.replicas[0]
    # In one go, so that the operator cannot start it in between.
    script = 'MYSQL_PWD=$1 mysql -u root -e "STOP REPLICA; RESET REPLICA" && kill -9 $(cat /run/*/*.pid)'
    trio.restarted(replica, lambda: trio.shell(replica, script, trio.secret("root")["password"], check=False))
    trio.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)")
    trio.await_rows(f"SELECT id FROM {table}", [])


@pytest.mark.parametrize("series", [("MariaDB", "11.8")], ids="-".join)
def test_a_copy_is_sent_only_to_a_member(trio):
    fetch = 'socat OPENSSL:localhost:33063,verify=0"$1" STDIO,ignoreeof <<<copy 2>/dev/null | head -c 8'
    as_a_member = ",cert=/etc/dba/tls/tls.crt,key=/etc/dba/tls/tls.key"
    assert trio.shell(trio.replicas[0], fetch, "").stdout == ""
    assert trio.shell(trio.replicas[0], fetch, as_a_member).stdout == "XBSTCK01"


@pytest.mark.parametrize("series", [("MariaDB", "10.11")], ids="-".join)
def test_lagging_replicas_serve_no_reads_and_the_primary_steps_in(trio, table):
    def readers():
        return [
            m
            for m in trio.members
            if trio.pod(m)["metadata"]["labels"]["db.example.com/serves-reads"] == "true"
        ]

    replication, (first, second) = trio.spec["replication"], trio.replicas
    trio.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)")
    trio.await_rows(f"SELECT id FROM {table}", [])
    trio.apply(replication=replication | {"maxLagSeconds": 2}).healthy()
    with closing(trio.connect(first)) as one, closing(trio.connect(second)) as other:
        for lock in (one, other):
            lock.cursor().execute(f"LOCK TABLES {table} READ")
        trio.sql(f"INSERT INTO {table} VALUES (1)")
        eventually(lambda: readers() == [trio.primary])
        other.cursor().execute("UNLOCK TABLES")
        eventually(lambda: readers() == [second])
    trio.apply(replication=replication).healthy()
    assert readers() == [first, second]


def test_without_a_replica_preferred_goes_on_and_strict_waits_and_is_refilled(client, namespace):
    server = Server(client, "MariaDB", namespace, "db", replicas=2).apply().healthy()
    server.sql("CREATE TABLE t (id INT PRIMARY KEY)")
    signal = 'kill -"$1" "$(</run/mysqld/mysqld.pid)"'
    server.shell("db-1", signal, "STOP")
    with pytest.raises(pymysql.OperationalError, match="Lost connection"):  # so that it cannot be cancelled
        server.sql("INSERT INTO t VALUES (0)")
    server.sql("INSERT INTO t VALUES (1)")
    eventually(lambda: "CommittingAlone" in dict(server.events()))
    server.shell("db-1", signal, "CONT")

    server.apply(replication={"durability": "Strict"}).healthy()
    kubectl("delete", "-n", namespace, "--wait=false", "pvc/data-db-1", "pod/db-1")
    assert "no replica" in server.condition("Ready", "False")["message"]
    assert server.through("primary", "INSERT INTO t VALUES (2); SELECT 'acknowledged'", check=False) == ""
    server.healthy().sql("INSERT INTO t VALUES (3)")
    server.await_rows("SELECT id FROM t WHERE id NOT IN (0, 2) ORDER BY id", [(1,), (3,)])
