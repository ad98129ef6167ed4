"""Fills a member from a copy of another, where replication cannot bring it back.

The loop only records the rebuild and annotates the pod. The member's own start script makes the copy, so it
goes on without the operator. It answers with a new volume id when it is done.
"""

from operator_py.api.messages import listed
from operator_py.api.names import REBUILD_MEMBER_ANNOTATION
from operator_py.api.record import TOO_NEW, Rebuild, Rebuilt
from operator_py.topology import roster
from operator_py.topology.contents import drift
from operator_py.topology.placement import fault_of_replica
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Dismiss, News, PurgeShared, RequestRebuild, Restart, Save, Step

FIRST_PAUSE = 30.0
LONGEST_PAUSE = 3600.0
_STUCK_SECONDS = 3.0
_ABSENT_SECONDS = 300.0


def requests(cluster: Snapshot, *, has_primary: bool) -> list[Step]:
    """Each pod's annotation follows the record, unless the primary is lost: any copy may then be the last."""
    wanted = _requests_in_turn(cluster) if has_primary else {}
    term, restore = cluster.record.primary, cluster.record.replacement
    if term and restore and restore.closed and not restore.failure:
        wanted[term.member] = f"{term.volume} {restore.donor}"
    return [
        RequestRebuild(member.name, request)
        for member in cluster.members
        for request in [wanted.get(member.name, "")]
        if member.pod and member.pod.rebuild_request != request and (cluster.serving or not request)
    ]


def _requests_in_turn(cluster: Snapshot) -> dict[str, str]:
    """The recorded requests, less those that wait for their donor: MySQL sends one copy at a time."""
    wanted, busy = {}, set[str]()
    for member in cluster.members:
        if (rebuild := cluster.record.rebuilds.get(member.name)) and rebuild.donor not in busy:
            wanted[member.name] = rebuild.request
            if _is_under_way(cluster, member) and rebuild.volume != TOO_NEW:
                busy.add(rebuild.donor)
    return wanted


def next_step(cluster: Snapshot, primary: Member, settled: list[Member]) -> Step | None:
    """`settled` are the replicas that answer, and that no other step is about to change."""
    if (
        step := _forget_the_departed(cluster)
        or _empty_too_new(cluster, primary)
        or _on_request(cluster, primary)
    ):
        return step
    for member in settled:
        if rebuild := cluster.record.rebuilds.get(member.name):
            # One at a time, so that the donor has room for its own work.
            return _finish(cluster, primary, member, rebuild) or _tend(cluster, primary, member, rebuild)
    if any(_is_under_way(cluster, member) for member in cluster.members):
        return None
    # No member's data is put at risk while another has none.
    empty = [member for member in settled if not member.executed and _needs_copy(cluster, primary, member)]
    due = [member for member in empty or settled if _is_due(cluster, primary, member)]
    # One that cannot be begun must not hold up the others.
    return _begin(cluster, primary, min(due, key=lambda member: bool(member.trouble))) if due else None


def _empty_too_new(cluster: Snapshot, primary: Member) -> Save | None:
    """An upgrade was called off after this replica had taken it. Its server never starts, to be asked."""
    record = cluster.record
    for member in cluster.others(primary):
        is_refused = member.pod and member.pod.has_newer_data and not (member.seen or member.is_stopping)
        if is_refused and primary.series == cluster.settings.version and member.name not in record.rebuilds:
            rebuild = Rebuild(volume=TOO_NEW, boot="", donor=primary.name, keep=False)
            message = f"{member.name} has data that {primary.series} cannot open, and is rebuilt."
            news = News("RebuildStarted", message, warning=True)
            return Save(record.but(rebuilds=record.rebuilds | {member.name: rebuild}), news)
    return None


def _on_request(cluster: Snapshot, primary: Member) -> Step | None:
    """The request is dismissed once it is recorded, or at once with the reason: it must not lie in wait."""
    if (name := cluster.rebuild_member) is None:
        return None
    if name in cluster.record.rebuilds:
        return Dismiss(REBUILD_MEMBER_ANNOTATION)
    if cluster.contents is None:  # for the moment after the operator has started
        return None
    member = cluster.member(name)
    objection = _objection(cluster, primary, member) if member else "is not a member of this server"
    if member is None or objection:
        news = News("RebuildRefused", f"{name} is not rebuilt: it {objection}.", warning=True)
        return Dismiss(REBUILD_MEMBER_ANNOTATION, news)
    return _begin(cluster, primary, member)


def _objection(cluster: Snapshot, primary: Member, member: Member) -> str:
    if member is primary:
        return "is the primary; switch over first"
    if member.seen is None or member.is_stopping or cluster.is_leaving(member):
        return "does not answer, or is stopping"
    if others := [each.name for each in cluster.members if _is_under_way(cluster, each)]:
        return f"must wait until {others[0]} has been"
    if uncopyable := drift.uncopyable(cluster, primary):
        return f"would lack the rows of {listed(uncopyable)}; run `dba convert-tables` first"
    if not _can_give(cluster, primary, primary) or _donor(cluster, primary, member) is None:
        return "has no member of its series to copy from"
    if roster.is_only_acknowledger(cluster, member, primary):
        return "is the only replica that acknowledges, so writes would stop; add a member first"
    return "" if not member.trouble else f"has trouble: {member.trouble.rstrip('.')}"


def _is_under_way(cluster: Snapshot, member: Member) -> bool:
    """Every rebuild is silent while the server starts on the copy."""
    is_there = member.pod is not None and member.silent_for < _ABSENT_SECONDS
    return is_there and member.name in cluster.record.rebuilds


def _needs_copy(cluster: Snapshot, primary: Member, member: Member) -> bool:
    if member.is_stopping or cluster.is_leaving(member):
        return False
    is_needed = bool(roster.why_copy(cluster, member, primary)) or (
        drift.needs_copy(cluster, member) and not roster.is_only_acknowledger(cluster, member, primary)
    )
    return is_needed and not drift.may_hold_the_only_copy(cluster, member, primary)


def _is_due(cluster: Snapshot, primary: Member, member: Member) -> bool:
    last = _last(cluster, member)
    is_resting = last is not None and cluster.now < last.at + _pause(last.times)
    is_possible = _can_give(cluster, primary, primary) and _donor(cluster, primary, member) is not None
    is_possible = is_possible and cluster.contents is not None
    return _needs_copy(cluster, primary, member) and not is_resting and is_possible


def _last(cluster: Snapshot, member: Member) -> Rebuilt | None:
    last = cluster.record.rebuilt.get(member.name)
    is_recent = last and cluster.record.last_promotion < last.at > cluster.now - 2 * LONGEST_PAUSE
    return last if is_recent else None


def _pause(times: int) -> float:
    """None after the first: a member that had no room for a copy is emptied first, and then filled."""
    return min(FIRST_PAUSE * 2.0 ** min(times - 2, 10), LONGEST_PAUSE) if times > 1 else 0


def _begin(cluster: Snapshot, primary: Member, member: Member) -> Step:
    assert member.seen, "only a member that answers is rebuilt"
    donor = _donor(cluster, primary, member) or primary
    rebuild = Rebuild(
        volume=member.seen.volume,
        boot=member.seen.boot,
        donor=donor.name,
        keep=bool(member.executed),
    )
    why = (
        roster.why_copy(cluster, member, primary) or drift.fault(cluster, member) or "was named for a rebuild"
    )
    message = f"{member.name} {why}, and is rebuilt from {rebuild.donor}."
    if rebuild.keep:
        message += f" Its last binlogs are kept on its volume, in replaced/{rebuild.volume}."
    news = News("RebuildStarted", message, warning=rebuild.keep)
    save = Save(cluster.record.but(rebuilds=cluster.record.rebuilds | {member.name: rebuild}), news)
    shared = member.executed - (member.executed - primary.received)
    return PurgeShared(member.name, shared, then=save) if rebuild.keep else save


def _tend(cluster: Snapshot, primary: Member, member: Member, rebuild: Rebuild) -> Step | None:
    assert member.seen, "only a member that answers is tended"
    donor = cluster.member(rebuild.donor)
    has_failed = member.seen.boot != rebuild.boot  # a copy that fails ends the container
    if has_failed or donor is None or not (donor.is_slow or _can_give(cluster, primary, donor)):
        successor = _donor(cluster, primary, member, after=rebuild.donor) or primary
        changed = rebuild.but(boot=member.seen.boot, donor=successor.name)
        news = News(
            "RebuildRetried", f"{member.name} tries again, with a copy of {changed.donor}.", warning=True
        )
        rebuilds = cluster.record.rebuilds | {member.name: changed}
        return Save(cluster.record.but(rebuilds=rebuilds), news) if changed != rebuild else None
    if _is_deadlocked(cluster, primary):
        message = f"{primary.name} has commits that wait for {member.name}, whose copy waits for them."
        return Restart(primary.name, News("MemberRestarted", message, warning=True))
    return None


def _is_deadlocked(cluster: Snapshot, primary: Member) -> bool:
    """A copy is taken between commits. With no replica left to acknowledge one, that moment never comes."""
    has_help = any(m.seen and roster.is_usable(cluster, m, primary) for m in cluster.others(primary))
    is_stuck = primary.seen is not None and primary.seen.waiters > 0 and cluster.stalled_for >= _STUCK_SECONDS
    return is_stuck and not (has_help or primary.is_stopping or cluster.record.alone)


def _finish(cluster: Snapshot, primary: Member, member: Member, rebuild: Rebuild) -> Save | None:
    if member.seen is None or member.seen.volume == rebuild.volume:
        return None
    record, last = cluster.record, _last(cluster, member)
    record = record.but(
        rebuilds={name: each for name, each in record.rebuilds.items() if name != member.name},
        rebuilt=record.rebuilt | {member.name: Rebuilt(at=cluster.now, times=last.times + 1 if last else 1)},
        drift=record.drift_without(member.name),
        floor=str(cluster.floor | primary.executed),  # what it must reach to get reads and a vote
    )
    if not member.executed:
        return Save(
            record, News("MemberEmptied", f"{member.name} is empty now, and will be filled from a copy.")
        )
    return Save(record, News("RebuildCompleted", f"{member.name} has its copy, at {member.executed}."))


def _forget_the_departed(cluster: Snapshot) -> Save | None:
    """Not before its pod is gone, since the request is on the pod."""
    present = {member.name for member in cluster.members if member.pod or not cluster.is_leaving(member)}
    rebuilds = {name: rebuild for name, rebuild in cluster.record.rebuilds.items() if name in present}
    return Save(cluster.record.but(rebuilds=rebuilds)) if rebuilds != cluster.record.rebuilds else None


def _donor(cluster: Snapshot, primary: Member, member: Member, after: str | None = None) -> Member | None:
    """A replica where there is one, to spare the primary. After a failure, the next in turn."""
    replicas = (other for other in cluster.others(primary) if other is not member)
    able = [*(other for other in replicas if _can_give(cluster, primary, other)), primary]
    donors = [each for each in able if each.version == member.version] or [
        each for each in able if each.series == member.series
    ]
    names = [each.name for each in donors]
    return donors[(names.index(after) + 1) % len(donors) if after in names else 0] if donors else None


def _can_give(cluster: Snapshot, primary: Member, donor: Member) -> bool:
    if (
        donor.seen is None
        or donor.is_stopping
        or donor.seen.starts_writable
        or drift.uncopyable(cluster, donor)
    ):
        return False
    return donor is primary or not (cluster.is_leaving(donor) or fault_of_replica(cluster, donor, primary))
