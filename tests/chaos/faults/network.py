"""A node is lost, or packets are."""

import time
from contextlib import closing

from operator_py.kube.objects import POD, Key
from tests.e2e.server import AS_ADMIN
from tests.kube.cluster import eventually, unique


def _node_fault(stage, start, end, *, with_leader):
    leaders_node = stage.leader["spec"]["nodeName"]
    fitting = [m for m in stage.server.members if (stage.node_of(m) == leaders_node) == with_leader]
    if stage.server.primary not in fitting:
        stage.switch_over(fitting[0])
        stage.recover()
    primary = stage.server.primary
    node = stage.node_of(primary)
    stage.begin()
    start(node)
    try:
        stage.await_new_primary(primary, not_on=node)
    finally:
        end(node)


def node_lost(stage):
    _node_fault(stage, stage.cluster.stop, stage.cluster.start, with_leader=False)


def node_lost_with_leader(stage):
    _node_fault(stage, stage.cluster.stop, stage.cluster.start, with_leader=True)


def node_partitioned(stage):
    _node_fault(stage, stage.cluster.partition, stage.cluster.heal, with_leader=False)


def cut_from_operator(stage):
    primary = stage.server.primary
    with stage.cut(primary, stage.addresses(operator=True)):
        time.sleep(8)
        stage.ledger.await_write()
    assert stage.server.record["primary"]["member"] == primary, "A working primary was replaced"


def cut_from_replicas(stage):
    """For long enough that all the operator's periodic work meets commits that wait."""
    primary = stage.server.primary
    with stage.cut(primary, stage.addresses(*stage.server.replicas)):
        time.sleep(9)
    assert stage.server.record["primary"]["member"] == primary, "A primary that answers was replaced"


def fenced_primary_evicted(stage):
    """Clients still reach it, and their commits are waiting when it is told to stop."""
    primary = stage.server.primary
    uid = stage.server.pod(primary)["metadata"]["uid"]
    with stage.cut(primary, stage.addresses(*stage.server.replicas, operator=True)):
        stage.await_new_primary(primary)
        stage.client.delete(POD, Key(stage.server.namespace, primary))
        eventually(
            lambda: (stage.server.pod(primary) or {}).get("metadata", {}).get("uid") != uid, timeout=150
        )


def killed_while_ddl_waits(stage):
    """Behind another commit that waits. MariaDB's crash recovery then refuses to drop either."""
    server, primary, table = stage.server, stage.server.primary, f"`{unique('waits')}`"
    name, password, database = server.credentials("app")
    script = 'MYSQL_PWD=$1 setsid "$2" -u "$3" -D "$4" -e "$5" >/dev/null 2>&1 </dev/null & sleep 0.5'
    server.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)")
    with closing(server.connect()) as lock:
        lock.cursor().execute("LOCK TABLES ledger READ")  # or its commits would take the two places in line
        with stage.cut(primary, stage.addresses(*server.replicas)):
            for statement in (f"INSERT INTO {table} VALUES (1)", f"CREATE TABLE `{unique('ddl')}` (id INT)"):
                server.shell(primary, script, password, server.program, name, database, statement)
            stage.signal(primary, "KILL")
    stage.await_new_primary(primary)


def only_in_one_relay_log(stage):
    """One replica receives and cannot apply; the other does not receive."""
    server = stage.server
    primary, (blocked, deaf) = server.primary, stage.random.sample(server.replicas, 2)
    with closing(server.connect(blocked)) as lock, stage.cut(deaf, stage.addresses(primary)):
        lock.cursor().execute("LOCK TABLES ledger READ")
        time.sleep(1)
        stage.signal(primary, "STOP")
        eventually(lambda: (stage.server.record["promotion"] or {}).get("target") == blocked)
        time.sleep(1)
    stage.await_new_primary(primary)
    assert stage.server.record["primary"]["member"] == blocked
    stage.signal(primary, "KILL")


def without_semi_sync(stage):
    """No fault that the operator could survive: it shows that the checks find a loss."""
    server, primary = stage.server, stage.server.primary
    with stage.cut(primary, stage.addresses(*server.replicas, operator=True)):
        side = "master" if server.is_mariadb else "source"
        server.sql(AS_ADMIN, f"SET GLOBAL rpl_semi_sync_{side}_enabled = 0", on=primary, user="root")
        stage.await_new_primary(primary)
