"""Chooses the first primary of a server that has no record: a new one, or one whose record was lost.

Without a record the members are asked in no useful order, and one of them may be committing meanwhile. So a
member is chosen only while no other can add to its history.
"""

from operator_py.api.names import FORCE_PRIMARY_ANNOTATION
from operator_py.api.record import UNKNOWN_ACCOUNTS
from operator_py.topology import roster
from operator_py.topology.failover import refuse_empty
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Close, Decision, Fence, News, Save, Step, do
from operator_py.topology.upkeep import end_waiters


def form(cluster: Snapshot) -> Decision:
    """Any volume may hold the newest data, so every one is heard first, however long that takes."""
    answering = [member for member in cluster.members if member.seen]
    forced = next((member for member in answering if member.name == cluster.force_primary), None)
    awaited = [member.name for member in cluster.members if member.has_volume and not member.seen]
    if forced:
        return refuse_empty(cluster, forced) or _choose(cluster, forced)
    if not answering or awaited:
        return do(waiting=f"Waiting for {', '.join(awaited) or 'the members'} to start.")

    fullest = [m for m in answering if all(_holds_all_of(m, other) for other in answering if other is not m)]
    candidates = [member for member in fullest if member.source is None or not _is_behind(member)]
    if not candidates:
        return _settle(answering)
    holder = cluster.record.finding and cluster.record.finding.holder  # its data may have no GTIDs
    first = min(candidates, key=lambda member: (not _is_writing(member), member.name != holder))
    if rivals := [member for member in answering if member is not first and _is_writing(member)]:
        return do(
            *(_stop(member, answering) for member in rivals),
            waiting=f"Waiting for {_names(rivals)} to stop taking writes.",
        )
    return _choose(cluster, first)


def _choose(cluster: Snapshot, first: Member) -> Decision:
    seen = first.seen
    is_going_alone = seen and (seen.starts_writable or (seen.writable and not seen.awaits_acknowledgement))
    record = roster.with_primary(cluster, first).but(
        members=len(cluster.members),
        accounts=UNKNOWN_ACCOUNTS if first.executed else "",
        alone="OnlyMember" if cluster.settings.replicas == 1 or is_going_alone else None,
    )
    return do(Save(record, News("PrimaryChosen", f"{first.name} is the primary.")))


def _is_writing(member: Member) -> bool:
    """MySQL calls itself read-only while that statement is still blocked behind a commit."""
    return member.seen is not None and (member.seen.writable or member.seen.waiters > 0)


def _is_behind(member: Member) -> bool:
    return not member.executed.contains(member.received)


def _holds_all_of(member: Member, other: Member) -> bool:
    """A working primary's replica seems to be ahead of it whenever the replica answers later."""
    return member.received.contains(other.received) or (_is_writing(member) and other.is_connected_to(member))


def _is_stuck(member: Member, answering: list[Member]) -> bool:
    has_waiters = member.seen is not None and member.seen.waiters > 0
    return has_waiters and not any(m.is_acknowledging and m.is_connected_to(member) for m in answering)


def _stop(member: Member, answering: list[Member]) -> Step:
    return end_waiters(member) if _is_stuck(member, answering) else Close(member.name)


def _settle(answering: list[Member]) -> Decision:
    """Let every relay log be applied; then the histories can be compared for good."""
    sources = [member for member in answering if _is_writing(member)]
    cut_off = [member for member in answering if not any(map(member.is_connected_to, sources))]
    behind = [member for member in cut_off if member.source and _is_behind(member)]
    if behind:
        return do(
            *(Fence(member.name) for member in behind if member.source and not member.source.applying),
            waiting=f"Waiting for {_names(behind)} to apply what was received.",
        )
    histories = "; ".join(f"{member.name} has {member.executed}" for member in answering)
    return do(
        waiting=f"No member holds all that the others do ({histories}). To keep one's data and lose the "
        f"rest, annotate the server with {FORCE_PRIMARY_ANNOTATION}=<member>."
    )


def _names(members: list[Member]) -> str:
    return ", ".join(member.name for member in members)
