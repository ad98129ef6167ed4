"""Which tables may be converted to InnoDB now. Pure.

Each replica converts its own copy of a table, and from then on nothing would show that the copy was empty. So
a table is converted only when its rows have been counted on every member, and any difference is recorded.
"""

from dataclasses import dataclass, replace

from operator_py.api.names import FORCED
from operator_py.api.quantity import round_bytes
from operator_py.api.record import Drift
from operator_py.engines.storage_engines import AUTOMATIC_BYTES, MYISAM, Table
from operator_py.topology import roster
from operator_py.topology.contents import drift
from operator_py.topology.contents.model import Contents, LockWaits
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.space_report import WARNING_PERCENT

_STALL_SECONDS = 0.5
_QUICK_TRIES = 3
_LOCKED_PAUSE_SECONDS = 60.0
"""Each try for a table's lock holds up its other users for a second."""
_UNCOMPARED = "could not be compared before a table was converted to InnoDB"


@dataclass(frozen=True)
class Obstacle:
    cause: str
    """A sentence about the table, with the way out."""
    is_brief: bool = False
    """It should pass by itself in a moment."""


def may_write(cluster: Snapshot, primary: Member) -> bool:
    """Whether the operator may change data on the primary, and its commits would not wait."""
    return _takes_commits(cluster, primary) and not _is_half_restored(primary)


def has_failed_restore(cluster: Snapshot, primary: Member) -> bool:
    """Whether the primary serves data that a restore has left half loaded."""
    return _takes_commits(cluster, primary) and _is_half_restored(primary) and not cluster.running_job


def all_replicas_need_copies(cluster: Snapshot, primary: Member) -> bool:
    """Whether commits wait for replicas that all need a copy. The copies wait for the conversion."""
    seen, replicas = primary.seen, cluster.others(primary)
    is_stuck = seen is not None and seen.awaits_acknowledgement and not seen.acknowledgers
    all_need_copies = all(each.seen and roster.why_copy(cluster, each, primary) for each in replicas)
    is_in_service = _is_in_normal_service(cluster, primary) and not _is_half_restored(primary)
    return is_stuck and all_need_copies and is_in_service


def due(cluster: Snapshot, primary: Member) -> list[Table]:
    if drift_to_record(cluster, primary) != cluster.record.drift:
        return []
    return _unobstructed(cluster, primary)


def drift_to_record(cluster: Snapshot, primary: Member) -> dict[str, dict[Drift, str]]:
    """With the members that a conversion is about to go on without."""
    found = cluster.record.drift | {m.name: drift.found(cluster, m, primary) for m in cluster.others(primary)}
    if _unobstructed(cluster, primary):
        absent = [member.name for member in cluster.others(primary) if member.has_volume and not member.seen]
        # A member that left before the operator looked after such tables may have their only rows.
        is_safe = cluster.record.converts_tables or cluster.convert_tables == FORCED
        kinds = [Drift.MISSING_ROWS] if is_safe else [Drift.MISSING_ROWS, Drift.OTHER_ROWS]
        for name in (*absent, *cluster.departed):
            found[name] = dict.fromkeys(kinds, _UNCOMPARED) | found.get(name, {})
    return {name: kinds for name, kinds in found.items() if kinds}


def obstacle(cluster: Snapshot, primary: Member, contents: Contents, table: Table) -> Obstacle | None:
    if table in contents.failures:
        return Obstacle(f"{contents.failures[table]}; change the table, and run `dba convert-tables`.")
    if contents.merge_tables and table.engine == MYISAM:
        merge = contents.merge_tables[0]
        return Obstacle(f"The MERGE table {merge} may need {table} to be MyISAM; replace it with a view.")
    if cluster.is_migrating:
        return Obstacle(f"{table} is converted after the cut-over.")
    found = [
        *(_of_replica(cluster, contents, table, replica) for replica in cluster.others(primary)),
        _lack_of_request(cluster, primary, table, contents.tables[table]),
        _of_lock(table, contents.lock_waits.get(table, LockWaits())),
        _of_primary(cluster, primary, contents),
    ]
    return min(filter(None, found), key=lambda each: each.is_brief, default=None)


def may_convert_soon(cluster: Snapshot, primary: Member, contents: Contents) -> bool:
    obstacles = (obstacle(cluster, primary, contents, table) for table in contents.tables)
    return any(each is None or each.is_brief for each in obstacles)


def has_data(member: Member) -> bool:
    return bool(member.executed or member.source)


def _unobstructed(cluster: Snapshot, primary: Member) -> list[Table]:
    """A table that was locked is among them again after a pause, although status still names it."""
    if (contents := cluster.contents) is None:
        return []
    since = cluster.now - _LOCKED_PAUSE_SECONDS
    recent = {table: waits for table, waits in contents.lock_waits.items() if waits.last_at > since}
    contents = replace(contents, lock_waits=recent)
    return [table for table in contents.tables if not obstacle(cluster, primary, contents, table)]


def _of_lock(table: Table, waits: LockWaits) -> Obstacle | None:
    if waits.tries < _QUICK_TRIES:
        return None
    return Obstacle(f"A transaction that has used {table} is still open; have its client commit or leave.")


def _of_replica(cluster: Snapshot, contents: Contents, table: Table, replica: Member) -> Obstacle | None:
    name, force = replica.name, "`dba convert-tables --force`"
    if name in cluster.record.rebuilds:
        return Obstacle(f"{table} is converted when {name} has been rebuilt.")
    if replica.seen is None:
        if not replica.has_volume or cluster.convert_tables == FORCED:
            return None
        cause = f"{name} does not answer, and may have other rows in {table}; bring it back, or run {force}."
        return Obstacle(cause, is_brief=replica.is_slow)
    if Drift.OTHER_ROWS in cluster.record.drift.get(name, {}):
        way_out = (
            f"copy from it any rows that you need, and run {force}"
            if drift.lacks_data(cluster, replica)
            else f"to keep its rows, run `dba switchover --to {name}`, and to keep the primary's, {force}"
        )
        return Obstacle(f"{name} {drift.fault(cluster, replica)}; {way_out}.")
    if has_data(replica) and (table, replica.seen.boot) not in contents.row_counts:
        return Obstacle(f"{table} is being compared with {name}.", is_brief=True)
    return None


def _lack_of_request(cluster: Snapshot, primary: Member, table: Table, size: int) -> Obstacle | None:
    if cluster.convert_tables is not None:
        return None
    if not cluster.record.converts_tables:
        return Obstacle(
            f"An application may write to {table} without COMMIT, which InnoDB would roll back; "
            "check that it commits, and run `dba convert-tables`."
        )
    if size > AUTOMATIC_BYTES:
        return Obstacle(
            f"{table} has {round_bytes(size)}B; run `dba convert-tables` when writes to it can wait."
        )
    if cluster.audit and cluster.audit.used_percent.get(primary.name, 0) >= WARNING_PERCENT:
        return Obstacle(f"The volume may have no room to convert {table}; raise spec.storage.size.")
    return None


def _of_primary(cluster: Snapshot, primary: Member, contents: Contents) -> Obstacle | None:
    is_current = primary.seen is not None and contents.primary_boot == primary.seen.boot
    if is_current and (may_write(cluster, primary) or all_replicas_need_copies(cluster, primary)):
        return None
    return Obstacle(
        "The conversion waits until the primary takes writes, and no restore runs.", is_brief=True
    )


def _takes_commits(cluster: Snapshot, primary: Member) -> bool:
    """Whether the primary is in service and commits without waiting. Its data may be half restored."""
    seen = primary.seen
    if seen is None or not seen.writable or cluster.record.accounts != cluster.accounts:
        return False
    can_commit = not seen.awaits_acknowledgement or (
        seen.acknowledgers and cluster.stalled_for < _STALL_SECONDS
    )
    return bool(can_commit) and _is_in_normal_service(cluster, primary)


def _is_in_normal_service(cluster: Snapshot, primary: Member) -> bool:
    record = cluster.record
    is_moving = record.promotion or record.replacement or record.sleep or primary.is_stopping
    is_loading = cluster.settings.awaits_data or cluster.is_migrating
    return not (is_moving or is_loading or cluster.is_hands_off)


def _is_half_restored(primary: Member) -> bool:
    return primary.seen is not None and primary.seen.half_restored
