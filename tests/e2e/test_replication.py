import pymysql
import pytest

from operator_py.kube.objects import POD, SECRET, Key, Kind
from tests.e2e.series import NEWEST, each
from tests.kube.cluster import eventually

pytestmark = pytest.mark.cluster

ENDPOINT_SLICE = Kind("discovery.k8s.io", "v1", "EndpointSlice")
READ_ONLY = 1290


def behind(server, service):
    label = f"kubernetes.io/service-name={server.name}-{service}"
    slices = server.client.list(ENDPOINT_SLICE, server.namespace, labels=label)
    endpoints = [endpoint for each in slices for endpoint in each["endpoints"] or ()]
    return sorted(endpoint["targetRef"]["name"] for endpoint in endpoints if endpoint["conditions"]["ready"])


@pytest.mark.smoke
def test_a_row_written_through_the_primary_service_is_read_from_a_replica(trio, table):
    eventually(
        lambda: (behind(trio, "primary"), behind(trio, "secondary")) == ([trio.primary], trio.replicas)
    )
    # The nodes route a Service a moment after its endpoints are listed.
    eventually(
        lambda: all(trio.through(each, "SELECT 1", check=False) == "1" for each in ("primary", "secondary")),
        timeout=60,
    )
    trio.through("primary", f"CREATE TABLE {table} (id INT PRIMARY KEY); INSERT INTO {table} VALUES (42)")
    trio.await_rows(f"SELECT id FROM {table}", [(42,)])
    reader, value = trio.through("secondary", f"SELECT @@report_host, id FROM {table}").split()
    assert reader in trio.replicas
    assert value == "42"
    assert behind(trio, "internal") == trio.members


@pytest.mark.parametrize("user", ["app", "root"])
def test_nobody_can_write_on_a_replica(trio, table, user):
    trio.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)", user=user)
    trio.await_rows(f"SELECT id FROM {table}", [])
    for replica in trio.replicas:
        for statement in (f"INSERT INTO {table} VALUES (1)", f"DROP TABLE {table}"):
            with pytest.raises(pymysql.OperationalError) as refusal:
                trio.sql(statement, on=replica, user=user)
            assert refusal.value.args[0] == READ_ONLY


def test_the_application_can_create_triggers_and_functions(trio, table):
    trio.sql(
        f"CREATE TABLE {table} (id INT PRIMARY KEY)",
        f"CREATE FUNCTION {table}(n INT) RETURNS INT RETURN n * 2",
        f"CREATE TRIGGER {table} BEFORE INSERT ON {table} FOR EACH ROW SET NEW.id = {table}(NEW.id)",
        f"INSERT INTO {table} VALUES (21)",
    )
    trio.await_rows(f"SELECT id FROM {table}", [(42,)])


def test_no_account_is_open_to_anyone(trio):
    for member in trio.members:
        accounts = trio.sql(
            "SELECT user, host FROM mysql.user WHERE user NOT LIKE '%.%'", on=member, user="root"
        )
        own = [f"dba_{purpose}" for purpose in ("backup", "local", "metrics", "operator", "replication")]
        role = ("dba_admin", "" if trio.is_mariadb else "%")
        assert sorted(accounts) == sorted([role, *((name, "%") for name in ("app", *own, "root"))])
        is_no_login = "is_role" if trio.is_mariadb else "account_locked"
        no_login = f"SELECT {is_no_login} FROM mysql.user WHERE user = 'dba_admin'"
        assert trio.sql(no_login, on=member, user="root") == [("Y",)]
        with pytest.raises(pymysql.OperationalError, match="Access denied"):
            trio.sql("DO 1", on=member, user="root", password="wrong")


def test_commits_are_acknowledged_by_replicas_over_tls(trio, table):
    side, replica_word = ("master", "SLAVE") if trio.is_mariadb else ("source", "REPLICA")

    def counters():
        rows = trio.sql(f"SHOW GLOBAL STATUS LIKE 'Rpl_semi_sync_{side}%'", user="root")
        return {name.removeprefix(f"Rpl_semi_sync_{side}_"): value for name, value in rows}

    before = counters()
    trio.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)", f"INSERT INTO {table} VALUES (1)")
    after = counters()
    assert (after["status"], after["clients"]) == ("ON", "2")
    assert (int(after["yes_tx"]) - int(before["yes_tx"]), after["no_tx"]) == (2, before["no_tx"])
    for replica in trio.replicas:
        with (
            trio.connect(replica, user="root") as connection,
            connection.cursor(pymysql.cursors.DictCursor) as c,
        ):
            c.execute(f"SHOW {replica_word} STATUS")
            status = c.fetchone()
        assert (
            status[f"{side.title()}_SSL_Allowed"] == status[f"{side.title()}_SSL_Verify_Server_Cert"] == "Yes"
        )


def test_server_ids_and_the_gtid_domain_follow_the_spec(trio):
    assert [trio.sql("SELECT @@server_id", on=member)[0][0] for member in trio.members] == [100, 101, 102]
    if trio.is_mariadb:
        assert trio.sql("SELECT @@gtid_binlog_pos")[0][0].startswith("7-")


def test_the_certificate_covers_the_services_and_loopback_only(trio):
    for service in ("primary", "secondary", "internal"):
        name = f"{trio.name}-{service}"
        for host in (name, f"{name}.{trio.namespace}.svc", f"{name}.{trio.namespace}.svc.cluster.local"):
            assert trio.sql("SELECT 1", host=host) == [(1,)]
    assert trio.sql("SELECT 1", host="127.0.0.1") == [(1,)]
    with pytest.raises(pymysql.OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
        trio.sql("SELECT 1", host="another-primary")


def test_status_says_what_the_servers_say(trio, table):
    trio.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)")
    [(gtid,)] = trio.sql("SELECT @@gtid_binlog_state" if trio.is_mariadb else "SELECT @@global.gtid_executed")
    position = sorted(gtid.replace("\n", "").split(","))
    eventually(
        lambda: all(sorted(m["gtid"].split(",")) == position for m in trio.status["replication"]["members"])
    )
    status = trio.status
    writable = [member for member in trio.members if trio.sql("SELECT @@read_only", on=member) == [(0,)]]
    assert writable == [status["currentPrimary"]] == [status["targetPrimary"]]
    assert (status["phase"], status["availableReplicas"]) == ("Running", 3)
    assert trio.sql("SELECT VERSION()")[0][0].startswith(status["version"])
    for member in status["replication"]["members"]:
        label = trio.pod(member["name"])["metadata"]["labels"]["db.example.com/role"]
        assert member["role"] == label == ("primary" if member["name"] in writable else "replica")


def test_members_run_on_different_nodes_where_there_are_enough(trio):
    nodes = len(trio.client.list(Kind("", "v1", "Node")))
    assert len({trio.pod(member)["spec"]["nodeName"] for member in trio.members}) == min(3, nodes)


def test_a_restarted_replica_returns_to_its_place(trio, table):
    primary, replica = trio.primary, trio.replicas[0]

    def write_while_it_is_away():
        trio.client.delete(POD, Key(trio.namespace, replica))
        trio.condition("Healthy", "False", timeout=40)
        trio.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)", f"INSERT INTO {table} VALUES (1)")

    trio.restarted(replica, write_while_it_is_away)
    assert trio.primary == primary
    trio.await_rows(f"SELECT id FROM {table}", [(1,)])
    assert trio.sql("SELECT @@read_only", on=replica) == [(1,)]


def test_a_primary_whose_pod_is_deleted_hands_over_and_rejoins(trio, table):
    old = trio.primary
    trio.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)", f"INSERT INTO {table} VALUES (1)")
    trio.restarted(old, lambda: trio.client.delete(POD, Key(trio.namespace, old)))
    assert ("SwitchoverCompleted", f"{trio.primary} replaces {old} as the primary.") in trio.events()
    trio.sql(f"INSERT INTO {table} VALUES (2)")
    trio.await_rows(f"SELECT id FROM {table} ORDER BY id", [(1,), (2,)])
    assert sorted(trio.sql("SELECT @@read_only", on=member)[0][0] for member in trio.members) == [0, 1, 1]
    eventually(lambda: behind(trio, "primary") == [trio.primary])


@each(NEWEST[:1], among=NEWEST)
def test_after_the_operators_passwords_are_lost_a_restart_of_every_member_mends_replication(trio, table):
    before = trio.secret("accounts")

    def lose_the_passwords():
        """A run that is under way has read them, and writes them back."""
        trio.client.delete(SECRET, Key(trio.namespace, f"{trio.name}-accounts"))
        eventually(lambda: trio.get(SECRET, "accounts"), timeout=90)
        return trio.secret("accounts")["operator-password"] != before["operator-password"]

    eventually(lose_the_passwords, timeout=90)

    def delete_every_pod():
        for member in trio.members:
            trio.client.delete(POD, Key(trio.namespace, member))

    trio.restarted(trio.primary, delete_every_pod)
    trio.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)", password=before["app-password"])
    trio.await_rows(f"SELECT id FROM {table}", [])
