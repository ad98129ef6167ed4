"""The upgrade test: the released operator makes three servers, and the checkout's operator takes them over.

A test module puts its own data on them with a function `before_take_over(server)`. It is called for each
server while the release still runs, and its results come back in the fixture `prepared`. These functions run
in the reverse order of the tests, so the backups that the last tests restore hold no other module's data.

With `--no-take-over` the release stays for the tests, which shows whether they fail on it.
"""

from dataclasses import dataclass

import pytest

from localcluster import LocalCluster
from operator_py.kube.objects import Key
from tests.e2e.conftest import restricted_namespace
from tests.e2e.release import operators, servers
from tests.e2e.release.servers import NAMES, side_by_side
from tests.kube.cluster import NAMESPACE, eventually


@dataclass(frozen=True)
class TakeOver:
    servers: dict
    """By the names in `NAMES`."""
    prepared: dict
    """What each module's `before_take_over` returned, by module and then by server."""
    before: dict
    after: dict
    """Each server's `Members`, just before the take-over and once the new operator had reconciled it."""


@pytest.fixture(scope="package")
def released_source(client):
    """Installs the release, and yields its source folder. Afterwards the checkout's operator runs."""
    try:
        yield LocalCluster().install_release(operators.RELEASE)
    finally:
        operators.install_checkout(client)


@pytest.fixture(scope="package")
def take_over(request, client, released_source):
    with restricted_namespace(client) as namespace:
        made = servers.create(client, namespace, released_source / "examples")
        prepared = {
            module: side_by_side(module.before_take_over, made)
            for module in reversed(_modules_with_data(request.session))
        }
        before = side_by_side(lambda server: servers.Members.of(server.healthy()), made)
        if not request.config.getoption("--no-take-over"):
            operators.install_checkout(client)
            side_by_side(operators.await_take_over, made)
        yield TakeOver(made, prepared, before, side_by_side(servers.Members.of, made))
    # Its nine members would slow the next tests, and the Users' finalizers need an operator.
    eventually(lambda: client.get(NAMESPACE, Key("", namespace)) is None, timeout=300)


@pytest.fixture(scope="package")
def released_servers(take_over):
    """The servers that the release made, by the names in `NAMES`. A test leaves each one healthy."""
    return take_over.servers


@pytest.fixture(params=NAMES)
def released(request, released_servers):
    """Each of those servers in turn."""
    return released_servers[request.param].healthy()


@pytest.fixture
def prepared(request, take_over):
    """What this module's `before_take_over` returned, by the names in `NAMES`."""
    return take_over.prepared[request.module]


def _modules_with_data(session):
    modules = dict.fromkeys(item.module for item in session.items if "take_over" in item.fixturenames)
    return [module for module in modules if hasattr(module, "before_take_over")]
