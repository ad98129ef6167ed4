"""Names for Kubernetes objects and their kinds. Objects themselves stay plain JSON dictionaries."""

from base64 import b64decode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

Object = dict[str, Any]


@dataclass(frozen=True)
class Kind:
    """A group, version and kind. The core group is the empty string."""

    group: str
    version: str
    kind: str

    @classmethod
    def of(cls, obj: Mapping[str, Any]) -> "Kind":
        group, _, version = obj["apiVersion"].rpartition("/")
        return cls(group, version, obj["kind"])

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    def __str__(self) -> str:
        return f"{self.kind} ({self.api_version})"


POD = Kind("", "v1", "Pod")
SECRET = Kind("", "v1", "Secret")
CONFIG_MAP = Kind("", "v1", "ConfigMap")
SERVICE = Kind("", "v1", "Service")
STATEFUL_SET = Kind("apps", "v1", "StatefulSet")
DEPLOYMENT = Kind("apps", "v1", "Deployment")
JOB = Kind("batch", "v1", "Job")
NETWORK_POLICY = Kind("networking.k8s.io", "v1", "NetworkPolicy")
BUDGET = Kind("policy", "v1", "PodDisruptionBudget")
SERVICE_MONITOR = Kind("monitoring.coreos.com", "v1", "ServiceMonitor")
LIMIT_RANGE = Kind("", "v1", "LimitRange")
LEASE = Kind("coordination.k8s.io", "v1", "Lease")
EVENT = Kind("", "v1", "Event")
CLAIM = Kind("", "v1", "PersistentVolumeClaim")


class Key(NamedTuple):
    """Where an object lives. A cluster-scoped object has the empty namespace."""

    namespace: str
    name: str

    @classmethod
    def of(cls, obj: Mapping[str, Any]) -> "Key":
        metadata = obj["metadata"]
        return cls(metadata.get("namespace", ""), metadata["name"])

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name


def dig(obj: Mapping[str, Any] | None, path: str, default: Any = None) -> Any:
    """The value at a dotted path, or the default where a step is missing or null."""
    value: Any = obj
    for step in path.split("."):
        if not isinstance(value, Mapping):
            return default
        value = value.get(step)
    return default if value is None else value


def is_deleting(obj: Object) -> bool:
    return bool(dig(obj, "metadata.deletionTimestamp"))


def names_a_volume(pvc: Object | None) -> bool:
    """Whether a PVC is bound, or says where its data is to come from."""
    return any(dig(pvc, f"spec.{field}") for field in ("volumeName", "dataSource", "dataSourceRef"))


def entries_of(secret: Object | None) -> dict[str, str]:
    """A Secret's values as text. What is not UTF-8 is replaced."""
    return {key: b64decode(value).decode(errors="replace") for key, value in dig(secret, "data", {}).items()}


def container_status(pod: Object | None, name: str) -> Object:
    """Empty until the kubelet has reported on it."""
    statuses: list[Object] = dig(pod, "status.containerStatuses", [])
    return next((status for status in statuses if status["name"] == name), {})
