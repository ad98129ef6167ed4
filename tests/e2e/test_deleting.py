"""Nothing is made for a resource once it is deleted."""

import re

import pytest

from operator_py.api.kinds import DATABASE
from operator_py.api.names import MANAGED
from operator_py.kube.objects import CLAIM, CONFIG_MAP, SECRET, SERVICE, STATEFUL_SET, Key
from operator_py.plan.platform import Platform
from operator_py.plan.refusal import RefusalError
from operator_py.provision import database
from operator_py.provision.run import Run
from tests.e2e.server import Server, operator_log
from tests.kube.cluster import PATIENCE, eventually, manifest

pytestmark = pytest.mark.cluster


def test_a_run_under_way_makes_nothing_for_a_deleted_server(client, namespace):
    server = Server(client, "MariaDB", namespace, "db", storage={"size": "1Gi"})
    version = client.snapshot(CONFIG_MAP, namespace)[1]
    server.apply()
    # N-state is the first object that a run makes, so the rest is still to come.
    next(
        iter(client.watch(CONFIG_MAP, namespace, resource_version=version, labels=MANAGED, seconds=PATIENCE))
    )
    client.delete(server.kind, server.key)

    def made():
        kinds = (CLAIM, CONFIG_MAP, SECRET, SERVICE, STATEFUL_SET)
        return [
            (kind, Key.of(each)) for kind in kinds for each in client.list(kind, namespace, labels=MANAGED)
        ]

    for kind, key in made():
        client.delete(kind, key)
    eventually(lambda: re.search(rf"{server.key}: run (stopped|succeeded|failed)", operator_log()))
    assert made() == []


def test_a_run_under_way_makes_no_schema_for_a_deleted_database(client, fleet, table):
    server = fleet("origin", "MariaDB", "11.8", storage={"size": "1Gi"})
    key = Key(server.namespace, table.replace("_", "-"))
    # It names no server that exists, so the operator's own run makes nothing.
    made = client.create(manifest(DATABASE.kind, key, spec={"serverRef": {"name": "none"}, "name": table}))
    client.delete(DATABASE.kind, key)
    made["spec"]["serverRef"]["name"] = server.name

    with pytest.raises(RefusalError, match="is deleted"):
        database.converge(Run(client, made, Platform({})))
    assert server.sql(f"SHOW DATABASES LIKE '{table}'", user="root") == []
