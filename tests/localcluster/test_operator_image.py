"""The image that the Dockerfile makes is whole, and works under any UID on a read-only root."""

import json

import pytest

from localcluster.layout import CHECKOUT

pytestmark = [pytest.mark.cluster, pytest.mark.local]

SITE_PACKAGES = "/opt/dba/lib/python3*/site-packages"


@pytest.fixture(scope="module")
def image(local_cluster, namespace):
    name = local_cluster.image()
    namespace.pod("operator", image=name)
    namespace.wait_for_pods()
    return name


def test_the_image_is_named_in_the_settings(local_cluster, image):
    assert f"RELATED_IMAGE_OPERATOR={image}\n" in local_cluster.kubeconfig.with_name("env").read_text()


@pytest.mark.usefixtures("image")
@pytest.mark.parametrize(
    ("source", "folder"),
    [
        ("operator_py", "."),
        ("ansible_collections", "."),
        ("roles", "operator_py/content"),
        ("playbooks", "operator_py/content"),
        ("watches.yaml", "operator_py/content"),
        ("watches.mariadb-operator.yaml", "operator_py/content"),
    ],
)
def test_the_image_holds_every_file_of_the_product(namespace, source, folder):
    paths = [CHECKOUT / source, *(CHECKOUT / source).rglob("*")]
    wanted = {
        str(path.relative_to(CHECKOUT))
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    }
    found = namespace.shell("operator", f"cd {SITE_PACKAGES}/{folder}; find {source} -type f -readable")
    assert wanted
    assert wanted - set(found.splitlines()) == set()


@pytest.mark.usefixtures("image")
def test_ansible_finds_our_collection_and_kubernetes_core_alone(namespace):
    listing = namespace.shell("operator", "ansible-galaxy collection list --format=json")
    names = {name for collections in json.loads(listing).values() for name in collections}
    assert {name for name in names if not name.startswith("ansible._")} == {"dba.operator", "kubernetes.core"}


@pytest.mark.usefixtures("image")
def test_the_entrypoint_runs(namespace):
    assert "Usage" in namespace.shell("operator", "tini -s -- dba --help")
