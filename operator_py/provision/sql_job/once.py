"""Keeps a script without a schedule to at most one run. No I/O.

A Job cannot promise that: Kubernetes may start a second pod, and anybody may make the Job again. So a pod
does nothing until an annotation names its own uid, and the operator names one pod for each attempt. It
records that choice in status and in a ConfigMap before it makes it known, and believes whichever record, or
annotated pod, has got furthest.
"""

from operator_py.api.names import START_ANNOTATION, WORK_CONTAINER
from operator_py.api.tasks import Outcome
from operator_py.api.tls import fingerprint
from operator_py.kube.conditions import timestamp
from operator_py.kube.objects import Key, Object, container_status, dig, is_deleting
from operator_py.plan.runs import following
from operator_py.provision.sql_job.found import Found, job_of, stem

_FIELDS = (
    *("phase", "message", "job", "attempt", "retryToken", "podUid"),
    *("startTime", "completionTime", "lastSuccessfulTime"),
)
_NOBODY = "none"


def job_name(resource: Object) -> str:
    """A Job cannot be edited, so each spec has its own."""
    return f"{stem(resource)}-{resource['metadata']['generation']}"


def is_due(record: Object) -> bool:
    return not (record.get("podUid") or record.get("completionTime"))


def advance(resource: Object, found: Found) -> Object:
    """The record, brought up to date with all that has happened. It starts nothing."""
    record, token = _recall(resource, found), dig(resource, "spec.retryToken")
    if is_due(record):
        record = {"attempt": record["attempt"], "retryToken": token}
        job = found.job(job_name(resource))
        ending = job and following.ending(job, next(reversed(found.pods_of(job_name(resource))), None))
        if ending:
            record = _ended(record | {"job": job_name(resource)}, *ending)
    elif not record.get("completionTime"):
        record = _follow(record, found)
    if record.get("phase") == "Failed" and token not in (None, record.get("retryToken")):
        return {"attempt": record["attempt"] + 1, "retryToken": token}
    return record


def choose(resource: Object, record: Object, found: Found) -> Object:
    """For a record that is due, once the script may start."""
    name = job_name(resource)
    for pod in found.pods_of(name):
        if not (_named_in(pod) or is_deleting(pod) or dig(pod, "status.phase") == "Failed"):
            return _started(record, pod) | {"message": following.trouble(pod) or "It has started."}
    message = following.trouble(None) if found.job(name) else "Its pod is starting."
    return record | {"phase": "Pending", "job": name, "message": message}


def verdicts(resource: Object, record: Object, found: Found, script: bytes) -> dict[str, str]:
    """The annotations to set, by pod. One that names another pod sends this one home."""
    answers = {}
    for pod in found.pods:
        is_candidate = is_due(record) and job_of(pod) == job_name(resource)
        if _named_in(pod) or is_candidate:
            continue
        if pod["metadata"]["uid"] != record.get("podUid") or record.get("completionTime"):
            answers[Key.of(pod).name] = _NOBODY
        elif script:
            answers[Key.of(pod).name] = f"{record['podUid']} {fingerprint(script)}"
    return answers


def _recall(resource: Object, found: Found) -> Object:
    def progress(record: Object) -> tuple[int, bool, bool]:
        return record.get("attempt", 0), "completionTime" in record, "podUid" in record

    furthest = max(resource.get("status") or {}, found.record, key=progress)
    record: Object = {"attempt": 1} | {name: furthest[name] for name in _FIELDS if name in furthest}
    chosen = [pod for pod in found.pods if _named_in(pod) == pod["metadata"]["uid"]]
    if len(chosen) > record["attempt"] - is_due(record):
        return _started({"attempt": len(chosen), "retryToken": dig(resource, "spec.retryToken")}, chosen[-1])
    return record


def _follow(record: Object, found: Found) -> Object:
    job = found.job(record["job"])
    pod = next((each for each in found.pods if each["metadata"]["uid"] == record["podUid"]), None)
    # The container's word comes first: a sidecar may keep its Job from ever ending.
    if outcome := following.reported(pod):
        return _ended(record, outcome, timestamp())
    if ending := job and following.ending(job, pod):
        return _ended(record, *ending, is_in_doubt=ending[0].failed)
    has_died = (
        dig(container_status(pod, WORK_CONTAINER), "state.terminated") or dig(pod, "status.phase") == "Failed"
    )
    is_abandoned = job is None or dig(job, "spec.suspend") or found.pods_of(record["job"])
    if has_died or (pod is None and is_abandoned):
        return _ended(
            record, Outcome(message=following.fate(pod), failed=True), timestamp(), is_in_doubt=True
        )
    return record | {"phase": "Running", "message": (pod and following.trouble(pod)) or "It has started."}


def _started(record: Object, pod: Object) -> Object:
    identity = {"job": job_of(pod), "podUid": pod["metadata"]["uid"]}
    return record | identity | {"phase": "Running", "startTime": pod["metadata"]["creationTimestamp"]}


def _ended(record: Object, outcome: Outcome, time: str, *, is_in_doubt: bool = False) -> Object:
    if not outcome.failed:
        return record | {
            "phase": "Complete",
            "message": outcome.message,
            "completionTime": time,
            "lastSuccessfulTime": time,
        }
    doubt = " The script may have run, in whole or in part." if is_in_doubt else ""
    message = f"{outcome.message}{doubt} To run it again from its first line, set a new spec.retryToken."
    return record | {"phase": "Failed", "message": message, "completionTime": time}


def _named_in(pod: Object) -> str:
    return str(dig(pod, "metadata.annotations", {}).get(START_ANNOTATION, "")).partition(" ")[0]
