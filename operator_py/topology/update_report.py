"""What status says of changes that are on their way to the members. Pure."""

from operator_py.api.status import ConfigurationStatus
from operator_py.kube.conditions import find
from operator_py.kube.objects import Object, dig
from operator_py.topology import rollout, tuning
from operator_py.topology.snapshot import Snapshot

_AWAKE = " The server hibernates only after that; unset spec.hibernate if the pods need another edit."
_UNDER_WAY = ("NotReconciled", "Pending", "RolloutWaiting", "RollingOut", "RolloutHalted")
"""What status may have said last when a rollout's new pod fails: that can happen between two passes."""


def verdict(resource: Object, cluster: Snapshot) -> tuple[bool, str, str]:
    if dig(resource, "spec.suspend"):
        return False, "Suspended", "No change reaches the members while spec.suspend is set."
    if dig(find(resource, "Reconciled"), "status") == "False":
        return False, "NotReconciled", "The present spec was not applied; Reconciled says why."
    if cluster.template is None:
        return False, "Pending", "The StatefulSet has not taken in its template yet."
    if behind := rollout.outdated(cluster):
        hold = _hold(cluster)
        message = f"{', '.join(member.name for member in behind)} must yet take the present spec"
        message += (f": {hold.cause}." if hold else ".") + (_AWAKE if cluster.settings.hibernates else "")
        return False, hold.reason if hold else "RollingOut", message
    if cluster.settings.held_back:
        return False, "HeldBack", cluster.settings.held_back
    if unproven := _unproven(resource, cluster):
        return False, *unproven
    if pending := dig(resource, "status.pendingUpdate"):
        return False, "UpdatePending", pending
    return True, "Current", "Every member runs with the present spec."


def awaiting_approval(cluster: Snapshot) -> str | None:
    hold = _hold(cluster)
    return cluster.template.name if cluster.template and hold and hold.reason == "AwaitingApproval" else None


def last_restart(resource: Object, cluster: Snapshot) -> str | None:
    is_done = cluster.template and not rollout.outdated(cluster) and all(m.seen for m in cluster.members)
    return (cluster.settings.restart_token if is_done else dig(resource, "status.lastRestart")) or None


def configuration(resource: Object, cluster: Snapshot) -> ConfigurationStatus | None:
    """Pods that are replaced take their notes with them, so the last report stands until another change."""
    shown, template = dig(resource, "status.configuration"), cluster.template
    before = ConfigurationStatus.model_validate(shown) if shown else None
    if template is None:
        return before
    target, pods = tuning.target_of(template), [member.pod for member in cluster.members if member.pod]
    live = {name for pod in pods if pod.tuned.target == target for name in pod.tuned.live}
    restart = {
        name
        for pod in pods
        if pod.my_cnf != template.my_cnf and (pod.tuned.target == target or pod.revision != template.revision)
        for name in tuning.differences(pod, template)
    }
    if before and before.checksum == target:
        live, restart = live | set(before.live), restart | set(before.restart)
    if not (live or restart):
        return None
    return ConfigurationStatus(checksum=target, live=sorted(live - restart), restart=sorted(restart))


def _hold(cluster: Snapshot) -> rollout.Hold | None:
    if cluster.serving is None:
        waiting = rollout.Hold("RolloutWaiting", "there is no working primary")
        return rollout.hold_of_stuck_primary(cluster) or waiting
    move = None if cluster.record.promotion else rollout.next_move(cluster, cluster.serving)
    return move if isinstance(move, rollout.Hold) else None


def _unproven(resource: Object, cluster: Snapshot) -> tuple[str, str] | None:
    """The last member of a rollout has a new pod well before it runs."""
    was_rolling = dig(find(resource, "UpToDate"), "reason") in _UNDER_WAY
    for member in cluster.members:
        pod = member.pod
        if member.seen or cluster.settings.hibernates or cluster.is_leaving(member):
            continue
        if pod and pod.trouble and was_rolling:
            return "RolloutHalted", f"{member.name} {pod.trouble.rstrip('.')}."
        if pod is None or not (pod.ready or pod.has_crashed):
            return "RollingOut", f"{member.name} has not started with the present spec yet."
    return None
