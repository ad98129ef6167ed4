"""Volumes behave like a cloud's disks."""

import json

import pytest

pytestmark = [pytest.mark.cluster, pytest.mark.local, pytest.mark.long]


@pytest.fixture(scope="module", autouse=True)
def pods(namespace):
    for name, size in {"fixed": "300Mi", "growing": "300Mi", "tiny": "1Mi"}.items():
        namespace.claim(name, size)
        namespace.pod(name, claim=name)
    namespace.wait_for_pods()


def capacity(namespace, claim):
    return namespace.get(f"pvc/{claim}")["status"]["capacity"]["storage"]


def test_a_new_volume_holds_roots_lost_and_found_and_belongs_to_the_pods_group(namespace):
    assert namespace.shell("tiny", "cd /data; stat -c '%n %u' *") == "lost+found 0"
    assert namespace.shell("tiny", "stat -c %g /data") == namespace.shell("tiny", "id -u")


def test_a_tiny_request_gets_the_smallest_disk(namespace):
    assert capacity(namespace, "tiny") == "300Mi"


def test_a_volume_fills_up(namespace):
    namespace.shell("fixed", "fallocate -l 200M /data/first")
    result = namespace.attempt("exec", "fixed", "--", "fallocate", "-l", "200M", "/data/second")
    assert "No space left on device" in result.stderr


def test_a_volume_grows_under_a_running_pod(namespace, eventually):
    namespace.shell("growing", "echo kept >/data/row")
    larger = {"spec": {"resources": {"requests": {"storage": "1Gi"}}}}
    namespace.kubectl("patch", "pvc/growing", "--patch", json.dumps(larger))
    eventually(lambda: capacity(namespace, "growing") == "1Gi")
    assert namespace.shell("growing", "fallocate -l 600M /data/large; cat /data/row") == "kept"


def test_a_volume_goes_with_its_claim(namespace):
    namespace.claim("brief", "10Gi")
    namespace.pod("brief", claim="brief")
    namespace.wait_for_pods()
    volume = namespace.get("pvc/brief")["spec"]["volumeName"]
    namespace.kubectl("delete", "pod/brief", "pvc/brief")
    namespace.kubectl("wait", "--for=delete", f"pv/{volume}", "--timeout=60s")
    assert volume not in namespace.kubectl("get", "pv")
