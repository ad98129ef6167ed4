"""Founds the cluster when none runs: a new one, or one that has lost its quorum or all its members.

Positions are compared only between parked members, which stay as they are until they get an order. Only the
primary writes, and it syncs a commit before it answers, so its data must be among them. Time decides nothing.
"""

from operator_py.api.names import FORCE_PRIMARY_ANNOTATION
from operator_py.api.record import UNKNOWN_ACCOUNTS, Cluster, Promotion
from operator_py.topology import failover, roster
from operator_py.topology.galera.quorum import is_trusted, number_of, position_of, state_of
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Decision, Dismiss, News, Order, Restart, Save, SkipHistory, do

ADRIFT_SECONDS = 30.0
"""Members that have lost each other get this long to meet again, which needs no restart."""


def found(cluster: Snapshot) -> Decision:
    recorded = cluster.record.galera
    if recorded is None and (running := [m for m in cluster.members if m.standing and m.standing.members]):
        return _adopt(cluster, running)
    for member in cluster.members:
        if recorded and member.seen and member.seen.boot == recorded.name:
            order = Order(member.name, f"{recorded.name} found {recorded.name}")
            return do(_dismiss(cluster) or order, waiting=f"{member.name} is founding the cluster.")

    if cluster.primary and cluster.record.promotion is None:
        lost = Promotion(cause="Failover", started=cluster.now)
        return do(Save(cluster.record.but(promotion=lost)), waiting="No member has a quorum.")
    obstacle, forced = _obstacle(cluster), cluster.member(cluster.force_primary)
    if obstacle and forced and forced.seen:
        return failover.refuse_empty(cluster, forced) or _from(cluster, forced, despite=obstacle)
    if obstacle:
        return do(waiting=_explain(cluster, obstacle))
    if dismiss := _dismiss(cluster):
        return do(dismiss, waiting="No member has a quorum.")
    if adrift := [member for member in _awaited(cluster) if state_of(member) != "Parked"]:
        may_meet = len(adrift) == len(_awaited(cluster)) and not _has_lasted(cluster)
        return do(*([] if may_meet else map(_park, adrift)), waiting="No member has a quorum.")
    return _from(cluster, _most_advanced(cluster))


def finish_fork(cluster: Snapshot, founder: Member, recorded: Cluster) -> Decision:
    """Before any write or copy. Backups and the archive may hold commits that this history does not."""
    step = SkipHistory(founder.name, then=Save(cluster.record.but(galera=recorded.but(is_forking=False))))
    return do(step, waiting=f"{founder.name} is founding the cluster.")


def _dismiss(cluster: Snapshot) -> Dismiss | None:
    """Members are about to restart, and an override that lay in wait would take their silence for its cue."""
    name, recorded = cluster.force_primary, cluster.record.galera
    was_used = recorded and recorded.is_forking and name in recorded.trusted
    news = News("OverrideIgnored", f"The cluster can start without forcing {name}.", warning=True)
    return None if name is None else Dismiss(FORCE_PRIMARY_ANNOTATION, None if was_used else news)


def _awaited(cluster: Snapshot) -> list[Member]:
    """Those that may have the latest data."""
    recorded = cluster.record.galera
    if recorded is None:
        return [member for member in cluster.members if member.has_volume]
    return [m for m in cluster.members if m.name in recorded.trusted.keys() - recorded.apart.keys()]


def _candidates(cluster: Snapshot) -> list[Member]:
    """With no record, any data may be the latest."""
    parked = [member for member in cluster.members if state_of(member) == "Parked"]
    return [member for member in parked if cluster.record.galera is None or is_trusted(cluster, member)]


def _most_advanced(cluster: Snapshot) -> Member:
    return max(_candidates(cluster), key=lambda m: (number_of(m), _is_certain(m), m is cluster.primary))


def _is_certain(member: Member) -> bool:
    position = position_of(member)
    return position is not None and not position.is_doubtful


def _obstacle(cluster: Snapshot) -> str:
    awaited, primary = _awaited(cluster), cluster.primary
    if silent := [member.name for member in awaited or cluster.members if not member.seen]:
        return f"Waiting for {', '.join(silent)} to start"
    if not awaited:
        return "Waiting for the members' volumes"
    if primary and not is_trusted(cluster, primary):
        return f"{primary.name} was the primary, and has come back without its data"
    parked = _candidates(cluster)
    if len({position.history for position in map(position_of, parked) if position}) > 1:
        return "The members' data comes from different clusters"
    if unplaced := [member.name for member in parked if member.executed and not position_of(member)]:
        return f"The data of {', '.join(unplaced)} has no position to compare"
    return ""


def _explain(cluster: Snapshot, obstacle: str) -> str:
    holders = [member for member in cluster.members if member.executed]
    if not holders:
        return f"{obstacle}."
    positions = "; ".join(f"{member.name} is at {member.executed}" for member in holders)
    return (
        f"{obstacle}, and the cluster has no quorum ({positions}). To go on from one member, and lose what "
        f"only others have, annotate the server with {FORCE_PRIMARY_ANNOTATION}=<member>."
    )


def _has_lasted(cluster: Snapshot) -> bool:
    promotion = cluster.record.promotion
    return promotion is None or cluster.now > promotion.started + ADRIFT_SECONDS


def _park(member: Member) -> Restart | None:
    news = News("MemberRestarted", f"{member.name} has lost its quorum for good.", warning=True)
    return None if member.is_stopping else Restart(member.name, news)


def _from(cluster: Snapshot, founder: Member, *, despite: str = "") -> Decision:
    waiting = f"{founder.name} is founding the cluster."
    if state_of(founder) != "Parked":
        return do(_park(founder), waiting=waiting)
    assert founder.seen, "only a member that answers is parked"
    # The GTIDs that a forced founder skips reach the others only in a copy.
    is_forking = bool(despite or (cluster.record.galera and cluster.record.galera.is_forking))
    kept = [] if is_forking else [member for member in _candidates(cluster) if _is_part_of(member, founder)]
    trusted = {member.name: member.seen.volume for member in (founder, *kept) if member.seen}
    stays = not cluster.settings.auto_failover and cluster.primary in kept
    record = (cluster.record if stays else roster.appointing(cluster, founder)).but(
        galera=Cluster(
            name=founder.seen.boot,
            trusted=trusted,
            behind=[m.name for m in kept if m is not founder],
            is_forking=is_forking,
        ),
        members=max(cluster.record.members or len(cluster.members), founder.ordinal + 1),
    )
    is_from_bootstrap = record.finding is not None and record.finding.is_empty
    if despite or (founder.executed and not (record.accounts or is_from_bootstrap)):
        record = record.but(accounts=UNKNOWN_ACCOUNTS)
    message = f"{founder.name} founds the cluster, at {founder.executed or 'no transaction'}"
    if despite:
        return do(
            Save(record, News("PrimaryForced", f"{message}. {despite}.", warning=True)), waiting=waiting
        )
    return do(Save(record, News("ClusterFounded", f"{message}; no member has more.")), waiting=waiting)


def _is_part_of(member: Member, founder: Member) -> bool:
    """Galera would take a member that was ahead for one that is level, once the numbers had caught up."""
    own, theirs = position_of(member), position_of(founder)
    if own is None or theirs is None or own.is_doubtful or theirs.is_doubtful:
        return False
    return own.history == theirs.history and own.number <= theirs.number


def _adopt(cluster: Snapshot, running: list[Member]) -> Decision:
    """The record was lost while the cluster ran."""
    first = max(running, key=lambda member: (bool(member.seen and member.seen.writable), number_of(member)))
    assert first.seen, "it runs"
    assert first.standing, "it runs"
    record = roster.appointing(cluster, first).but(
        galera=Cluster(name=first.standing.cluster, trusted={first.name: first.seen.volume}),
        members=len(cluster.members),
        accounts=UNKNOWN_ACCOUNTS,
    )
    return do(Save(record, News("PrimaryChosen", f"{first.name} is the primary.")))
