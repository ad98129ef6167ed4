"""Finds the changes to CRDs that OLM would refuse in an upgrade, or that would invalidate stored objects.

The rules are those of OLM v1, the stricter one: a change is refused unless it is known to be safe.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from operator_py.kube.objects import Object

_LOWER_BOUNDS = ("minimum", "minLength", "minItems", "minProperties")
_UPPER_BOUNDS = ("maximum", "maxLength", "maxItems", "maxProperties")
_NESTED = ("items", "additionalProperties")


def breaking_changes(released: Iterable[Object], present: Iterable[Object]) -> list[str]:
    specs = {crd["metadata"]["name"]: crd["spec"] for crd in present}
    return [
        f"{name}: {change}"
        for crd in released
        for name in [crd["metadata"]["name"]]
        for change in (_in_crd(crd["spec"], specs[name]) if name in specs else ["it is removed"])
    ]


def _in_crd(old: Object, new: Object) -> Iterator[str]:
    if (old["scope"], old["names"]["kind"]) != (new["scope"], new["names"]["kind"]):
        yield "its scope or kind changes"
    served = {version["name"]: version for version in new["versions"] if version["served"]}
    for before in old["versions"]:
        if (after := served.get(before["name"])) is None:
            yield f"{before['name']} is no longer served"
            continue
        for name, subresource in before.get("subresources", {}).items():
            if after.get("subresources", {}).get(name) != subresource:
                yield f"the subresource {name} changes"
        yield from _in_schema(before["schema"]["openAPIV3Schema"], after["schema"]["openAPIV3Schema"], "")


def _in_schema(old: Object, new: Object, path: str) -> Iterator[str]:
    for name, field in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            yield from _in_schema(field, new["properties"][name], f"{path}.{name}")
        else:
            yield f"{path}.{name} is removed"
    for key in sorted((old.keys() | new.keys()) - {"properties", "description"}):
        before, after = old.get(key), new.get(key)
        if key in _NESTED and isinstance(before, dict) and isinstance(after, dict):
            yield from _in_schema(before, after, f"{path}[*]")
        elif before != after and not _is_looser(key, before, after):
            yield f"{path or 'the object'} changes its {key}"


def _is_looser(key: str, before: Any, after: Any) -> bool:
    if key == "required":
        return set(after or ()) <= set(before or ())
    if key not in ("enum", *_LOWER_BOUNDS, *_UPPER_BOUNDS) or before is None:
        return False
    if after is None:
        return True
    if key == "enum":
        return all(value in after for value in before)
    return bool(after < before if key in _LOWER_BOUNDS else after > before)
