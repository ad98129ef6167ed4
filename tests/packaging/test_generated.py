import json
import shutil
from pathlib import Path

import pytest
import yaml

from operator_py import __version__
from operator_py.api.kinds import KINDS
from operator_py.packaging.checkout import Checkout
from operator_py.packaging.crds import root_schema
from operator_py.packaging.installation import Installation

CHECKOUT = Path(__file__).parents[2]


def fields(schema, path=""):
    inner = schema.get("items", schema)
    for name, field in inner.get("properties", {}).items():
        yield f"{path}.{name}", field
        yield from fields(field, f"{path}.{name}")


@pytest.fixture
def csv():
    return yaml.safe_load((CHECKOUT / "bundle/manifests/dba-operator.clusterserviceversion.yaml").read_text())


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_every_field_is_described_and_every_object_is_closed(kind):
    found = {path: field for path, field in fields(root_schema(kind)) if path != ".metadata"}
    assert [path for path, field in found.items() if not field.get("description")] == []
    assert "preserve-unknown-fields" not in json.dumps(found)
    defaulted = [path for path, field in found.items() if "default" in field]
    assert defaulted == ([".spec", ".spec.replicas"] if kind.scalable else [])


def test_the_bundle_owns_each_kind_and_has_an_example_of_it(csv):
    examples = json.loads(csv["metadata"]["annotations"]["alm-examples"])
    owned = csv["spec"]["customresourcedefinitions"]["owned"]
    assert (
        [each["kind"] for each in examples]
        == [each["kind"] for each in owned]
        == [kind.name for kind in KINDS]
    )


def test_the_bundle_and_the_installer_grant_the_same_rights(csv):
    def as_set(holders):
        return {json.dumps(rule) for holder in holders for rule in holder["rules"]}

    objects = Installation().permissions()
    bound = [obj["roleRef"]["name"] for obj in objects if "roleRef" in obj]
    install = csv["spec"]["install"]["spec"]
    assert as_set(install["permissions"] + install["clusterPermissions"]) == as_set(
        obj for obj in objects if "rules" in obj and obj["metadata"]["name"] in bound
    )


def test_the_installer_deploys_the_bundles_deployment_with_only_what_olm_adds(csv):
    spec = Installation(watched=["a", "b"]).deployment()["spec"]
    assert spec["template"]["metadata"].pop("annotations") == {"olm.targetNamespaces": "a,b"}
    assert [spec] == [each["spec"] for each in csv["spec"]["install"]["spec"]["deployments"]]


def test_every_image_that_the_operator_may_start_is_listed_for_mirrors(csv):
    [deployment] = csv["spec"]["install"]["spec"]["deployments"]
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    named = {each["value"] for each in container["env"] if each["name"].startswith("RELATED_IMAGE_")}
    assert {each["image"] for each in csv["spec"]["relatedImages"]} == named | {container["image"]}
    assert csv["metadata"]["annotations"]["features.operators.openshift.io/disconnected"] == "false"  # tags


def test_the_forms_switches_show_what_will_happen(csv):
    for example in json.loads(csv["metadata"]["annotations"]["alm-examples"])[:2]:
        assert (example["spec"]["backup"], example["spec"]["replication"]) == (True, {"autoFailover": True})


def test_the_form_starts_with_the_basic_fields_and_has_pickers(csv):
    owned = csv["spec"]["customresourcedefinitions"]["owned"][0]
    shown = {each["path"]: " ".join(each.get("x-descriptors", ())) for each in owned["specDescriptors"]}
    top = [path for path in shown if "." not in path]
    assert set(top) == set(root_schema(KINDS[0])["properties"]["spec"]["properties"])
    assert [path for path in top if "advanced" not in shown[path]] == top[:7] == list(KINDS[0].basic_fields)
    assert shown["replicas"].endswith(":podCount")
    assert shown["storage.storageClassName"].endswith(":StorageClass")
    assert shown["rootPasswordSecretKeyRef.name"].endswith(":Secret")


def test_an_edited_a_missing_and_a_stray_file_each_count_as_drift(tmp_path):
    shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    Checkout(tmp_path).generate(__version__)
    assert Checkout(tmp_path).drifted(__version__) == []
    (tmp_path / "docs/api.md").write_text("edited")
    (tmp_path / "bundle/metadata/annotations.yaml").rename(tmp_path / "bundle/stray.yaml")
    assert [path.name for path in Checkout(tmp_path).drifted(__version__)] == [
        "annotations.yaml",
        "stray.yaml",
        "api.md",
    ]
