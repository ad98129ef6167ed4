"""What the volumes hold decides whether `bootstrapFrom` is restored."""

import pytest

from operator_py.api.kinds import RESTORE
from operator_py.api.names import Names
from operator_py.kube.objects import CLAIM, CONFIG_MAP, POD, Key, Kind
from tests.e2e.migration.outsider import FIT, Outsider
from tests.e2e.runs import back_up
from tests.e2e.server import Server
from tests.kube.cluster import eventually, manifest

pytestmark = pytest.mark.cluster

VOLUME = Kind("", "v1", "PersistentVolume")
SMALL = {"storage": {"size": "1Gi"}}
ROWS = "SELECT note FROM notes"
LONG = pytest.mark.long
MARIADB, MYSQL = ("MariaDB", "11.8"), ("MySQL", "8.4")
GALERA = {"replicas": 3, "galera": {"enabled": True}}


@pytest.fixture
def series():
    return MARIADB


@pytest.fixture
def origin(fleet, series):
    return write(fleet("origin", *series, **SMALL), "from the origin")


@pytest.fixture(scope="module")
def backups():
    return {}


@pytest.fixture
def source(origin, backups):
    if origin.name not in backups:
        backups[origin.name] = back_up(origin, method="Logical", verify=False).complete()
    return {"backupRef": backups[origin.name].ref}


@pytest.fixture
def server(client, origin, table):
    """Not applied yet."""
    name = table.replace("_", "-")
    new = Server(client, origin.kind.kind, origin.namespace, name, version=origin.spec["version"], **SMALL)
    yield new
    client.delete(new.kind, new.key)


def write(server, note):
    server.sql(
        "CREATE TABLE IF NOT EXISTS notes (id INT PRIMARY KEY, note TEXT)",
        f"REPLACE INTO notes VALUES (1, '{note}')",
    )
    return server


def pvc_key(server, ordinal=0):
    return Key(server.namespace, f"data-{server.name}-{ordinal}")


def make_pvc(server, ordinal=0, **spec):
    labels = Names(server.kind.kind, *server.key).labels
    spec |= {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    server.client.create(manifest(CLAIM, pvc_key(server, ordinal), metadata={"labels": labels}, spec=spec))


def remove_pvc(server):
    server.client.delete(CLAIM, pvc_key(server))
    eventually(lambda: server.client.get(CLAIM, pvc_key(server)) is None)


def skips(server):
    return [message for reason, message in server.events() if reason == "BootstrapSkipped"]


def check_is_bootstrapped(server):
    assert server.healthy().sql("SHOW TABLES") == [("notes",)]
    server.await_rows(ROWS, [("from the origin",)])
    assert server.get(RESTORE.kind, "bootstrap")["status"]["phase"] == "Complete"
    assert skips(server) == []


def check_is_kept(server):
    server.healthy().await_rows(ROWS, [("its own",)])
    eventually(lambda: skips(server))
    server.apply(primaryService={"metadata": {"labels": {"run": "again"}}}).condition("Reconciled")
    [message] = skips(server)
    assert "schema app" in message
    assert server.healthy().sql(ROWS) == [("its own",)]


@pytest.mark.parametrize("series", [MARIADB, pytest.param(MYSQL, marks=LONG)], ids="-".join)
def test_an_empty_pvc_is_bootstrapped_and_only_once(server, source):
    make_pvc(server)
    check_is_bootstrapped(server.apply(bootstrapFrom=source))

    write(server, "its own").delete()
    assert server.apply().healthy().sql(ROWS) == [("its own",)]
    assert (skips(server), server.get(RESTORE.kind, "bootstrap")) == ([], None)


@pytest.mark.parametrize(
    ("series", "spec"),
    [
        pytest.param(MARIADB, {}, id="MariaDB"),
        pytest.param(MYSQL, {"replicas": 2}, id="MySQL", marks=LONG),
        pytest.param(("MySQL", "8.0"), {}, id="MySQL-8.0", marks=LONG),
        pytest.param(MARIADB, GALERA, id="Galera", marks=LONG),
    ],
)
def test_the_volumes_of_a_server_that_held_nothing_are_bootstrapped(server, source, spec):
    server.apply(**spec).healthy().delete()
    check_is_bootstrapped(server.apply(bootstrapFrom=source))


@LONG
@pytest.mark.parametrize("spec", [{"replicas": 2}, GALERA], ids=["replication", "Galera"])
def test_a_running_server_that_holds_nothing_is_bootstrapped_when_it_gets_the_field(server, origin, spec):
    server.apply(**spec).healthy()
    server.apply(bootstrapFrom={"serverRef": {"name": origin.name}})
    eventually(lambda: server.get(RESTORE.kind, "bootstrap"))
    check_is_bootstrapped(server)


@LONG
def test_a_bound_empty_pvc_is_bootstrapped_beside_the_state_of_a_server_that_had_data(client, server, origin):
    write(server.apply().healthy(), "its own").delete()
    remove_pvc(server)
    make_pvc(server)
    # A pod binds it.
    template = origin.pod(origin.primary)["spec"]
    container = {field: template["containers"][0][field] for field in ("name", "image", "securityContext")}
    pod = {
        "containers": [container | {"command": ["true"]}],
        "restartPolicy": "Never",
        "securityContext": template["securityContext"],
        "volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": pvc_key(server).name}}],
    }
    client.create(manifest(POD, server.key, spec=pod))
    eventually(lambda: client.get(CLAIM, pvc_key(server))["status"]["phase"] == "Bound")
    client.delete(POD, server.key)

    physical = back_up(origin, method="Physical", verify=False).complete()
    check_is_bootstrapped(server.apply(bootstrapFrom={"backupRef": physical.ref}))


@pytest.mark.parametrize(
    ("series", "spec"),
    [
        pytest.param(MARIADB, {}, id="MariaDB"),
        pytest.param(MYSQL, {}, id="MySQL", marks=LONG),
        pytest.param(MARIADB, GALERA, id="Galera", marks=LONG),
    ],
)
def test_data_whose_state_was_lost_is_kept_and_one_event_says_so(client, server, source, spec):
    write(server.apply(**spec).healthy(), "its own").delete()
    client.delete(CONFIG_MAP, Key(server.namespace, f"{server.name}-state"))
    check_is_kept(server.apply(bootstrapFrom=source))


@LONG
def test_a_running_server_with_data_keeps_it_when_it_gets_the_field(server):
    containers = write(server.apply().healthy(), "its own").containers()
    gone = {"host": "gone", "username": "mover", "passwordSecretKeyRef": {"name": "gone", "key": "password"}}
    server.apply(bootstrapFrom={"backupRef": {"name": "gone"}})
    check_is_kept(server)
    assert server.containers() == containers

    server.delete()
    server.apply(bootstrapFrom={"external": gone}, primaryService=None)
    check_is_kept(server)


@LONG
def test_data_on_a_volume_that_is_reserved_for_a_later_member_is_kept(client, server, source):
    write(server.apply().healthy(), "its own").delete()
    volume = Key("", client.get(CLAIM, pvc_key(server))["spec"]["volumeName"])
    client.patch(VOLUME, volume, {"spec": {"persistentVolumeReclaimPolicy": "Retain"}}, manager="test")
    remove_pvc(server)
    reserved = {"name": pvc_key(server, 1).name, "uid": None, "resourceVersion": None}
    client.patch(VOLUME, volume, {"spec": {"claimRef": reserved}}, manager="test")

    check_is_kept(server.apply(replicas=2, bootstrapFrom=source))
    client.patch(VOLUME, volume, {"spec": {"persistentVolumeReclaimPolicy": "Delete"}}, manager="test")


@LONG
@pytest.mark.parametrize("series", [MARIADB, MYSQL], ids="-".join)
def test_a_migration_fills_the_volume_of_a_server_that_held_nothing(client, namespace, series):
    old = Outsider(client, *series, namespace).start(*FIT[series[0]]).let_mover_in()
    write(old, "from the origin")
    old.successor().apply(bootstrapFrom=None).healthy().delete()

    new = old.successor().apply()
    check_is_bootstrapped(new)
    write(old, "followed")
    new.await_rows(ROWS, [("followed",)])
