"""The decision: a snapshot in, the next steps out."""

from operator_py.api.record import Record
from operator_py.topology import (
    failover,
    formation,
    hibernation,
    inspection,
    rebuild,
    replacement,
    rollout,
    routing,
    switchover,
    upkeep,
)
from operator_py.topology.contents import decide as contents
from operator_py.topology.galera import decide as galera
from operator_py.topology.migration import cut_over, following
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Decision, Resume, StartCancelGuard, Step, do

_SETTLING_SECONDS = 5.0


def may_let_go(record: Record, now: float) -> bool:
    """A server that is suspended in the middle of a promotion would be left with no writable member."""
    busy_until = record.promotion.started + switchover.DEADLINE if record.promotion else record.last_promotion
    return now > busy_until + _SETTLING_SECONDS


def decide(cluster: Snapshot) -> Decision:
    if cluster.is_hands_off:
        return do(waiting="" if cluster.serving else "There is no primary, and spec.suspend is set.")
    if inspecting := inspection.step(cluster):
        return inspecting
    if cluster.settings.galera:
        return galera.decide(cluster)
    decision = following.without_stray_feeds(cluster, hibernation.step(cluster) or _for_replication(cluster))
    has_primary = cluster.primary is not None and not failover.is_lost(cluster, cluster.primary)
    return do(
        *decision.steps,
        *routing.steps(cluster),
        *rebuild.requests(cluster, has_primary=has_primary),
        *rollout.replace_stuck(cluster),
        *_cancel_guards(cluster),
        waiting=decision.waiting,
    )


def _cancel_guards(cluster: Snapshot) -> list[Step]:
    """On replicas too, so that a promotion does not wait for one."""
    return [
        StartCancelGuard(member.name)
        for member in cluster.members
        if member.seen and member.seen.needs_cancel_guard and not member.is_stopping
    ]


def _for_replication(cluster: Snapshot) -> Decision:
    """The order is the priority."""
    primary, promotion = cluster.primary, cluster.record.promotion
    if primary is None:
        return formation.form(cluster)
    if cluster.record.replacement:
        return replacement.carry_on(cluster, primary, cluster.record.replacement)
    if failover.is_lost(cluster, primary):
        return failover.replace(cluster, primary)
    if cluster.serving is None:
        return do(waiting=f"The primary {primary.name} does not answer the operator, but may be serving.")
    if promotion and promotion.cause == "Failover":
        return failover.call_off(cluster, primary)
    if promotion:
        return switchover.carry_on(cluster, primary, promotion)
    return (
        failover.refuse_override(cluster, primary)
        or switchover.begin_if_due(cluster, primary)
        or replacement.begin_if_offered(cluster, primary)
        or cut_over.step(cluster, primary)
        or contents.step(cluster, primary)
        or _keep_and_update(cluster, primary)
    )


def _keep_and_update(cluster: Snapshot, primary: Member) -> Decision:
    """Upkeep may try one replica in vain for ever, and the update may be just what that replica needs."""
    kept, move = upkeep.keep(cluster, primary), rollout.next_move(cluster, primary)
    if move is None or isinstance(move, rollout.Hold) or any(_outranks(cluster, s) for s in kept.steps):
        return kept
    return do(move)


def _outranks(cluster: Snapshot, step: Step) -> bool:
    member = cluster.member(step.member) if isinstance(step, Resume) else None
    return not (member and member.source and member.source.error)
