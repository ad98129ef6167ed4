"""Servers that the tests share. A test leaves each one healthy, and keeps to tables of its own."""

from contextlib import ExitStack, contextmanager

import pytest

from operator_py.kube.client import Client
from operator_py.kube.objects import SERVICE_MONITOR, Key
from operator_py.packaging.monitoring import PROMETHEUS_RULE
from tests.e2e import odd
from tests.e2e.series import NEWEST
from tests.e2e.server import SERIES, Server, put_secret
from tests.kube.cluster import CRD, KUBECONFIG, NAMESPACE, installed, scratch_namespace, unique


@contextmanager
def restricted_namespace(client):
    with scratch_namespace(client, "e2e") as name:
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        client.patch(NAMESPACE, Key("", name), {"metadata": {"labels": labels}}, manager="test")
        yield name


@pytest.fixture(scope="session")
def client():
    return Client.connect(KUBECONFIG)


@pytest.fixture
def monitoring_api(client):
    """Stand-ins for prometheus-operator's CRDs, unless the cluster has them."""
    with ExitStack() as stack:
        for kind in (SERVICE_MONITOR, PROMETHEUS_RULE):
            crd = client.get(CRD, Key("", f"{kind.kind.lower()}s.{kind.group}"))
            if crd is None or "deletionTimestamp" in crd["metadata"]:
                stack.enter_context(installed(client, kind))
        yield


@pytest.fixture
def namespace(client):
    with restricted_namespace(client) as name:
        yield name


@pytest.fixture(scope="package")
def shared_namespace(client):
    with restricted_namespace(client) as name:
        yield name


@pytest.fixture(scope="package")
def fleet(client, shared_namespace):
    """Starts a server when a test first asks for it."""
    servers = {}

    def get(prefix, kind, version, **spec):
        name = f"{prefix}-{kind}-{version}".lower().replace(".", "-")
        if name not in servers:
            servers[name] = Server(client, kind, shared_namespace, name, version=version, **spec).apply()
        return servers[name].healthy()

    put_secret(client, shared_namespace, "odd", root=odd.ROOT_PASSWORD, app=odd.PASSWORD)
    return get


@pytest.fixture(params=SERIES, ids="-".join)
def series(request):
    return request.param


@pytest.fixture
def trio(fleet, series):
    """Three members, with backups."""
    domain = {"gtidDomainId": 7} if series[0] == "MariaDB" else {}
    return fleet("trio", *series, replicas=3, backup=True, replication={"serverIdStartIndex": 100, **domain})


@pytest.fixture
def lone(fleet, series):
    return start_lone(fleet, series)


@pytest.fixture(params=[NEWEST, pytest.param(SERIES, marks=pytest.mark.long)], ids=["newest", "all"])
def every_lone(request, fleet):
    return [start_lone(fleet, series) for series in request.param]


def start_lone(fleet, series):
    """One member, as small as is allowed, with awkward text in every field that takes any."""
    return fleet(
        "lone",
        *series,
        database=odd.DATABASE,
        username=odd.USERNAME,
        rootPasswordSecretKeyRef={"name": "odd", "key": "root"},
        passwordSecretKeyRef={"name": "odd", "key": "app"},
        myCnf=odd.MY_CNF,
        podMetadata={"annotations": {"note": odd.ANNOTATION}},
        storage={"size": "512Mi"},
        resources={"limits": {"memory": "256Mi" if series[0] == "MariaDB" else "512Mi"}},
    )


@pytest.fixture
def table():
    return unique("t").replace("-", "_")
