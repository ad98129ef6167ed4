"""Writes a server's status when it has changed, and tells of a change of health in an event."""

import math
import time

from operator_py.kube.client import Client
from operator_py.kube.conditions import find
from operator_py.kube.events import Recorder
from operator_py.kube.objects import Key, Object, dig
from operator_py.topology.report import without_progress
from operator_py.topology.state import MANAGER

PROGRESS_SECONDS = 10.0

_OPTIONAL = ("recoveryWindow", "presentedCertificate", "configuration", "lastRestart", "migration")
_WARNED_OF = ("VolumeFilling", "RolloutHalted", "TablesNotConverted", "EventsHeld", "SchedulerOff")


class Publisher:
    def __init__(self, client: Client, recorder: Recorder) -> None:
        self._client = client
        self._recorder = recorder
        self._written: Object = {}
        self._written_at = -math.inf

    def latest(self, resource: Object) -> Object:
        """The resource with what we last wrote, which the cache may not show yet."""
        if not self._written:
            return resource
        ours = {condition["type"] for condition in self._written["conditions"]}
        others = [c for c in dig(resource, "status.conditions", []) if c["type"] not in ours]
        status = dig(resource, "status", {}) | dict.fromkeys(_OPTIONAL) | self._written
        return resource | {"status": status | {"conditions": self._written["conditions"] + others}}

    def publish(self, resource: Object, status: Object) -> None:
        now = time.monotonic()
        is_due = now >= self._written_at + PROGRESS_SECONDS
        if without_progress(status) == without_progress(self._written) and (
            not is_due or _shows(dig(resource, "status", {}), status)
        ):
            return
        key = Key.of(resource)
        head = {field: resource[field] for field in ("apiVersion", "kind")}
        metadata = {"namespace": key.namespace, "name": key.name, "uid": resource["metadata"]["uid"]}
        before = self.latest(resource)
        self._client.apply(
            head | {"metadata": metadata, "status": status}, manager=MANAGER, subresource="status"
        )
        self._written, self._written_at = status, now
        self._announce(before, status)

    def _announce(self, before: Object, status: Object) -> None:
        for now in status["conditions"]:
            if now["reason"] in _WARNED_OF and now["reason"] != dig(find(before, now["type"]), "reason"):
                self._recorder.warning(before, now["reason"], now["message"])
        phase, healthy = status["phase"], find({"status": status}, "Healthy") or {}
        if phase == dig(before, "status.phase"):
            return
        if phase in ("Running", "Following"):
            self._recorder.normal(before, "Healthy", healthy["message"])
        elif phase in ("Degraded", "Unavailable"):
            self._recorder.warning(before, phase, healthy["message"])


def _shows(live: Object, status: Object) -> bool:
    fields = all(live.get(key) == value for key, value in status.items() if key != "conditions")
    return fields and all(condition in live.get("conditions", []) for condition in status["conditions"])
