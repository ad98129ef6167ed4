"""With a cluster running: keep the record of its members true, and bring in those that are outside."""

from operator_py.api.names import REBUILD_MEMBER_ANNOTATION
from operator_py.api.record import TOO_NEW, Cluster, Rebuild
from operator_py.topology.contents import drift
from operator_py.topology.galera import quorum
from operator_py.topology.galera.founding import ADRIFT_SECONDS
from operator_py.topology.galera.quorum import has_data, is_in, is_trusted, state_of
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Dismiss, News, Order, Restart, Save, Step


def next_save(cluster: Snapshot, recorded: Cluster) -> Save | Dismiss | None:
    copies = (_begin_copy(cluster, m, recorded) or _end_copy(cluster, m) for m in cluster.members)
    return next(filter(None, copies), None) or _on_request(cluster, recorded) or _note(cluster, recorded)


def steps(cluster: Snapshot, recorded: Cluster) -> list[Step]:
    staying = [m for m in cluster.members if m.pod and not (m.is_stopping or cluster.is_leaving(m))]
    return [step for member in staying if (step := _bring_in(cluster, member, recorded))]


def _note(cluster: Snapshot, recorded: Cluster) -> Save | None:
    record = cluster.record
    present = [member for member in cluster.members if member.pod or member.ordinal < record.members]
    trusted = {m.name: recorded.trusted[m.name] for m in present if m.name in recorded.trusted} | {
        member.name: member.seen.volume
        for member in present
        if member.seen and has_data(cluster, member) and member.name not in record.rebuilds
    }
    apart = {
        member.name: recorded.apart.get(member.name, cluster.now)
        for member in present
        if member.name in trusted and _is_apart(cluster, member, recorded)
    }
    behind = [m.name for m in present if m.name in (*apart, *recorded.behind) and not _is_level(cluster, m)]
    rebuilds = {m.name: record.rebuilds[m.name] for m in present if m.name in record.rebuilds}
    noted = record.but(galera=recorded.but(trusted=trusted, apart=apart, behind=behind), rebuilds=rebuilds)
    return Save(noted) if noted != record else None


def _is_level(cluster: Snapshot, member: Member) -> bool:
    return has_data(cluster, member) and member.name in quorum.view(cluster)


def _is_apart(cluster: Snapshot, member: Member, recorded: Cluster) -> bool:
    """A former primary that comes back by itself is still writable, until it is seen and closed."""
    primary = cluster.serving if cluster.serving and has_data(cluster, cluster.serving) else None
    if member is cluster.primary or member.name in quorum.view(cluster):
        return False
    is_closed = member.gone or bool(member.seen and not member.seen.writable)
    is_left_behind = bool(primary and primary.standing and member.name not in primary.standing.members)
    return member.name in recorded.apart or (
        is_left_behind and (is_closed or member.name != cluster.record.deposed)
    )


def _begin_copy(cluster: Snapshot, member: Member, recorded: Cluster) -> Save | None:
    begun = cluster.record.rebuilds.get(member.name)
    if cluster.is_leaving(member) or (begun and begun.volume == TOO_NEW):
        return None
    if not begun and member.seen and state_of(member) == "Parked" and not is_trusted(cluster, member):
        why = "has data that is not known to be the cluster's" if member.executed else "has no data"
        return _rebuild(cluster, member, recorded, why, keep=bool(member.executed))
    if drift.needs_copy(cluster, member) and not _objection(cluster, member):
        return _rebuild(cluster, member, recorded, drift.fault(cluster, member))
    is_too_new = member.pod and member.pod.has_newer_data and not (member.seen or member.is_stopping)
    if is_too_new and _donors(cluster, cluster.settings.version):
        return _rebuild(cluster, member, recorded, f"has data that {cluster.settings.version} cannot open")
    return None


def _on_request(cluster: Snapshot, recorded: Cluster) -> Save | Dismiss | None:
    name, member = cluster.rebuild_member, cluster.member(cluster.rebuild_member)
    if name is None:
        return None
    if name in cluster.record.rebuilds:
        return Dismiss(REBUILD_MEMBER_ANNOTATION)
    objection = _objection(cluster, member) if member else "is not a member of this server"
    if member is None or objection:
        news = News("RebuildRefused", f"{name} is not rebuilt: it {objection}.", warning=True)
        return Dismiss(REBUILD_MEMBER_ANNOTATION, news)
    return _rebuild(cluster, member, recorded, "was named in a request")


def _objection(cluster: Snapshot, member: Member) -> str:
    if member is cluster.primary:
        return "is the primary; switch over first"
    if member.seen is None or member.is_stopping or cluster.is_leaving(member):
        return "does not answer, or is stopping"
    if cluster.record.rebuilds:
        return f"must wait until {min(cluster.record.rebuilds)} has been"
    if _donors(cluster, member.series) in ([], [member.name]):
        return "has no member of its series to copy from"
    if cluster.settings.durability == "Strict" and len(quorum.view(cluster) - {member.name}) < 2:
        return "is the only other member, so writes would stop; add one first"
    return ""


def _rebuild(cluster: Snapshot, member: Member, recorded: Cluster, why: str, *, keep: bool = False) -> Save:
    volume, boot = (member.seen.volume, member.seen.boot) if member.seen else (TOO_NEW, "")
    rebuilds = cluster.record.rebuilds | {member.name: Rebuild(volume=volume, boot=boot, donor="", keep=keep)}
    trusted = {name: volume for name, volume in recorded.trusted.items() if name != member.name}
    news = News("RebuildStarted", f"{member.name} {why}, and gets a copy.", warning=bool(member.executed))
    return Save(cluster.record.but(galera=recorded.but(trusted=trusted), rebuilds=rebuilds), news)


def _end_copy(cluster: Snapshot, member: Member) -> Save | None:
    """Any later start has been through an order, and the only order for it was to copy."""
    rebuilds = dict(cluster.record.rebuilds)
    rebuild = rebuilds.pop(member.name, None)
    if not (rebuild and member.seen and member.seen.boot != rebuild.boot and has_data(cluster, member)):
        return None
    record = cluster.record.but(rebuilds=rebuilds, drift=cluster.record.drift_without(member.name))
    return Save(record, News("RebuildCompleted", f"{member.name} has its copy."))


def _bring_in(cluster: Snapshot, member: Member, recorded: Cluster) -> Step | None:
    rebuild, seen = cluster.record.rebuilds.get(member.name), member.seen
    if seen is None:
        is_due = rebuild and rebuild.volume == TOO_NEW and member.pod and member.pod.has_newer_data
        return _order(member, TOO_NEW) if is_due else None
    if state_of(member) == "Parked":
        return _join(
            cluster, member, recorded, "join" if not rebuild else "replace" if rebuild.keep else "copy"
        )
    if rebuild and rebuild.boot == seen.boot:
        return Restart(member.name, News("MemberRestarted", f"{member.name} restarts, to get its copy."))
    is_foreign = member.standing is not None and member.standing.cluster != recorded.name
    has_had_time = member.name not in recorded.trusted or (
        cluster.now > recorded.apart.get(member.name, cluster.now) + ADRIFT_SECONDS
    )
    if is_foreign or (not is_in(cluster, member) and has_had_time):
        news = News("MemberRestarted", f"{member.name} does not find back to the cluster.", warning=True)
        return Restart(member.name, news)
    return None


def _join(cluster: Snapshot, member: Member, recorded: Cluster, how: str) -> Order | None:
    """Not while the others still count its last start. A copy opens only in its own series."""
    assert member.seen, "it is parked"
    donors = _donors(cluster, member.series)
    if member.name in quorum.view(cluster) or (how != "join" and not donors):
        return None
    if how == "join" and not is_trusted(cluster, member):
        return None
    addresses = [m.pod.address for m in cluster.members if m.pod and m.pod.address and is_in(cluster, m)]
    peers = ",".join(f"[{address}]" if ":" in address else address for address in addresses)
    return _order(member, f"{member.seen.boot} {how} {recorded.name} {peers} {','.join(donors)}".strip())


def _donors(cluster: Snapshot, series: str) -> list[str]:
    """The primary last."""
    able = [m for m in cluster.members if has_data(cluster, m) and m.series == series and not m.is_stopping]
    able = [member for member in able if member.name not in cluster.record.drift]
    return [member.name for member in sorted(able, key=lambda member: member is cluster.primary)]


def _order(member: Member, order: str) -> Order | None:
    return Order(member.name, order) if member.pod and member.pod.galera_order != order else None
