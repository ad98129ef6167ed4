"""Finds a member that provably holds every acknowledged commit, or says why none can be named."""

from dataclasses import dataclass
from functools import reduce
from operator import or_

from operator_py.api.versions import numbers_of
from operator_py.topology.contents import drift
from operator_py.topology.snapshot import Member, Snapshot


@dataclass(frozen=True)
class Stalemate:
    cause: str


def elect(cluster: Snapshot, old: Member) -> Member | Stalemate:
    witnesses = _witnesses(cluster, old)
    if isinstance(witnesses, Stalemate):
        return witnesses
    needed = reduce(or_, (witness.received for witness in witnesses), cluster.floor)
    if is_back(cluster, old) and (cluster.record.alone or _have_all_answered(cluster)):
        # A floor can end in commits that were never acknowledged, and that crash recovery has since dropped.
        needed = needed if any(m.received.contains(needed) for m in cluster.members) else old.received

    candidates = [m for m in cluster.members if _can_serve(cluster, m, old) and m.received.contains(needed)]
    if candidates and all(drift.lacks_data(cluster, member) for member in candidates):
        return Stalemate(f"{candidates[0].name} {drift.fault(cluster, candidates[0])}")
    candidates = [member for member in candidates if not drift.lacks_data(cluster, member)]
    if not candidates:
        if not cluster.settings.auto_failover:
            return Stalemate("replication.autoFailover is off")
        return Stalemate(f"no member can apply all that may have been acknowledged ({needed})")
    # One that left replication may have transactions of its own, which must not outrank the others'.
    candidates = [member for member in candidates if member is old or member.follows(old)] or candidates
    return min(candidates, key=lambda member: _rank(cluster, member, old, candidates))


def is_back(cluster: Snapshot, old: Member) -> bool:
    """The recorded primary answers from its own volume, where every acknowledged commit is."""
    return bool(old.seen and cluster.record.primary and old.seen.volume == cluster.record.primary.volume)


def is_drained(member: Member) -> bool:
    return member.source is None or member.executed.contains(member.received)


def _have_all_answered(cluster: Snapshot) -> bool:
    """One that was scaled away never will."""
    size = max(cluster.record.members, cluster.settings.replicas)
    return all(member.seen for member in cluster.members if member.ordinal < size)


def _witnesses(cluster: Snapshot, old: Member) -> list[Member] | Stalemate:
    """Members that between them hold every commit acknowledged since the floor was taken."""
    if is_back(cluster, old):
        return [old]
    if cluster.record.alone:
        return Stalemate("it may have acknowledged commits that no replica has")
    recorded = cluster.record.acknowledgers
    witnesses = [member for member in cluster.others(old) if member.name in recorded]
    for member in witnesses:
        if member.seen is None:
            return Stalemate(f"{member.name}, which may alone have its last commits, does not answer")
        if member.seen.relay_log is None or member.seen.relay_log != recorded[member.name]:
            return Stalemate(f"{member.name} has lost its relay log, which may have held the last commits")
    return witnesses


def _can_serve(cluster: Snapshot, member: Member, old: Member) -> bool:
    if member.seen is None or member.is_stopping or member.name in cluster.record.rebuilds:
        return False
    if member is old and is_back(cluster, old):
        return True
    cannot_apply = member.source is not None and not member.source.applying and bool(member.source.error)
    return (
        cluster.settings.auto_failover
        and not member.seen.writable
        and (is_drained(member) or not cannot_apply)
    )


def _rank(
    cluster: Snapshot, member: Member, old: Member, rivals: list[Member]
) -> tuple[int | list[int], ...]:
    """Lowest wins. First of all, leave no rival with transactions that the winner lacks."""
    promotion = cluster.record.promotion
    return (
        sum(not member.received.contains(rival.received) for rival in rivals),
        member is not old,
        member.name in cluster.record.drift,
        cluster.is_leaving(member),
        numbers_of(member.version),  # a replica should not be older than its primary
        not is_drained(member),
        not (promotion and promotion.target == member.name),
        sum(not member.executed.contains(rival.executed) for rival in rivals),
        member.ordinal,
    )
