"""What an operator relies on in any real cluster holds in this one."""

import http.client
import json
import re
import subprocess
from contextlib import closing

import pytest

pytestmark = [pytest.mark.cluster, pytest.mark.local, pytest.mark.long]

STATUS_OF = """
import http.client, ssl, sys
account = "/var/run/secrets/kubernetes.io/serviceaccount"
host, path, who = sys.argv[1:]
connection = http.client.HTTPSConnection(
    host, context=ssl.create_default_context(cafile=f"{account}/ca.crt"), timeout=10
)
token = open(f"{account}/token").read()
connection.request("GET", path, headers={"Authorization": f"Bearer {token}"} if who == "pod" else {})
print(connection.getresponse().status)
"""


@pytest.fixture(scope="module", autouse=True)
def pods(namespace):
    namespace.pod("web", "echo hello >/tmp/page; cd /tmp; exec python3 -um http.server 8080", node="node-1")
    namespace.pod("client", node="node-2")
    namespace.create("Service", "web", spec={"selector": {"pod": "web"}, "ports": [{"port": 8080}]})
    namespace.create("Service", "peers", spec={"selector": {"pod": "web"}, "clusterIP": "None"})
    namespace.wait_for_pods()


def status_of(namespace, host, path, *, who):
    return int(namespace.kubectl("exec", "client", "--", "python3", "-c", STATUS_OF, host, path, who))


def test_a_service_is_reached_by_name_from_another_node(namespace, eventually):
    service = namespace.get("service/web")["spec"]["clusterIP"]
    name = f"web.{namespace.name}.svc.cluster.local"
    assert namespace.shell("client", "getent hosts web").split() == [service, name]
    eventually(lambda: namespace.succeeds("client", "timeout 2 bash -c ': </dev/tcp/web/8080'"))


def test_a_headless_service_resolves_to_its_pods(namespace, eventually):
    address = namespace.get("pod/web")["status"]["podIP"]
    eventually(lambda: namespace.shell("client", "getent hosts peers || true").split()[:1] == [address])


def test_a_pod_is_known_to_the_api_server_and_bound_by_rbac(namespace):
    api = "kubernetes.default.svc"
    assert status_of(namespace, api, "/api/v1", who="pod") == 200
    assert status_of(namespace, api, "/api/v1", who="nobody") == 403
    assert status_of(namespace, api, "/api/v1/pods", who="pod") == 403


def test_the_kubelet_refuses_anonymous_callers_and_pods(namespace):
    kubelet = namespace.get("pod/client")["status"]["hostIP"] + ":10250"
    assert status_of(namespace, kubelet, "/pods", who="nobody") == 401
    assert status_of(namespace, kubelet, "/pods", who="pod") == 403


def test_pod_security_is_enforced(namespace):
    refusal = namespace.attempt("run", "plain", "--image=localhost/pause:1", "--dry-run=server")
    assert "violates PodSecurity" in refusal.stderr


def test_blocking_an_owners_deletion_needs_permission(namespace):
    namespace.kubectl("create", "role", "maker", "--verb=create,delete", "--resource=configmaps")
    namespace.kubectl("create", "rolebinding", "maker", "--role=maker", "--user=maker")
    uid = namespace.get("pod/web")["metadata"]["uid"]
    owner = {"apiVersion": "v1", "kind": "Pod", "name": "web", "uid": uid, "blockOwnerDeletion": True}
    owned = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "x", "ownerReferences": [owner]}}
    refusal = namespace.attempt("create", "--as=maker", "--filename=-", stdin=json.dumps(owned))
    assert "cannot set blockOwnerDeletion" in refusal.stderr


def test_logs_and_port_forwarding_reach_a_pod(namespace, eventually):
    eventually(lambda: "Serving HTTP" in namespace.kubectl("logs", "web"))
    command = ["timeout", "60", *namespace.command, "port-forward", "--address=127.0.0.1", "web", ":8080"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as forward:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", forward.stdout.readline())[1])
            with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as web:
                web.request("GET", "/page")
                assert web.getresponse().read() == b"hello\n"
        finally:
            forward.terminate()
