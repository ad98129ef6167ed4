"""Reads what the topology loop needs from a server's pods."""

from datetime import datetime

from operator_py.api.names import (
    CONTAINER,
    READS_LABEL,
    REBUILD_ANNOTATION,
    REFUSAL_ANNOTATION,
    ROLE_LABEL,
    WORK_CONTAINER,
    Names,
)
from operator_py.kube.conditions import find
from operator_py.kube.objects import Object, container_status, dig
from operator_py.topology.snapshot import Offer, Pod

_ORDINARY_WAITS = ("ContainerCreating", "PodInitializing", "CrashLoopBackOff")
_LONGEST_ERROR = 400


def read_pod(pod: Object) -> Pod:
    labels = dig(pod, "metadata.labels", {})
    return Pod(
        uid=pod["metadata"]["uid"],
        address=dig(pod, "status.podIP"),
        ready=dig(find(pod, "Ready"), "status") == "True",
        terminating="deletionTimestamp" in pod["metadata"],
        revision=labels.get("controller-revision-hash", ""),
        role=labels.get(ROLE_LABEL),
        serves_reads=labels.get(READS_LABEL) == "true",
        rebuild_request=dig(pod, "metadata.annotations", {}).get(REBUILD_ANNOTATION, ""),
        trouble=_trouble(pod, CONTAINER),
        last_words=_first_error(dig(container_status(pod, CONTAINER), "lastState.terminated.message", "")),
    )


def is_running(pod: Object) -> bool:
    return dig(pod, "status.phase") == "Running" and "deletionTimestamp" not in pod["metadata"]


def read_offer(names: Names, restores: list[Object]) -> Offer | None:
    for pod in sorted(filter(is_running, restores), key=lambda each: each["metadata"]["creationTimestamp"]):
        ready, metadata = find(pod, "Ready") or {}, pod["metadata"]
        if ready.get("status") == "True" and REFUSAL_ANNOTATION not in metadata.get("annotations", {}):
            host = f"{dig(pod, 'spec.hostname')}.{names.host('restore')}"
            since = datetime.fromisoformat(ready["lastTransitionTime"]).timestamp()
            return Offer(metadata["name"], metadata["uid"], host, since)
    return None


def archiver_trouble(pod: Object | None) -> str:
    if pod is None:
        return "has no pod; its Deployment's events may say why"
    return _trouble(pod, WORK_CONTAINER) or ("" if is_running(pod) else "is starting")


def _trouble(pod: Object, name: str) -> str:
    scheduled = find(pod, "PodScheduled")
    if scheduled and scheduled["status"] == "False":
        return f"cannot be scheduled: {scheduled.get('message', '').rstrip('.')}"
    container = container_status(pod, name)
    waiting = dig(container, "state.waiting")
    if waiting and waiting.get("reason") not in _ORDINARY_WAITS:
        return f"cannot start: {waiting.get('message') or waiting.get('reason')}"
    ended = dig(container, "state.terminated") or (
        not container.get("ready") and dig(container, "lastState.terminated")
    )
    if not ended:
        return ""
    if ended.get("reason") == "OOMKilled":
        return "ran out of memory; raise spec.resources.limits.memory"
    return f"has stopped with status {ended['exitCode']}{_first_error(ended.get('message', ''))}"


def _first_error(log: str) -> str:
    """The later ones are its consequences."""
    errors = [line.partition("[ERROR]")[2].strip() for line in log.splitlines() if "[ERROR]" in line]
    return f": {errors[0][:_LONGEST_ERROR].rstrip('.')}" if errors else ""
