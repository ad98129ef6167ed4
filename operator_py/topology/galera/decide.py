"""A snapshot of a Galera server in, the next steps out."""

from operator_py.api.record import Cluster
from operator_py.topology import failover, hibernation, rollout, routing, switchover
from operator_py.topology.contents import decide as contents
from operator_py.topology.galera import founding, membership, quorum, writer
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Decision, Step, do


def decide(cluster: Snapshot) -> Decision:
    decision = hibernation.step(cluster, can_fail_over=_can_fail_over) or _for_cluster(cluster)
    return do(
        *decision.steps,
        *writer.close_others(cluster),
        *routing.steps(cluster),
        *rollout.replace_stuck(cluster),
        waiting=decision.waiting,
    )


def _for_cluster(cluster: Snapshot) -> Decision:
    primary, recorded = cluster.primary, cluster.record.galera
    if not (primary and recorded and quorum.view(cluster)):
        return founding.found(cluster)
    if recorded.is_forking:
        return founding.finish_fork(cluster, primary, recorded)
    decision = _for_primary(cluster, primary, recorded)
    return do(*decision.steps, *membership.steps(cluster, recorded), waiting=decision.waiting)


def _for_primary(cluster: Snapshot, primary: Member, recorded: Cluster) -> Decision:
    """The order is the priority."""
    promotion = cluster.record.promotion
    if writer.is_lost(cluster, primary):
        decision = writer.replace(cluster, primary)
        return (
            decision
            if decision.steps
            else do(membership.next_save(cluster, recorded), waiting=decision.waiting)
        )
    if cluster.serving is None:
        return do(waiting=f"The primary {primary.name} does not answer the operator, but may be serving.")
    if not quorum.has_data(cluster, primary):
        return do(waiting=f"The primary {primary.name} is not in step with the cluster.")
    if promotion and promotion.cause == "Failover":
        return failover.call_off(cluster, primary)
    if promotion:
        return switchover.carry_on(cluster, primary, promotion, take_over=writer.take_over)
    if answer := (
        failover.refuse_override(cluster, primary)
        or switchover.begin_if_due(cluster, primary)
        or contents.step(cluster, primary)
    ):
        return answer
    step = (
        membership.next_save(cluster, recorded) or writer.keep(cluster, primary) or _update(cluster, primary)
    )
    is_deserted = writer.must_wait(cluster, primary)
    return do(step, waiting=f"{primary.name} waits for another member to join it." if is_deserted else "")


def _update(cluster: Snapshot, primary: Member) -> Step | None:
    move = rollout.next_move(cluster, primary)
    return None if isinstance(move, rollout.Hold) else move


def _can_fail_over(cluster: Snapshot, primary: Member) -> bool:
    return cluster.settings.auto_failover and bool(quorum.view(cluster)) and writer.is_lost(cluster, primary)
