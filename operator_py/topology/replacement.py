"""Replaces a server's data with a restore's: close the primary, have it copy, rebuild the rest.

The primary makes its copy beside its old data, and the replicas keep theirs until it has succeeded. So a
replacement that fails or is given up loses nothing, and the server simply opens again.
"""

from operator_py.api.record import UNKNOWN_ACCOUNTS, Rebuild, Replacement
from operator_py.topology.roster import term_of
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Close, Decision, News, Refuse, Save, do

_TURN_SECONDS = 120.0
_SILENCE_SECONDS = 300.0
_WITHDRAWAL_SECONDS = 5.0
"""A member that had just finished its copy may still be about to start on it."""


def begin_if_offered(cluster: Snapshot, primary: Member) -> Decision | None:
    offer, record = cluster.offer, cluster.record
    if offer is None or offer.uid == record.last_offer:
        return None
    unfit = [m.name for m in cluster.members if not m.seen or m.is_stopping or m.name in record.rebuilds]
    unfit = unfit or [m.name for m in cluster.members if m.version != primary.version]
    if unfit:
        refusal = (
            "A physical restore needs every member, all of one version, "
            f"and {', '.join(unfit)} is not in its place."
        )
        return do(Refuse(offer.pod, refusal)) if cluster.now > offer.since + _TURN_SECONDS else None
    replicas = {
        member.name: Rebuild(volume=member.seen.volume, boot=member.seen.boot, donor=primary.name, keep=False)
        for member in cluster.others(primary)
        if member.seen
    }
    replacement = Replacement(offer=offer.uid, donor=offer.host, replicas=replicas)
    news = News("RestoreStarted", f"{primary.name} stops taking writes, to copy the data of {offer.pod}.")
    return do(Save(record.but(replacement=replacement, last_offer=offer.uid), news))


def carry_on(cluster: Snapshot, primary: Member, replacement: Replacement) -> Decision:
    record, term, seen = cluster.record, cluster.record.primary, primary.seen
    waiting = f"{primary.name} is copying the data of a restore."
    if seen and term and seen.volume != term.volume and seen.executed:
        return do(_appoint(cluster, primary, replacement), waiting=waiting)
    if replacement.failure:
        return _give_up(cluster, primary, replacement)
    if failure := _failure(cluster, primary, replacement):
        return do(
            Save(record.but(replacement=replacement.but(failure=failure, failed=cluster.now))),
            waiting=waiting,
        )
    if seen and not replacement.closed:
        return do(
            Close(primary.name, then=Save(record.but(replacement=replacement.but(closed=True)))),
            waiting=waiting,
        )
    return do(waiting=waiting)


def _is_lost(primary: Member, replacement: Replacement) -> bool:
    """Without a replica to take over, all we can do is wait and see which data it comes back with."""
    return primary.silent_for > _SILENCE_SECONDS and bool(replacement.replicas)


def _failure(cluster: Snapshot, primary: Member, replacement: Replacement) -> str:
    if primary.seen is None:  # as it is while it starts on the copy
        return f"{primary.name} stopped answering" if _is_lost(primary, replacement) else ""
    if cluster.serving is None:  # a copy that fails ends the container
        return f"{primary.name} could not take the data"
    if cluster.offer is None or cluster.offer.uid != replacement.offer:
        return "The restore's pod has gone"
    return ""


def _give_up(cluster: Snapshot, primary: Member, replacement: Replacement) -> Decision:
    is_asked = primary.pod is not None and bool(primary.pod.rebuild_request)
    may_yet_succeed = (is_asked or primary.is_stopping or not primary.seen) and not _is_lost(
        primary, replacement
    )
    if may_yet_succeed or cluster.now < replacement.failed + _WITHDRAWAL_SECONDS:
        return do(waiting=f"{replacement.failure}, so the restore is being called off.")
    # Only by now has Kubernetes noted how the container ended.
    cause = primary.pod.last_words if primary.pod and cluster.serving is None else ""
    message = f"{replacement.failure}{cause}. The server keeps the data that it had."
    if cluster.offer and cluster.offer.uid == replacement.offer:
        return do(Refuse(cluster.offer.pod, message), waiting=message)
    news = News("RestoreCalledOff", message, warning=True)
    return do(Save(cluster.record.but(replacement=None, last_offer=""), news), waiting=message)


def _appoint(cluster: Snapshot, primary: Member, replacement: Replacement) -> Save:
    """A new history begins, so nothing that the record knew of the old one holds."""
    record = cluster.record.but(
        primary=term_of(primary),
        replacement=None,
        acknowledgers={},
        floor=str(primary.executed),
        rebuilds=replacement.replicas,
        rebuilt={},
        drift={},
        accounts=UNKNOWN_ACCOUNTS,
    )
    return Save(
        record, News("DataReplaced", f"{primary.name} has the restored data, and any replicas now copy it.")
    )
