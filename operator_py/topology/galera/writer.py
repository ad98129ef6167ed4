"""Keeps exactly one member of the running cluster writable.

Galera would let all of them write, but two writers abort each other's transactions. It needs no fence:
a member that has lost the others cannot commit.
"""

from operator_py.api.names import FORCE_PRIMARY_ANNOTATION
from operator_py.api.record import Promotion, Record
from operator_py.api.versions import numbers_of
from operator_py.topology import logins, roster
from operator_py.topology.contents import drift
from operator_py.topology.galera import quorum
from operator_py.topology.galera.quorum import has_data, is_trusted, number_of, state_of
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import (
    CatchUp,
    Close,
    Decision,
    EndSessions,
    News,
    OpenInCluster,
    Save,
    Step,
    do,
)
from operator_py.topology.upkeep import is_draining


def is_lost(cluster: Snapshot, primary: Member) -> bool:
    """One that is silent, but in the others' view, is cut off from the operator alone."""
    return primary.name not in quorum.view(cluster) or (primary.seen is not None and cluster.serving is None)


def replace(cluster: Snapshot, old: Member) -> Decision:
    record, waiting = cluster.record, f"Failing over from {old.name}."
    fit = [member for member in cluster.members if _is_fit(cluster, member)]
    if old in fit:
        news = News("PrimaryReopened", f"{old.name} is in the cluster, and is the primary.")
        return do(
            CatchUp(old.name, Save(roster.appointing(cluster, old), news)), waiting=f"Opening {old.name}."
        )
    whole = [m for m in fit if not drift.lacks_data(cluster, m) or m.name == cluster.force_primary]
    if fit and not whole:
        waiting = (
            f"The primary {old.name} is not in the cluster, and the others lack some of its data. "
            "Bring it back, or accept that loss by annotating the server with "
            f"{FORCE_PRIMARY_ANNOTATION}=<member>."
        )
    fit = [m for m in whole if m.name not in record.drift or m.name == cluster.force_primary] or whole
    if not cluster.settings.auto_failover:
        fit = [member for member in fit if member.name == cluster.force_primary]
        waiting = (
            f"The primary {old.name} is not in the cluster, and replication.autoFailover is off. "
            f"To replace it, annotate the server with {FORCE_PRIMARY_ANNOTATION}=<member>."
        )
    if not fit:
        return do(waiting=waiting)
    if record.promotion is None or record.promotion.cause != "Failover":
        news = News("FailoverStarted", f"The primary {old.name} has left the cluster.", warning=True)
        return do(
            Save(record.but(promotion=Promotion(cause="Failover", started=cluster.now)), news),
            waiting=waiting,
        )
    best = min(fit, key=lambda m: (cluster.is_leaving(m), state_of(m) != "Synced", numbers_of(m.version)))
    news = News("FailoverCompleted", f"{best.name} replaces {old.name}, with every acknowledged commit.")
    return do(CatchUp(best.name, Save(roster.appointing(cluster, best), news)), waiting=waiting)


def take_over(cluster: Snapshot, primary: Member, target: Member) -> Record | None:
    """For a switchover, whose primary is closed."""
    is_level = has_data(cluster, target) and number_of(target) >= number_of(primary) >= 0
    return roster.appointing(cluster, target) if is_level else None


def keep(cluster: Snapshot, primary: Member) -> Step | None:
    assert primary.seen, "upkeep needs a primary that answers"
    if save := _durability(cluster, primary) or _size(cluster, primary):
        return save
    if must_wait(cluster, primary):
        return Close(primary.name) if primary.seen.writable else None
    if not primary.seen.writable:
        is_routed = cluster.routed_to == primary.name or not cluster.has_service
        is_free = not any(m.seen and m.seen.writable and quorum.is_in(cluster, m) for m in cluster.members)
        return OpenInCluster(primary.name) if is_routed and is_free and not primary.is_stopping else None
    return None if cluster.settings.awaits_data else logins.apply(cluster, primary)


def must_wait(cluster: Snapshot, primary: Member) -> bool:
    return not (cluster.record.alone or _has_company(cluster, primary))


def close_others(cluster: Snapshot) -> list[Step]:
    others = [member for member in cluster.members if member is not cluster.primary]
    return [
        Close(member.name) if member.seen.writable else EndSessions(member.name)
        for member in others
        if member.seen and not member.is_stopping and (member.seen.writable or is_draining(cluster, member))
    ]


def _is_fit(cluster: Snapshot, member: Member) -> bool:
    is_there = member.name in quorum.view(cluster) and not member.is_stopping
    return is_there and has_data(cluster, member) and is_trusted(cluster, member)


def _has_company(cluster: Snapshot, primary: Member) -> bool:
    """A member that is still getting its copy would be of no use without the primary."""
    recorded = cluster.record.galera
    return bool(
        recorded and quorum.view(cluster) & recorded.trusted.keys() - {primary.name, *recorded.behind}
    )


def _durability(cluster: Snapshot, primary: Member) -> Save | None:
    record, settings = cluster.record, cluster.settings
    if settings.replicas == 1:
        return Save(record.but(alone="OnlyMember")) if record.alone != "OnlyMember" else None
    if _has_company(cluster, primary):
        news = News("CommitsReplicated", f"{primary.name} now commits only what another member has received.")
        return Save(record.but(alone=None), news) if record.alone else None
    if record.alone == "NoReplica" and settings.durability == "Strict":
        return Save(record.but(alone=None))
    if not record.alone and settings.durability == "Preferred":
        news = News(
            "CommittingAlone", f"No other member is in the cluster with {primary.name}.", warning=True
        )
        return Save(record.but(alone="NoReplica"), news)
    return None


def _size(cluster: Snapshot, primary: Member) -> Save | None:
    """Members leave one at a time: several at once could take the quorum with them."""
    record, wanted = cluster.record, cluster.settings.replicas
    if wanted > record.members:
        return Save(record.but(members=wanted))
    is_one_leaving = any(member.pod and member.ordinal >= record.members for member in cluster.members)
    if wanted < record.members and not (is_one_leaving or cluster.is_leaving(primary)):
        return Save(record.but(members=record.members - 1))
    return None
