"""A run makes nothing once its object is deleted, also where the deletion overtakes a request."""

import pytest

from operator_py.kube.client import Client
from operator_py.kube.events import Recorder
from operator_py.kube.objects import CLAIM, CONFIG_MAP, EVENT, Key
from operator_py.runtime.proxy import Proxy
from operator_py.runtime.session import Session
from tests.kube.cluster import KUBECONFIG, PATIENCE, eventually, manifest, unique
from tests.runtime.harness import PART, WIDGET, Subject
from tests.runtime.test_proxy import call

pytestmark = pytest.mark.cluster

PVC = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
HELD = {"metadata": {"finalizers": ["example.com/held"]}}


class Run:
    """The requests of one run, through a proxy of its own."""

    def __init__(self, client, proxy, owner):
        self.client, self.proxy = client, proxy
        self.session = Session(
            proxy.client, owner, allowed=lambda: True, on_write=lambda _: None, on_dependent=lambda *_: None
        )

    def call(self, method, path, **options):
        with self.proxy.admit(self.session) as kubeconfig:
            return call(kubeconfig, method, path, **options).status

    def create(self, kind, key, **fields):
        return self.call("POST", self.client.path(kind, key.namespace), json=manifest(kind, key, **fields))

    def apply(self, kind, key, **fields):
        path = f"{self.client.path(kind, *key)}?fieldManager=run&force=true"
        headers = {"Content-Type": "application/apply-patch+yaml"}
        return self.call("PATCH", path, headers=headers, json=manifest(kind, key, **fields))


@pytest.fixture(scope="module")
def own_proxy():
    with Proxy(Client.connect(KUBECONFIG)) as running:
        yield running


@pytest.fixture
def owner(client, other_namespace):
    """Of a kind that the runtime runs nothing for."""
    return Subject(client, PART, other_namespace)


@pytest.fixture
def key(owner):
    return Key(owner.key.namespace, unique("made"))


@pytest.fixture
def run(client, own_proxy, owner):
    return Run(client, own_proxy, owner.created)


@pytest.fixture
def overtaken(own_proxy, owner, monkeypatch):
    """Deletes the owner after the proxy has let a write through, and before the API server has it."""
    connection = own_proxy.client.connection
    send = connection.send

    def delete_first(method, *arguments, **options):
        if method in ("POST", "PATCH"):
            owner.delete()
        return send(method, *arguments, **options)

    monkeypatch.setattr(connection, "send", delete_first)


@pytest.mark.parametrize("fate", ["gone", "held by a finalizer", "applied again"])
@pytest.mark.parametrize("write", [Run.create, Run.apply])
def test_nothing_is_made_after_the_deletion(client, run, owner, key, write, fate):
    earlier = Key(key.namespace, unique("earlier"))
    assert run.apply(CONFIG_MAP, earlier) == 201
    if fate == "held by a finalizer":
        client.patch(PART, owner.key, HELD, manager="test")
    owner.delete()
    if fate == "applied again":
        client.create(manifest(PART, owner.key))

    assert write(run, CONFIG_MAP, key) == 410
    assert client.get(CONFIG_MAP, key) is None
    assert run.call("GET", client.path(CONFIG_MAP, *earlier)) == 200
    assert run.call("DELETE", client.path(CONFIG_MAP, *earlier)) == 200


@pytest.mark.usefixtures("overtaken")
@pytest.mark.parametrize(("kind", "fields"), [(CONFIG_MAP, {}), (CLAIM, {"spec": PVC})], ids=["map", "PVC"])
@pytest.mark.parametrize("write", [Run.create, Run.apply])
def test_what_a_request_in_flight_made_is_removed(client, run, key, write, kind, fields):
    assert write(run, kind, key, **fields) == 410
    eventually(lambda: client.get(kind, key) is None, timeout=30)


@pytest.mark.usefixtures("overtaken")
def test_what_existed_before_a_request_in_flight_stays(client, run, key):
    before = client.create(manifest(CONFIG_MAP, key, data={"rows": "kept"}))
    run.apply(CONFIG_MAP, key, data={"more": "added"})
    after = client.get(CONFIG_MAP, key)
    assert (after["metadata"]["uid"], after["data"]["rows"]) == (before["metadata"]["uid"], "kept")


@pytest.mark.usefixtures("overtaken")
def test_a_pvc_that_names_an_existing_volume_is_never_removed(client, run, key):
    assert run.apply(CLAIM, key, spec=PVC | {"volumeName": unique("with-data")}) == 410
    assert "deletionTimestamp" not in client.get(CLAIM, key)["metadata"]


def test_a_finalizers_run_still_makes_objects(client, own_proxy, owner, key):
    client.patch(PART, owner.key, HELD, manager="test")
    owner.delete()
    assert Run(client, own_proxy, owner.get()).apply(CONFIG_MAP, key) == 201
    assert client.get(CONFIG_MAP, key)


def test_a_run_that_deletes_its_own_object_goes_on(client, run, owner, key):
    assert run.call("DELETE", client.path(PART, *owner.key)) == 200
    assert run.apply(CONFIG_MAP, key) == 201
    assert client.get(CONFIG_MAP, key)


def test_no_event_is_written_about_a_deleted_object(client, owner):
    recorder = Recorder(client, "test")
    owner.delete()
    recorder.warning(owner.created, "Failed", "Nobody is left to hear this.")
    assert recorder.flush(PATIENCE)
    assert [
        e for e in client.list(EVENT, owner.key.namespace) if owner.key.name in e["metadata"]["name"]
    ] == []


def test_a_playbook_under_way_stops_and_its_finalizer_runs(client, runtime, namespace):
    gate, late = (Key(namespace, unique(name)) for name in ("gate", "late"))
    subject = Subject(client, WIDGET, namespace, gate=gate.name, afterwards=[manifest(CONFIG_MAP, late)])
    eventually(lambda: runtime.causes(subject.key))
    eventually(lambda: client.get(CONFIG_MAP, subject.key))
    subject.delete()
    client.create(manifest(CONFIG_MAP, gate))

    eventually(lambda: subject.get() is None)
    assert client.get(CONFIG_MAP, late) is None
    assert client.get(CONFIG_MAP, Key(namespace, f"{subject.key.name}-farewell"))
    assert subject.events() == []
