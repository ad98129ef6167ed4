import pytest

from operator_py.api.names import CLIENT_PORT
from operator_py.kube.objects import Key
from operator_py.kube.portforward import open_socket
from tests.e2e.server import Server
from tests.relay import relay

VARIANTS = {
    "MariaDB-11.8": ("MariaDB", {"version": "11.8"}),
    "MySQL-8.4": ("MySQL", {"version": "8.4"}),
    "Galera": ("MariaDB", {"version": "11.8", "galera": {"enabled": True}}),
}


@pytest.fixture(params=VARIANTS)
def server(request, client, namespace):
    """One member, under default settings."""
    kind, spec = VARIANTS[request.param]
    return Server(client, kind, namespace, "db", storage={"size": "1Gi"}, **spec).apply().healthy()


@pytest.fixture
def login(server):
    """The application's Secret, with a loopback address that leads to whichever member is the primary."""

    def to_primary():
        return open_socket(server.client, Key(server.namespace, server.primary), CLIENT_PORT, timeout=60)

    with relay(to_primary) as (host, port):
        yield server.secret("app") | {"host": host, "port": str(port)}
