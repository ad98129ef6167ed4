"""The decision: a snapshot in, the next steps out."""

from operator_py.topology import failover, formation, rebuild, replacement, routing, switchover, upkeep
from operator_py.topology.snapshot import Snapshot
from operator_py.topology.steps import Decision, do


def decide(cluster: Snapshot) -> Decision:
    decision = _for_replication(cluster)
    has_primary = cluster.primary is not None and not failover.is_lost(cluster, cluster.primary)
    return do(
        *decision.steps,
        *routing.steps(cluster),
        *rebuild.requests(cluster, has_primary=has_primary),
        waiting=decision.waiting,
    )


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
        or upkeep.keep(cluster, primary)
    )
