"""Moves a working primary: check the target, close the primary, wait for the target, appoint it.

Until the appointment nothing has changed but read-only, so rolling back is forgetting the promotion.
"""

from collections.abc import Callable

from operator_py.api.names import SWITCHOVER_ANNOTATION
from operator_py.api.record import Promotion, Record
from operator_py.api.versions import numbers_of
from operator_py.topology import roster
from operator_py.topology.contents import drift
from operator_py.topology.placement import fault_of_replica, fault_of_replication
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Close, Decision, Dismiss, News, Save, do

DEADLINE = 30.0
MAX_TARGET_LAG = 10
_PAUSE_AFTER_ROLLBACK = 60.0


def begin_if_due(cluster: Snapshot, primary: Member) -> Decision | None:
    if cluster.switchover_to is not None:
        return _on_request(cluster, primary, cluster.switchover_to)
    if not (primary.is_stopping or cluster.is_leaving(primary)):
        return None
    why = "its pod is stopping" if primary.is_stopping else "the server is shrinking"
    return do(save) if (save := hand_over(cluster, primary, why)) else None


def hand_over(cluster: Snapshot, primary: Member, why: str) -> Save | None:
    """To the best replica, if there is one. Of the earliest version, which every other can follow."""
    has_just_rolled_back = (
        cluster.record.deposed == primary.name
        and cluster.now < cluster.record.last_promotion + _PAUSE_AFTER_ROLLBACK
    )
    targets = [member for member in cluster.others(primary) if not _objection(cluster, primary, member)]
    if has_just_rolled_back or not targets:
        return None
    best = min(targets, key=lambda m: (numbers_of(m.version), _lag(m), not m.is_acknowledging))
    return _begin(cluster, primary, best, why)


def _take_over(cluster: Snapshot, primary: Member, target: Member) -> Record | None:
    return roster.with_primary(cluster, target) if target.executed == primary.received else None


def carry_on(
    cluster: Snapshot,
    primary: Member,
    promotion: Promotion,
    *,
    take_over: Callable[[Snapshot, Member, Member], Record | None] = _take_over,
) -> Decision:
    """`take_over` gives the record that appoints the target, once that is level with the closed primary."""
    record, target = cluster.record, cluster.member(promotion.target)
    waiting = f"Switching over from {primary.name} to {promotion.target}."
    # Only now that it is recorded, and so exactly once.
    dismiss = Dismiss(SWITCHOVER_ANNOTATION) if cluster.switchover_to == promotion.target else None
    if target is None or target.seen is None or target.is_stopping:
        return _roll_back(cluster, primary, dismiss, f"{promotion.target} has stopped answering")
    is_closed = promotion.closed and primary.seen and not primary.seen.writable
    if is_closed and not dismiss and (appointed := take_over(cluster, primary, target)):
        news = News("SwitchoverCompleted", f"{target.name} replaces {primary.name} as the primary.")
        return do(Save(appointed, news), waiting=waiting)
    if cluster.now > promotion.started + DEADLINE:
        late = f"{target.name} did not catch up" if is_closed else f"{primary.name} did not become read-only"
        return _roll_back(cluster, primary, dismiss, f"{late} within {DEADLINE:.0f} seconds")
    close = Close(primary.name, then=Save(record.but(promotion=promotion.but(closed=True))))
    return do(dismiss, None if is_closed else close, waiting=waiting)


def _on_request(cluster: Snapshot, primary: Member, name: str) -> Decision:
    target = cluster.member(name)
    if target is primary:
        return do(
            Dismiss(SWITCHOVER_ANNOTATION, News("SwitchoverNeedless", f"{name} is the primary already."))
        )
    objection = _objection(cluster, primary, target) if target else "is not a member of this server"
    if target is None or objection:
        news = News("SwitchoverRefused", f"{name} cannot take over: it {objection}.", warning=True)
        return do(Dismiss(SWITCHOVER_ANNOTATION, news))
    return do(_begin(cluster, primary, target, "it was asked for"))


def _begin(cluster: Snapshot, primary: Member, target: Member, why: str) -> Save:
    promotion = Promotion(cause="Switchover", started=cluster.now, target=target.name)
    news = News("SwitchoverStarted", f"{primary.name} hands over to {target.name}, because {why}.")
    return Save(cluster.record.but(promotion=promotion), news)


def _roll_back(cluster: Snapshot, primary: Member, dismiss: Dismiss | None, why: str) -> Decision:
    if dismiss:
        return do(dismiss)
    record = cluster.record.but(promotion=None, deposed=primary.name, last_promotion=cluster.now)
    return do(
        Save(record, News("SwitchoverRolledBack", f"{primary.name} stays the primary: {why}.", warning=True))
    )


def _objection(cluster: Snapshot, primary: Member, target: Member) -> str:
    if cluster.is_leaving(target):
        return "is being removed"
    if primary.seen and primary.seen.starts_writable:
        return "has not joined yet"
    if _lag(target) > MAX_TARGET_LAG:
        return f"is {_lag(target)} seconds behind"
    # Only its owner can tell that a replica with other data has the right data.
    is_chosen = cluster.switchover_to == target.name and not drift.lacks_data(cluster, target)
    return (fault_of_replication if is_chosen else fault_of_replica)(cluster, target, primary)


def _lag(member: Member) -> int:
    return (member.source and member.source.lag_seconds) or 0
