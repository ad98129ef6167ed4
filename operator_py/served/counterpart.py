"""Writes the one object that a served object owns, and never one that it does not."""

from operator_py.api.names import FINISHED_LABEL, OPERATOR
from operator_py.kube.client import ApiError
from operator_py.kube.objects import SECRET, Key, Kind, Object, dig, is_deleting
from operator_py.plan.refusal import RefusalError
from operator_py.provision.run import Run
from operator_py.runtime.status import ObjectWriter

_MANAGER = "dba-served"
_NO_SUCH_VERSION = "1"
"""An apply ignores its resourceVersion when it creates, so with this one it can only create."""


def is_owned(obj: Object | None, owner: Object) -> bool:
    uid = owner["metadata"]["uid"]
    return any(each["uid"] == uid for each in dig(obj, "metadata.ownerReferences", []))


def write(run: Run, wanted: Object, found: Object | None, *, once: bool = False) -> Object:
    """The object as it then is. With `once`, status records its creation first, so no crash can hide that."""
    name = f"{wanted['kind']} {Key.of(wanted).name} of {wanted['apiVersion']}"
    if found and is_deleting(found):
        raise RefusalError("WaitingForCleanup", f"Waiting for the {name} to go.")
    if found and not is_owned(found, run.resource):
        raise RefusalError("NameTaken", f"The {name} exists and is not this object's; choose another name.")
    if found and _has(found, wanted):
        return found
    only_if = {"uid": found["metadata"]["uid"]} if found else {"resourceVersion": _NO_SUCH_VERSION}
    body = wanted | {"metadata": wanted["metadata"] | only_if}
    try:
        if once and not found:
            run.client.apply(body, manager=_MANAGER, dry_run=True)  # a refusal must not use up its one run
            if not ObjectWriter(run.client, run.resource).publish({"handedOver": True}, manager=OPERATOR):
                raise RefusalError("Deleted", "It is deleted.")
        return run.client.apply(body, manager=_MANAGER)
    except ApiError as error:
        if _is_verdict(error):
            message = f"Kubernetes refuses the {name}: {error.message.rstrip('.')}."
            raise RefusalError("Refused", message) from None
        raise


def retain(run: Run, found: Object) -> None:
    patch = {"metadata": {"uid": found["metadata"]["uid"]}, "spec": {"cleanupPolicy": "Retain"}}
    run.client.patch(Kind.of(found), Key.of(found), patch, manager=_MANAGER)


def _has(found: Object, wanted: Object) -> bool:
    """Where somebody has added a field this says no, and the apply then changes nothing."""
    labels = dict(dig(found, "metadata.labels", {}))
    labels.pop(FINISHED_LABEL, None)
    parts = ("data", "metadata.annotations") if Kind.of(wanted) == SECRET else ("spec",)
    is_same = all(dig(found, part) == dig(wanted, part) for part in parts)
    return is_same and labels == dig(wanted, "metadata.labels", {})


def _is_verdict(error: ApiError) -> bool:
    """On the object, and not on the moment. A value of the wrong type comes as a 500."""
    return error.status in (400, 403, 413, 422) or "failed to create typed patch object" in error.message
