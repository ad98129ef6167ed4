"""One server that lives through every day's work."""

import pymysql
import pytest

from operator_py.api.names import Names
from operator_py.kube.objects import SECRET, Key
from operator_py.plan.certificates import host_names
from tests.chaos import history
from tests.chaos.ledger import Ledger
from tests.e2e.changes.watching import restarted_since, told
from tests.e2e.galera.members import is_whole, wsrep
from tests.e2e.server import dba, kubectl
from tests.e2e.tenants.objects import Tenant, ask, has_account, lets_in, root, writing
from tests.e2e.tenants.test_tls import await_certificate, issue
from tests.kube.cluster import eventually

pytestmark = pytest.mark.cluster


def test_members_are_filled_over_tls_and_one_takes_the_writes_even_after_a_crash(galera):
    assert is_whole(galera)
    old, joiner = galera.primary, galera.replicas[0]
    assert galera.through("primary", "SELECT @@wsrep_node_name") == old
    log = kubectl("logs", "-n", galera.namespace, joiner).stdout
    assert "mariabackup SST completed on joiner" in log
    assert "openssl-listen" in log
    assert "socket.ssl = YES" in galera.sql("SELECT @@wsrep_provider_options")[0][0]

    galera.crash(old)
    eventually(lambda: galera.primary != old)
    galera.condition("Ready")
    assert galera.sql("SELECT COUNT(*) FROM kept") == [(2,)]


@pytest.mark.long
def test_a_table_that_galera_would_not_replicate_is_refused(galera):
    with pytest.raises(pymysql.Error, match="Galera replication not supported"):
        galera.healthy().sql("CREATE TABLE lonely (id INT) ENGINE = MEMORY")


@pytest.mark.long
def test_the_sql_kinds_reach_every_member(galera):
    tenant = Tenant(galera.healthy())
    tenant.database("shop")
    user = tenant.user("clerk")
    tenant.grant("clerk", "shop", "CREATE", "INSERT", "SELECT").ready()
    login = {"username": "clerk", "passwordSecretKeyRef": {"name": "clerk-user", "key": "password"}}
    script = "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (7);"
    tenant.script(script, database="shop", **login).complete()
    for member in galera.members:
        rows = ask(galera, user.secret, "SET wsrep_sync_wait = 1", "SELECT id FROM shop.t", on=member)
        assert rows == [(7,)]
    with pytest.raises(pymysql.OperationalError, match="DELETE command denied"):
        ask(galera, user.secret, "DELETE FROM shop.t")
    root(galera, "CREATE ROLE boss", "GRANT boss TO clerk")
    user.annotate()  # whose repair writes to a system table
    roles = "SELECT role FROM mysql.roles_mapping WHERE user = 'clerk'"
    eventually(lambda: not any(root(galera, roles, on=member) for member in galera.members))
    tenant.leave()
    galera.switch_over()
    assert not has_account(galera, "clerk")
    assert is_whole(galera)


@pytest.mark.long
def test_a_member_is_rebuilt_after_all_passwords_and_the_ca_have_changed(galera):
    before = galera.healthy().containers()
    served = galera.secret("tls")
    hosts = host_names(Names.of_server(galera.resource), "cluster.local")
    authority, leaf = issue(hosts, days=30, authority_days=100)
    leaf["ca.crt"] += served["ca.crt"]
    for suffix, entries in (("ca", authority), ("tls", leaf)):
        key = Key(galera.namespace, f"{galera.name}-{suffix}")
        galera.client.patch(SECRET, key, {"stringData": entries}, manager="test")
    await_certificate(galera, (served["tls.crt"], leaf["tls.crt"]))

    old = galera.secret("app")
    with writing(galera, lambda: galera.secret("app")):
        dba("rotate", galera.name, "-n", galera.namespace, "--grace=1h")
    dba("rotate", galera.name, "-n", galera.namespace, "--grace=0")
    eventually(lambda: not any(lets_in(galera, old, on=member) for member in galera.members))

    member = galera.replicas[0]
    galera.shell(member, "touch /var/lib/mysql/data/stray")
    assert (
        f"{member} is in its place"
        in dba("rebuild", galera.name, member, "-n", galera.namespace, "--yes").stdout
    )
    assert galera.shell(member, "ls /var/lib/mysql/data/stray", check=False).returncode
    assert restarted_since(galera, before) == [member]
    assert is_whole(galera)


@pytest.mark.long
def test_a_rollout_loses_no_commit_and_needs_no_copy(galera):
    before, primary, copies = galera.healthy().containers(), galera.primary, told(galera, "RebuildStarted")
    galera.apply(myCnf="max_connections = 77").current()
    assert restarted_since(galera, before) == []
    with Ledger(galera) as ledger:
        galera.apply(myCnf="max_connections = 77\ninnodb_open_files = 777").current()
        ledger.await_write()
        ledger.collect()
        assert not ledger.lost()
        assert not history.out_of_turn(ledger.writes)
    assert restarted_since(galera, before) == galera.members
    assert galera.primary != primary
    galera.await_rows("SELECT @@max_connections, @@innodb_open_files", [(77, 777)])
    assert told(galera, "RebuildStarted") == copies
    assert is_whole(galera)


@pytest.mark.long
def test_it_grows_and_shrinks_to_one_member_and_grows_again(galera):
    with Ledger(galera.healthy()) as ledger:
        galera.apply(replicas=5).healthy()
        dba("switchover", galera.name, "-n", galera.namespace, f"--to={galera.members[-1]}")
        for replicas in (1, 3):
            galera.apply(replicas=replicas).healthy()
            eventually(lambda: wsrep(galera, "cluster_size") == str(galera.spec["replicas"]))
            ledger.await_write()
        ledger.collect()
        assert not ledger.lost()
        assert ledger.members_agree()
    assert is_whole(galera)


@pytest.mark.long
def test_it_hibernates_and_wakes(galera):
    galera.healthy().apply(hibernate=True)
    eventually(lambda: galera.status["phase"] == "Hibernated")
    assert not any(map(galera.pod, galera.members))
    assert is_whole(galera.apply(hibernate=None))


@pytest.mark.long
def test_status_and_doctor_speak_of_galera(galera):
    said = dba("status", galera.healthy().name, "-n", galera.namespace).stdout
    assert f"Galera, Strict: each commit waits for {' and '.join(galera.replicas)}." in " ".join(said.split())
    galera.apply(replicas=2).healthy()
    assert "Set spec.replicas to 3." in dba("doctor", galera.name, "-n", galera.namespace, check=False).stdout
    assert is_whole(galera.apply(replicas=3))
