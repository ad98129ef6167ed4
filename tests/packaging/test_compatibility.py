from copy import deepcopy

import pytest

from operator_py.api.kinds import MARIADB
from operator_py.packaging.compatibility import breaking_changes
from operator_py.packaging.crds import crd

OLD = crd(MARIADB)
GONE = object()


def changes(path, key, value):
    """After one key is set in the schema of the spec's field at that path."""
    new = deepcopy(OLD)
    node = new["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    for step in filter(None, path.split(".")):
        node = node["items"] if step == "*" else node["properties"][step]
    if key.startswith("."):
        node, key = node["properties"], key[1:]
    if value is GONE:
        del node[key]
    else:
        node[key] = value
    return [change.partition(": ")[2] for change in breaking_changes([OLD], [new])]


@pytest.mark.parametrize(
    "edit",
    [
        ("", ".added", {"type": "object", "required": ["a"], "default": {"a": 1}}),
        ("replicas", "description", "Other words."),
        ("replicas", "maximum", 9),
        ("replicas", "minimum", 0),
        ("myCnf", "maxLength", GONE),
        ("replication.durability", "enum", ["None", "Preferred", "Strict"]),
        ("passwordSecretKeyRef", "required", ["name"]),
    ],
)
def test_a_change_that_takes_nothing_away_passes(edit):
    assert changes(*edit) == []


@pytest.mark.parametrize(
    ("path", "key", "value"),
    [
        ("replicas", "type", "string"),
        ("replicas", "maximum", 5),
        ("replicas", "minimum", 2),
        ("replicas", "default", 3),
        ("replicas", "default", GONE),
        ("database", "default", "app"),
        ("tolerations", "maxItems", 100),
        ("version", "enum", ["11.8"]),
        ("version", "pattern", "^1"),
        ("replication.durability", "enum", ["Strict"]),
        ("storage", "required", ["size"]),
        ("storage", "x-kubernetes-validations", [{"rule": "has(self.size)"}]),
    ],
)
def test_any_other_is_named(path, key, value):
    assert changes(path, key, value) == [f".spec.{path} changes its {key}"]


def test_a_removed_field_is_found_at_any_depth():
    assert changes("tolerations.*", ".effect", GONE) == [".spec.tolerations[*].effect is removed"]


@pytest.mark.parametrize(
    ("edit", "change"),
    [
        (lambda spec: spec.update(scope="Cluster"), "its scope or kind changes"),
        (lambda spec: spec["versions"][0].update(name="v2"), "v1 is no longer served"),
        (lambda spec: spec["versions"][0]["subresources"].pop("scale"), "the subresource scale changes"),
    ],
)
def test_a_change_around_the_schema_is_named(edit, change):
    new = deepcopy(OLD)
    edit(new["spec"])
    assert breaking_changes([OLD], [new]) == [f"mariadbs.db.example.com: {change}"]


def test_a_kind_may_be_added_but_not_removed():
    assert breaking_changes([], [OLD]) == []
    assert breaking_changes([OLD], []) == ["mariadbs.db.example.com: it is removed"]
