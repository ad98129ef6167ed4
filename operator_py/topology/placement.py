"""Whether a member is in its place. Each answer is empty, or completes a sentence about the member."""

from operator_py.api.messages import listed
from operator_py.api.versions import is_later_series
from operator_py.topology.contents import drift
from operator_py.topology.galera import quorum
from operator_py.topology.roster import is_only_acknowledger, why_copy
from operator_py.topology.snapshot import Member, Snapshot

_STALL_SECONDS = 2.0


def fault_of_pod(member: Member) -> str:
    if member.pod is None:
        return "has no pod; the StatefulSet's events may say why"
    if member.is_stopping:
        return "is stopping"
    if member.seen is None:
        return member.pod.trouble or ("is starting" if member.gone else f"does not answer ({member.trouble})")
    return "" if member.pod.ready else "is not ready yet"


def fault_of_primary(cluster: Snapshot, primary: Member) -> str:
    seen = primary.seen
    if fault := fault_of_pod(primary):
        return fault
    if seen is None or cluster.serving is None:
        return "has restarted"
    has_just_opened = not seen.writable and not seen.acknowledgers
    if seen.awaits_acknowledgement and (cluster.stalled_for > _STALL_SECONDS or has_just_opened):
        return "has no replica to acknowledge its commits"
    if cluster.follows_source and (seen.writable or not cluster.record.accounts):
        return _with_trouble("is being closed to writes", primary)
    if not (seen.writable or cluster.follows_source):
        return _with_trouble("is still read-only", primary)
    if cluster.routed_to != primary.name:
        return "is not yet behind the primary Service"
    if cluster.settings.awaits_data:
        return "lets no client in until it has the data in bootstrapFrom; see `kubectl get dbrestore`"
    if cluster.record.accounts != cluster.accounts and not cluster.follows_source:
        return _with_trouble("has not yet applied the accounts in the Secrets", primary)
    return ""


def fault_of_replica(cluster: Snapshot, replica: Member, primary: Member) -> str:
    fault = fault_of_replication(cluster, replica, primary)
    if (
        replica.name not in cluster.record.drift
        or replica.name in cluster.record.rebuilds
        or not replica.seen
    ):
        return fault
    return f"{drift.fault(cluster, replica)}{_way_out(cluster, replica, primary)}"


def fault_of_replication(cluster: Snapshot, replica: Member, primary: Member) -> str:
    """What is wrong with a replica, apart from any drift of its data."""
    source = replica.source
    if fault := fault_of_pod(replica):
        return fault
    if cluster.settings.galera:
        return quorum.fault(cluster, replica)
    if rebuild := cluster.record.rebuilds.get(replica.name):
        return f"is being rebuilt from {rebuild.donor}"
    if primary.seen and (why := why_copy(cluster, replica, primary)):
        return _with_trouble(f"{why}{_way_out(cluster, replica, primary)}", replica)
    if source and source.error:
        return f"cannot replicate: {source.error}"
    if not (source and source.applying and replica.is_connected_to(primary)):
        return _with_trouble(f"is not replicating from {primary.name}", replica)
    # A lag of zero says little until a replica has been level once.
    if not (replica.pod and replica.pod.serves_reads) and not replica.executed.contains(cluster.floor):
        return "is catching up"
    if not (replica.pod and replica.pod.serves_reads) and (
        tables := drift.uncounted(cluster, replica, primary)
    ):
        return f"may lack the rows of {listed(tables)}, which are being counted"
    if (source.lag_seconds or 0) > cluster.settings.max_lag_seconds:
        return "is further behind than replication.maxLagSeconds"
    return ""


def _way_out(cluster: Snapshot, replica: Member, primary: Member) -> str:
    """How a replica that needs a copy will get one. Continues the sentence that says why it does."""
    if uncopyable := drift.uncopyable(cluster, primary):
        return f"; a copy would lack the rows of {listed(uncopyable)}, so none is made until those are InnoDB"
    if drift.may_hold_the_only_copy(cluster, replica, primary):
        return "; it may have the only copy of that, and is kept until you run `dba rebuild` for it"
    if not why_copy(cluster, replica, primary):
        if not drift.needs_copy(cluster, replica):
            return "; when the writes that bypass the binlog have ended, run `dba rebuild` for it"
        if is_only_acknowledger(cluster, replica, primary):
            return "; it is rebuilt once another replica acknowledges commits, which may take one more member"
    return f", and waits to be rebuilt{_lack_of_donor(cluster, replica, primary)}"


def _lack_of_donor(cluster: Snapshot, replica: Member, primary: Member) -> str:
    is_first = all(other.series != replica.series for other in cluster.others(replica) if other.executed)
    if is_first and is_later_series(replica.version, primary.version):
        return (
            f"; no member can give it data of {replica.series}, so set spec.version back until it is in place"
        )
    return ""


def _with_trouble(fault: str, member: Member) -> str:
    return f"{fault} ({member.trouble})" if member.trouble else fault
