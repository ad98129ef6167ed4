"""The runtime's writes to a watched object: conditions, published fields and its finalizer.

Each write follows a fresh read, happens only if it would change something, and carries that read's
resourceVersion. So an idle object costs no write, and a run's result never lands on a later object of the
same name.
"""

from collections.abc import Callable
from typing import Any

from operator_py.kube.client import ApiError, Client
from operator_py.kube.conditions import condition, find
from operator_py.kube.objects import Key, Kind, Object, dig
from operator_py.runtime.failures import Problem

MANAGER = "ansible-runtime"
ROLES_MANAGER = "ansible-roles"
_ATTEMPTS = 8


class ObjectWriter:
    """Writes to one object, and to no successor of it."""

    def __init__(self, client: Client, obj: Object) -> None:
        self._client = client
        self._kind = Kind.of(obj)
        self._key = Key.of(obj)
        self._obj = obj

    def set_finalizer(self, name: str, wanted: Callable[[Object], bool]) -> Object | None:
        """`wanted` judges the very state that is written to, so an edit cannot slip in between."""

        def write(current: Object) -> Object:
            names, present = dig(current, "metadata.finalizers", []), wanted(current)
            if (name in names) == present or (present and dig(current, "metadata.deletionTimestamp")):
                return current
            names = [*names, name] if present else [other for other in names if other != name]
            patch = {"metadata": {"finalizers": names, **_precondition(current)}}
            return self._client.patch(self._kind, self._key, patch, manager=MANAGER)

        return self._update(write)

    def set_condition(
        self, name: str, problem: Problem | None, generation: int | None, *, observed: bool
    ) -> Object | None:
        """Apply this one condition, leaving the others to their managers. `observed` adds the generation."""
        fields = {"observedGeneration": generation} if observed and generation else {}
        reason, message = (
            (problem.reason, problem.sentence) if problem else ("Applied", "The spec is applied.")
        )

        def write(current: Object) -> Object:
            new = condition(
                dig(current, "status.conditions", []), name, not problem, reason, message, generation
            )
            if new == find(current, name) and _contains(current["status"], fields):
                return current
            return self._apply(current, {"conditions": [new], **fields}, MANAGER)

        return self._update(write)

    def edit_conditions(self, edit: Callable[[list[Object]], list[Object]]) -> Object | None:
        """Rewrite the whole list, for CRDs that do not declare it as a map."""

        def write(current: Object) -> Object:
            old = dig(current, "status.conditions", [])
            if (new := edit(old)) == old:
                return current
            patch = {"metadata": _precondition(current), "status": {"conditions": new}}
            return self._client.patch(self._kind, self._key, patch, manager=MANAGER, subresource="status")

        return self._update(write)

    def publish(self, fields: Object, *, manager: str = ROLES_MANAGER) -> Object | None:
        """Make these the status fields that the manager owns. One that is no longer published is removed."""
        wanted = _without_blanks(fields)

        def write(current: Object) -> Object:
            if _contains(current.get("status") or {}, wanted) and not _owns_more(
                _owned(current, manager), wanted
            ):
                return current
            return self._apply(current, wanted, manager)

        return self._update(write)

    def _apply(self, current: Object, status: Object, manager: str) -> Object:
        metadata = {"namespace": self._key.namespace, "name": self._key.name, **_precondition(current)}
        body: Object = {"apiVersion": self._kind.api_version, "kind": self._kind.kind, "metadata": metadata}
        return self._client.apply(
            body | {"status": status} if status else body, manager=manager, subresource="status"
        )

    def _update(self, write: Callable[[Object], Object]) -> Object | None:
        """The object after the write, or None if it is gone."""
        attempts = _ATTEMPTS
        while (current := self._current()) is not None:
            try:
                return write(current)
            except ApiError as error:
                attempts -= 1
                if error.status == 404 and self._current() is not None:
                    advice = "give its CRD a status subresource, or set manageStatus: false"
                    raise ApiError(404, f"{self._kind.kind} has no status to write; {advice}") from error
                if error.status not in (404, 409) or not attempts:
                    raise
        return None

    def _current(self) -> Object | None:
        return self._client.current(self._obj)


def _precondition(current: Object) -> Object:
    return {"resourceVersion": current["metadata"]["resourceVersion"]}


def _without_blanks(fields: Object) -> Object:
    """To server-side apply, a field is absent by being left out; null and {} can fail validation."""
    cleaned = {
        name: _without_blanks(value) if isinstance(value, dict) else value for name, value in fields.items()
    }
    return {name: value for name, value in cleaned.items() if value not in (None, {})}


def _contains(actual: Any, wanted: Any) -> bool:
    if isinstance(actual, dict) and isinstance(wanted, dict):
        return all(_contains(actual.get(name), value) for name, value in wanted.items())
    if isinstance(actual, list) and isinstance(wanted, list) and all(map(_is_condition, actual)):
        return all(each in actual for each in wanted)  # the others may have other managers
    return bool(actual == wanted)


def _is_condition(item: Any) -> bool:
    return isinstance(item, dict) and {"type", "status", "lastTransitionTime"} <= item.keys()


def _owned(obj: Object, manager: str) -> Object:
    entries = (entry for entry in dig(obj, "metadata.managedFields", []) if entry.get("manager") == manager)
    owned: Object = next(filter(None, (dig(entry, "fieldsV1.f:status") for entry in entries)), {})
    return owned


def _owns_more(owned: Object, wanted: Any) -> bool:
    """Whether a managedFields tree, whose keys look like `f:name`, has a field that is not wanted."""
    if isinstance(wanted, list):
        return sum(name.startswith("k:") for name in owned) > len(wanted)
    if not isinstance(wanted, dict):
        return False
    fields = {name[2:]: inside for name, inside in owned.items() if name.startswith("f:")}
    return any(name not in wanted or _owns_more(inside, wanted[name]) for name, inside in fields.items())
