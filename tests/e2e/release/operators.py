"""The released operator and the checkout's, and the change from one to the other."""

import time

from localcluster import LocalCluster
from operator_py.kube.objects import LEASE, POD, Key, dig
from tests.e2e.server import START_SECONDS, dba, operator_log
from tests.kube.cluster import eventually

RELEASE = "0cf375607059254878b8bd0a15d345e3aab78175"
"""The commit of the last release."""
OPERATOR = "dba-operator"
SETTLE_SECONDS = 5  # many rounds of the topology loop, any of which could start a rollout


def install_checkout(client):
    """Upgrade as a user would, and wait until only the new pods are left and one runs the topology loop."""
    image = LocalCluster().image()
    dba("install", f"--image={image}")

    def has_taken_over():
        pods = client.list(POD, OPERATOR)
        holder = dig(client.get(LEASE, Key(OPERATOR, f"{OPERATOR}-topology")), "spec.holderIdentity", "")
        return _images(pods) == {image} and holder.partition("_")[0] in (Key.of(pod).name for pod in pods)

    eventually(has_taken_over)


def await_run(resource):
    """Wait until the operator that now runs has reconciled it. Its status may still be the last one's."""

    def has_run():
        time.sleep(1)
        return f"{resource.kind.kind} {resource.key}: run succeeded" in operator_log()

    eventually(has_run, timeout=START_SECONDS)


def await_take_over(server):
    """Wait until the roles have run, the archiver is the new one, and the topology loop has seen both."""
    await_run(server)
    client, labels = server.client, f"app.kubernetes.io/instance={server.name}"

    def has_new_archiver():
        time.sleep(1)
        archivers = client.list(POD, server.namespace, labels=f"{labels},app.kubernetes.io/component=archive")
        return _images(client.list(POD, OPERATOR)) == _images(archivers)

    eventually(has_new_archiver)
    time.sleep(SETTLE_SECONDS)
    server.condition("Ready")


def _images(pods):
    return {container["image"] for pod in pods for container in pod["spec"]["containers"]}
