"""The data and backup volumes. They outlive the resource, so a spec must fit those that exist."""

from operator_py.api.names import Names
from operator_py.api.quantity import to_bytes
from operator_py.api.server import MAX_MEMBERS, ServerSpec
from operator_py.api.stores import BackupVolume
from operator_py.kube.objects import CLAIM, STATEFUL_SET, Object
from operator_py.plan.refusal import RefusalError
from operator_py.plan.survey import Survey

DEFAULT_SIZE = "10Gi"


def data_claims(names: Names, found: Survey) -> list[Object]:
    return [claim for ordinal in range(MAX_MEMBERS) if (claim := found.get(CLAIM, names.claim(ordinal)))]


def data_size(names: Names, spec: ServerSpec, found: Survey) -> str:
    size, storage_class = spec.storage.size or DEFAULT_SIZE, spec.storage.storage_class_name
    if not all(found.get(CLAIM, names.claim(ordinal)) for ordinal in range(spec.replicas)):
        _check_exists(storage_class, found)
    if stateful_set := found.get(STATEFUL_SET, names.server):
        template = stateful_set["spec"]["volumeClaimTemplates"][0]
        if to_bytes(size) != to_bytes(_size(template)):
            raise _cannot_change("spec.storage.size", _size(template))
        if storage_class != _class(template):
            raise _cannot_change("spec.storage.storageClassName", _class(template))
    for claim in data_claims(names, found):
        # The bound on binlogs follows from the size, so it must not be more than a volume has.
        if to_bytes(size) > to_bytes(_size(claim)):
            raise _cannot_change("spec.storage.size", _size(claim))
        if storage_class not in (None, _class(claim)):
            raise _cannot_change("spec.storage.storageClassName", _class(claim))
    return size


def backup_volume(names: Names, spec: ServerSpec, wanted: BackupVolume, found: Survey) -> Object:
    """It grows with the spec, and keeps a larger size that it was given by hand."""
    size = wanted.resources.requests.storage if wanted.resources else spec.storage.size or DEFAULT_SIZE
    storage_class = wanted.storage_class_name or spec.storage.storage_class_name
    claim = found.get(CLAIM, names.of("backup"))
    if claim is None:
        _check_exists(storage_class, found)
        return {"size": size, "storage_class": storage_class, "access_modes": wanted.access_modes}
    field, modes = "spec.backupPolicy.storage.persistentVolumeClaim", claim["spec"]["accessModes"]
    if wanted.storage_class_name not in (None, _class(claim)):
        raise _cannot_change(f"{field}.storageClassName", _class(claim))
    if "access_modes" in wanted.model_fields_set and set(wanted.access_modes) != set(modes):
        raise _cannot_change(f"{field}.accessModes", ", ".join(modes))
    return {
        "size": max(_size(claim), size, key=to_bytes),
        "storage_class": _class(claim),
        "access_modes": modes,
    }


def _size(claim: Object) -> str:
    return str(claim["spec"]["resources"]["requests"]["storage"])


def _class(claim: Object) -> str | None:
    return claim["spec"].get("storageClassName") or None


def _check_exists(storage_class: str | None, found: Survey) -> None:
    if storage_class in found.missing_storage_classes:
        raise RefusalError(
            "StorageClassNotFound",
            f"StorageClass {storage_class} does not exist; "
            "create it, or name one from `kubectl get storageclass`.",
        )


def _cannot_change(field: str, present: str | None) -> RefusalError:
    back = f"set it back to {present}" if present else "remove it"
    return RefusalError("CannotChange", f"{field} cannot be changed; {back}.")
