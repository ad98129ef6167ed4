import json
import time

import pytest

from operator_py.kube.objects import BUDGET, CLAIM, CONFIG_MAP, JOB, LIMIT_RANGE, SECRET, Key
from tests.e2e.changes import mesh
from tests.e2e.changes.watching import is_whole
from tests.e2e.runs import back_up, restore
from tests.e2e.s3 import S3
from tests.e2e.series import NEWEST, each
from tests.e2e.server import Server, kubectl, operator_log
from tests.e2e.tenants.objects import Tenant
from tests.kube.cluster import eventually, manifest

pytestmark = pytest.mark.cluster

BOTH = each([], among=NEWEST)


@BOTH
@pytest.mark.local
def test_everything_works_beside_a_sidecar_that_never_ends_and_a_network_that_comes_late(
    client, namespace, shared_namespace, start
):
    store = {"s3": S3(client, shared_namespace).start().bucket(namespace, namespace)}
    with mesh.injected(client, namespace) as darkened:
        server = start(replicas=2)
        assert server.pod("db-0")["spec"]["containers"][0]["name"] == "mesh"
        backup, tenant = back_up(server, storage=store).complete(), Tenant(server)
        tenant.script("DELETE FROM kept").complete()
        for _ in range(2):
            restore(server, backupRef=backup.ref, overwrite=True).complete()
        scheduled = tenant.script("DO 1", schedule="* * * * *")
        eventually(lambda: scheduled.status.get("lastSuccessfulTime"), timeout=200)
        scheduled.delete()
        server.apply(image=f"docker.io/library/{server.program}:{server.spec['version']}").current()
        assert is_whole(server)
        eventually(lambda: not client.list(JOB, namespace))
    assert len(darkened) >= 6


@BOTH
def test_the_defaults_fit_a_limit_range_and_a_spec_that_does_not_is_refused(client, namespace, start):
    bounds = {
        "type": "Container",
        "min": {"cpu": "150m", "memory": "100Mi"},
        "max": {"cpu": "1", "memory": "768Mi"},
        "maxLimitRequestRatio": {"cpu": 4, "memory": 2},
    }
    client.create(manifest(LIMIT_RANGE, Key(namespace, "house"), spec={"limits": [bounds]}))
    server = start(backupPolicy={"archiveBinlogs": True})
    assert server.sql("SELECT @@innodb_buffer_pool_size") == [(128 * 2**20,)]
    back_up(server, verify=True).complete()
    Tenant(server).script("DO 1").complete()
    server.condition("Archiving")
    server.apply(resources={"limits": {"memory": "1Gi"}})
    assert "LimitRange house" in server.says("Reconciled", "OutsideLimitRange")


@pytest.mark.long
def test_a_gitops_tool_finds_its_spec_untouched_its_labels_nowhere_else_and_nothing_to_prune(
    client, namespace
):
    spec = {"replicas": 3, "backup": True, "primaryService": {"type": "NodePort"}}
    # XFS frees 8 MB of preallocated blocks after five minutes. On 10Gi that changes volumeUsedPercent.
    spec["storage"] = {"size": "20Gi"}
    server = Server(client, "MariaDB", namespace, "db", **spec)
    tracking = {
        "labels": {"app.kubernetes.io/instance": "tracked", "kustomize.toolkit.fluxcd.io/name": "tracked"},
        "annotations": {"argocd.argoproj.io/tracking-id": "tracked"},
    }
    wanted = json.dumps(manifest(server.kind, server.key, metadata=tracking, spec=spec))
    kubectl("apply", "--server-side", "-f-", stdin=wanted)
    server.current().restarted(server.primary, lambda: server.crash(server.primary))
    assert server.resource["metadata"]["generation"] == 1
    assert kubectl("diff", "--server-side", "-f-", stdin=wanted).stdout == ""
    children = kubectl("get", "-n", namespace, "all,cm,secret,pvc,pdb", "-o=json").stdout
    assert "tracked" not in children
    for kind in (CLAIM, CONFIG_MAP, SECRET):
        for each_one in client.list(kind, namespace, labels="app.kubernetes.io/instance=db"):
            notes = each_one["metadata"]
            assert notes.get("ownerReferences") or "Prune=false" in str(notes["annotations"])

    def state():
        return server.versions(), server.resource, server.get(BUDGET, "members")

    def runs():
        return operator_log().count(f"{server.key}: run")

    time.sleep(30)
    before, counted = state(), runs()
    eventually(lambda: time.sleep(10) or runs() > counted, timeout=700)  # the periodic one
    time.sleep(10)
    assert state() == before
