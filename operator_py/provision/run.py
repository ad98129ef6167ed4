"""One run for one object."""

from dataclasses import dataclass

from operator_py.api.names import OPERATOR
from operator_py.kube.client import Client
from operator_py.kube.conditions import find
from operator_py.kube.objects import Key, Kind, Object, dig, is_deleting
from operator_py.plan.platform import Platform
from operator_py.plan.refusal import RefusalError
from operator_py.runtime.status import ObjectWriter


@dataclass(frozen=True)
class Run:
    client: Client
    resource: Object
    platform: Platform

    @property
    def key(self) -> Key:
        return Key.of(self.resource)

    @property
    def status(self) -> Object:
        """As it was when the run began."""
        return dict(self.resource.get("status") or {})

    def get(self, kind: Kind, name: str) -> Object | None:
        return self.client.get(kind, Key(self.key.namespace, name))

    def check_is_not_deleted(self) -> None:
        """Raise if the object was deleted during the run. The runtime guards Kubernetes, but not SQL."""
        if not is_deleting(self.resource) and self.client.is_deleted(self.resource):
            raise RefusalError("Deleted", f"{self.resource['kind']} {self.key} is deleted.")

    def note(self, fields: Object) -> None:
        """Writes status at once, so that it stands if the run then fails. It replaces the last note."""
        ObjectWriter(self.client, self.resource).publish(fields, manager=OPERATOR)


def sql_name(resource: Object) -> str:
    """Of a Database or a User."""
    return str(dig(resource, "spec.name") or resource["metadata"]["name"])


def is_ready(resource: Object) -> bool:
    """For its present spec."""
    ready = find(resource, "Ready") or {}
    wanted = ("True", resource["metadata"].get("generation"))
    return (ready.get("status"), ready.get("observedGeneration")) == wanted and not is_deleting(resource)


def seniority(resource: Object) -> tuple[str, Key]:
    return resource["metadata"]["creationTimestamp"], Key.of(resource)


def warning(reason: str, message: str) -> Object:
    """For the `event` role."""
    return {"type": "Warning", "reason": reason, "message": message}


def drift(repairs: list[str]) -> Object | None:
    return (
        warning("DriftRepaired", f"The server differed, so the operator {'; '.join(repairs)}.")
        if repairs
        else None
    )
