"""The loop's part: it records drift, and removes the requests that have been answered. Pure."""

from operator_py.topology.contents import conversion
from operator_py.topology.contents.model import Contents
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Decision, Dismiss, News, Restart, Save, do

_DEADLOCK_SECONDS = 15.0


def step(cluster: Snapshot, primary: Member) -> Decision | None:
    recorded, drift = cluster.record.drift, conversion.drift_to_record(cluster, primary)
    if drift != recorded:
        new = [
            f"{name} {text}."
            for name, kinds in drift.items()
            for kind, text in kinds.items()
            if kind not in recorded.get(name, {}) and name not in cluster.departed
        ]
        news = News("DataDiffers", " ".join(new), warning=True) if new else None
        return do(Save(cluster.record.but(drift=drift), news))
    contents = cluster.contents
    if contents is None or primary.seen is None or contents.primary_boot != primary.seen.boot:
        return None
    if not (cluster.record.converts_tables or contents.tables):
        return do(Save(cluster.record.but(converts_tables=True)))
    if contents.answered:
        return do(Dismiss(min(contents.answered)))
    if primary.seen.waiters and _is_deadlocked(cluster, primary, contents):
        message = (
            f"{primary.name} has commits that wait for a replica, whose copy waits for a table that they may "
            "have locked. Its restart empties MEMORY tables."
        )
        return do(Restart(primary.name, News("MemberRestarted", message, warning=True)))
    return None


def _is_deadlocked(cluster: Snapshot, primary: Member, contents: Contents) -> bool:
    """After a restart the primary stays closed, as it has no replica, so no client locks a table."""
    return (
        cluster.stalled_for > _DEADLOCK_SECONDS
        and bool(contents.uncopyable.get(primary.name))
        and conversion.all_replicas_need_copies(cluster, primary)
        and conversion.may_convert_soon(cluster, primary, contents)
    )
