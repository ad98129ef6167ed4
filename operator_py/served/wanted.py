"""What a live object converts to. No I/O."""

from collections.abc import Sequence

from operator_py.api.names import GROUP, controlled_by
from operator_py.convert.backups import is_scheduled
from operator_py.convert.conversion import Converted, convert
from operator_py.convert.draft import Note
from operator_py.kube.objects import Key, Object, dig, is_deleting
from operator_py.provision.run import seniority


def server_of(resource: Object) -> Key:
    namespace = dig(resource, "spec.mariaDbRef.namespace") or Key.of(resource).namespace
    return Key(str(namespace), str(dig(resource, "spec.mariaDbRef.name", "")))


def schedule_of(server: Object, backups: Sequence[Object]) -> Object | None:
    """A server has one: its own, or else the oldest. So a newcomer changes nothing."""
    if dig(server, "spec.backup.schedule") is not None:
        return None
    own = (each for each in backups if server_of(each) == Key.of(server) and not is_deleting(each))
    return min(filter(is_scheduled, own), key=seniority, default=None)


def native(resource: Object, *related: Object | None) -> Converted:
    """`related` are what the conversion needs beside it: its server, a schedule, a ConfigMap."""
    # Without status, by which the conversion holds back what has run under the other operator.
    objects = [each | {"status": None} for each in (resource, *related) if each]
    made, notes = convert(objects)[0]
    return Converted(made and _owned(made, resource), [*notes, *_misplaced_requests(resource)])


def has_policy(native_server: Object, server: Object, schedule: Object) -> bool:
    """Fields that somebody has added to the native policy do not count."""
    spec = dig(native(server, schedule).made, "spec", {})
    policy = dig(native_server, "spec.backupPolicy", {})
    return dig(native_server, "spec.backup") == spec.get("backup") and _within(
        spec.get("backupPolicy"), policy
    )


def _within(part: object, whole: object) -> bool:
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(_within(value, whole.get(name)) for name, value in part.items())
    return part == whole


def _owned(made: Object, owner: Object) -> Object:
    """Without the owner's annotations: a request is removed once served, and its copy would return."""
    metadata = {name: value for name, value in made["metadata"].items() if name != "annotations"}
    return made | {"metadata": metadata | {"ownerReferences": controlled_by(owner)}}


def _misplaced_requests(resource: Object) -> list[Note]:
    subject, text = f"{resource['kind']} {Key.of(resource)}", f"Put it on the object of {GROUP} instead."
    return [
        Note("Dropped", subject, f"metadata.annotations.{name}", text)
        for name in dig(resource, "metadata.annotations", {})
        if name.startswith(f"{GROUP}/")
    ]
