"""Which replicas acknowledge commits, and what the record must say of them.

A commit waits for one acknowledgement, so any one acknowledger may be the only replica that has it, and a
failover must hear from them all. Two is therefore the best number: writes survive the loss of either, and a
failover waits for no more members than it must.
"""

from operator_py.api.record import Record, Tally, Term
from operator_py.topology.contents import drift
from operator_py.topology.snapshot import Member, Snapshot

ACKNOWLEDGERS = 2


def has_diverged(replica: Member, primary: Member) -> bool:
    return not primary.received.contains(replica.executed)


def why_copy(cluster: Snapshot, replica: Member, primary: Member) -> str:
    """Why replication alone will not do for a member, if it will not. Completes a sentence about it."""
    source = replica.source
    if has_diverged(replica, primary):
        return f"has transactions that the primary lacks ({replica.executed - primary.received})"
    if source and replica.follows(primary) and source.beyond_repair:
        return f"cannot replicate: {source.error.rstrip('.')}"
    if replica.seen and replica.seen.has_skipped_own(primary.received):
        return f"has skipped transactions ({replica.seen.lacks_own(primary.received)})"
    # Binlogs lack what was written outside them. Before the accounts exist, nobody can have done that.
    if not (source or replica.executed) and primary.executed and cluster.record.accounts:
        return "has no data"
    return ""


def is_usable(cluster: Snapshot, replica: Member, primary: Member) -> bool:
    return replica.name not in cluster.record.rebuilds and not why_copy(cluster, replica, primary)


def is_only_acknowledger(cluster: Snapshot, replica: Member, primary: Member) -> bool:
    """Whether writes would stop without the replica."""
    has_help = any(each is not replica and each.is_acknowledging for each in cluster.others(primary))
    return cluster.settings.durability == "Strict" and replica.is_acknowledging and not has_help


def wanted(cluster: Snapshot, primary: Member) -> list[Member]:
    """A replica gets its vote once it has caught up, and keeps it while it answers.

    One that would otherwise skip transactions gets a vote besides, until it has them.
    """
    recorded = cluster.record.acknowledgers
    usable = [
        member
        for member in cluster.others(primary)
        if member.seen
        and not (member.seen.writable or member.is_stopping)
        and is_usable(cluster, member, primary)
    ]
    besides = [member for member in usable if member.seen and member.seen.lacks_own(primary.received)]
    fit = [
        member
        for member in usable
        if member not in besides and (member.name in recorded or member.received.contains(cluster.floor))
    ]
    # A failover could not promote the only replica that has the last commit, if that lacks other data.
    fit = [member for member in fit if not drift.lacks_data(cluster, member)] or fit
    fit.sort(key=lambda member: (cluster.is_leaving(member), member.name not in recorded))
    return fit[:ACKNOWLEDGERS] + besides


def due(cluster: Snapshot, primary: Member) -> dict[str, str | None]:
    """Those that are to acknowledge, and those that may still be doing so."""
    recorded, chosen = cluster.record.acknowledgers, wanted(cluster, primary)
    followers = primary.seen.followers if primary.seen else frozenset()
    # With no acknowledger left the primary's history ends in commits that nobody has: no basis for a floor.
    may_forget = cluster.record.alone or any(
        m.is_acknowledging and m.is_connected_to(primary) for m in chosen
    )
    entries: dict[str, str | None] = {}
    for member in cluster.others(primary):
        if member.seen and (member in chosen or member.is_acknowledging):
            entries[member.name] = member.seen.relay_log
        elif member.name in recorded:
            has_ceased = member.seen or (member.gone and member.name not in followers)
            if not (has_ceased and may_forget):
                entries[member.name] = recorded[member.name]
    return entries


def term_of(member: Member) -> Term:
    assert member.seen, "only a member that answers is appointed"
    return Term(member=member.name, volume=member.seen.volume, boot=member.seen.boot, version=member.version)


def with_primary(cluster: Snapshot, member: Member) -> Record:
    return appointing(cluster, member).but(acknowledgers=due(cluster, member), floor=str(member.executed))


def appointing(cluster: Snapshot, member: Member) -> Record:
    """The record that appoints a member. Saving it is the moment at which a promotion takes effect."""
    old, promotion, tallies = cluster.primary, cluster.record.promotion, dict(cluster.record.tallies)
    if promotion and old and old.name != member.name:
        tallies[promotion.cause] = tallies.get(promotion.cause, Tally()).after(promotion.started, cluster.now)
    return cluster.record.but(
        tallies=tallies,
        primary=term_of(member),
        members=max(cluster.record.members, member.ordinal + 1),
        promotion=None,
        rebuilds={name: rebuild for name, rebuild in cluster.record.rebuilds.items() if name != member.name},
        drift=drift.after_promotion(cluster, member),
        converts_tables=cluster.record.converts_tables or not (old or member.executed),
        deposed=old.name if old and old.name != member.name else None,
        last_promotion=cluster.now,
    )
