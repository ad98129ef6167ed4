"""Asks the members whether `bootstrapFrom` may be restored, before any of them is opened to clients.

One member with users' data settles it: the server then carries on as if the field were absent. That there
is none takes an answer from every volume. Members that have run before are then made like new, so that a
restore meets the same server whatever its PVCs have been through.
"""

from operator_py.api.record import Finding, Record
from operator_py.topology import rollout
from operator_py.topology.galera.quorum import state_of
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Close, Decision, DropFeed, News, Reset, Restart, Save, Step, do

_PREPARING = "The volumes hold no data, and are being prepared for bootstrapFrom."


def step(cluster: Snapshot) -> Decision | None:
    """None while the server is to run as usual."""
    settings = cluster.settings
    if settings.inspection is None or settings.hibernates:
        return None
    if finding := cluster.record.finding_for(settings):
        # The roles have yet to start the Restore.
        return do(waiting=_PREPARING) if finding.is_empty and not settings.awaits_data else None
    if not settings.inspection.may_restore:
        return _skip(cluster, "the server has been open to clients")

    holders = [
        (member.name, held.found) for member in cluster.members if (held := member.user_data) and held.found
    ]
    if holders and not _is_unfinished_bootstrap(cluster):
        name, data = holders[0]
        return _skip(cluster, f"{name} has {data}", holder=name)
    awaited = [m for m in cluster.members if m.has_volume and not m.user_data]
    if awaited or not any(member.user_data for member in cluster.members):
        names = ", ".join(member.name for member in awaited) or "the members"
        return do(
            *(_park(member) for member in awaited if state_of(member) == "Adrift"),
            *rollout.replace_stuck(cluster),
            waiting=f"Waiting for {names} to start, to see whether bootstrapFrom would replace data.",
        )
    if cluster.running_job and cluster.serving:
        return None  # a Restore may be about to bring data
    preparations = [] if holders else _preparations(cluster)
    empty = Save(cluster.record.but(finding=Finding(inspection=settings.inspection.id, is_empty=True)))
    return do(*(preparations or [empty]), waiting=_PREPARING)


def _is_unfinished_bootstrap(cluster: Snapshot) -> bool:
    """Whether all data is from a bootstrap that was cut short, by a deletion of the server."""
    term, seen = cluster.record.primary, cluster.primary and cluster.primary.seen
    return (
        cluster.settings.awaits_data
        and term is not None
        and (not seen or seen.volume == term.volume)
        and not cluster.record.accounts
        and not any(member.user_data and member.user_data.admits_clients for member in cluster.members)
    )


def _skip(cluster: Snapshot, cause: str, *, holder: str = "") -> Decision:
    settings = cluster.settings
    assert settings.inspection, "only an inspection has a finding"
    message = (
        f"spec.bootstrapFrom is not restored, because {cause}. "
        "To replace the server's data, create a Restore with overwrite: true."
    )
    is_restored = settings.restored_from == settings.bootstrap_source
    finding = Finding(inspection=settings.inspection.id, is_empty=False, holder=holder)
    news = None if is_restored else News("BootstrapSkipped", message, warning=True)
    return do(Save(cluster.record.but(finding=finding), news))


def _preparations(cluster: Snapshot) -> list[Step | None]:
    """The next steps towards members that are like new. All are closed first, and then asked again."""
    answering = [(member, member.seen) for member in cluster.members if member.seen]
    if writers := [member for member, seen in answering if seen.writable]:
        return [Close(member.name) for member in writers]
    if cluster.record.primary:
        # Without a record, the PVCs that scaling down left behind get pods and are asked too.
        return [Save(Record())]
    if running := [member for member, seen in answering if seen.galera and seen.galera.state != "Parked"]:
        return [_park(member) for member in running]
    return [
        DropFeed(member.name) if seen.feed else Reset(member.name)
        for member, seen in answering
        if seen.executed
        or seen.starts_writable
        or (seen.source and not seen.galera)
        or (seen.user_data and seen.user_data.admits_clients)
    ]


def _park(member: Member) -> Restart | None:
    news = News("MemberRestarted", f"{member.name} leaves its Galera cluster, for bootstrapFrom.")
    return None if member.is_stopping else Restart(member.name, news)
