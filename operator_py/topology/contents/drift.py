"""What recorded drift means for a replica, and how it is read from a comparison. Pure."""

from operator_py.api.messages import listed
from operator_py.api.names import FORCED
from operator_py.api.record import Drift
from operator_py.engines.storage_engines import MEMORY, Table
from operator_py.topology.contents.model import Contents, RowCounts
from operator_py.topology.snapshot import Member, Snapshot

_LACKING = {Drift.MISSING_ROWS, Drift.MISSING_TRANSACTIONS, Drift.MISSING_TABLES}
_HOLDING = {Drift.OTHER_ROWS, Drift.EXTRA_TABLES}


def fault(cluster: Snapshot, member: Member) -> str:
    """Empty, or completes a sentence about the member."""
    return ", and ".join(dict.fromkeys(_recorded(cluster, member).values()))


def lacks_data(cluster: Snapshot, member: Member) -> bool:
    """Whether making it the primary would lose something."""
    return not _LACKING.isdisjoint(_recorded(cluster, member))


def needs_copy(cluster: Snapshot, member: Member) -> bool:
    """Whether it is rebuilt unasked. Not after writes past the binlog, which may still be going on."""
    recorded = _recorded(cluster, member)
    return Drift.MISSING_ROWS in recorded and _HOLDING.isdisjoint(recorded)


def may_hold_the_only_copy(cluster: Snapshot, member: Member, primary: Member) -> bool:
    """Whether it has data that neither the primary nor its own binlogs have, which a rebuild would lose."""
    own = member.executed - primary.received
    is_unlogged = member.seen is not None and own - member.seen.purged != own
    return is_unlogged or not _HOLDING.isdisjoint(_recorded(cluster, member))


def after_promotion(cluster: Snapshot, winner: Member) -> dict[str, dict[Drift, str]]:
    """Drift is relative to the primary, so what the winner lacked, the others now hold beyond it."""
    own, drift = _recorded(cluster, winner), cluster.record.drift_without(winner.name)
    is_counted_anew = Drift.OTHER_ROWS in own and cluster.contents and cluster.contents.tables
    for other in cluster.others(winner) if own else ():
        kinds = drift[other.name] = dict(drift.get(other.name, {}))
        if is_counted_anew and (text := kinds.get(Drift.OTHER_ROWS)):
            kinds = drift[other.name] = {kind: each for kind, each in kinds.items() if each != text}
        elif Drift.MISSING_ROWS in own and Drift.MISSING_ROWS not in kinds:
            kinds[Drift.OTHER_ROWS] = f"has rows that {winner.name} lacked when it was promoted"
        if Drift.MISSING_TABLES in own and Drift.MISSING_TABLES not in kinds:
            kinds[Drift.EXTRA_TABLES] = f"has tables that {winner.name} lacked when it was promoted"
    return {name: kinds for name, kinds in drift.items() if kinds}


def uncopyable(cluster: Snapshot, donor: Member) -> tuple[Table, ...]:
    return cluster.contents.uncopyable.get(donor.name, ()) if cluster.contents else ()


def uncounted(cluster: Snapshot, replica: Member, primary: Member) -> list[Table]:
    """The tables that a restart or a copy may have emptied on it, and that have not been compared since."""
    counts, boot = cluster.contents.row_counts if cluster.contents else {}, replica.seen and replica.seen.boot
    return [table for table in uncopyable(cluster, primary) if (table, boot) not in counts]


def found(cluster: Snapshot, replica: Member, primary: Member) -> dict[Drift, str]:
    """The replica's recorded drift, brought up to date with what is known now."""
    drift, seen, contents = dict(_recorded(cluster, replica)), replica.seen, cluster.contents
    if seen is None or primary.seen is None or replica.name in cluster.record.rebuilds:
        return drift
    if not (seen.executed or seen.source):
        return {}  # it is empty
    if replica.is_connected_to(primary):
        gap = primary.seen.purged - seen.received
        drift[Drift.MISSING_TRANSACTIONS] = f"lacks transactions that are in no binlog ({gap})" if gap else ""
    if contents and contents.primary_boot == primary.seen.boot:
        if difference := contents.differences.get(seen.boot):
            missing, extra = map(listed, difference)
            drift[Drift.MISSING_TABLES] = missing and f"lacks tables that the primary has ({missing})"
            drift[Drift.EXTRA_TABLES] = extra and f"has tables that the primary lacks ({extra})"
        if table := contents.mismatched.get(seen.boot):
            drift.setdefault(Drift.MISSING_ROWS, f"has other rows in {table} than the primary")
        # These stay until it is rebuilt: once a table is converted, its rows are no longer counted.
        drift = _of_rows(contents, seen.boot, uncopyable(cluster, primary)) | drift
    if cluster.convert_tables == FORCED and Drift.OTHER_ROWS in drift:
        drift[Drift.MISSING_ROWS] = drift.pop(Drift.OTHER_ROWS)
    return {kind: text for kind, text in drift.items() if text}


def _of_rows(contents: Contents, boot: str, uncopied: tuple[Table, ...]) -> dict[Drift, str]:
    drift: dict[Drift, str] = {}
    for table in contents.tables:
        counts = contents.row_counts.get((table, boot), RowCounts(0, 0))
        for kind in _kinds(table, counts, is_copied=table not in uncopied):
            drift.setdefault(
                kind, f"has {counts.replica} rows in {table}, where the primary has {counts.primary}"
            )
    return drift


def _kinds(table: Table, counts: RowCounts, *, is_copied: bool) -> list[Drift]:
    """An empty table is what a clone or a restart leaves. Any other may hold the only copy of a row."""
    if counts.primary == counts.replica or (is_copied and not counts.is_same_moment):
        return []
    if table.engine == MEMORY or not counts.replica:
        return [Drift.MISSING_ROWS]
    return [Drift.OTHER_ROWS, Drift.MISSING_ROWS] if counts.replica < counts.primary else [Drift.OTHER_ROWS]


def _recorded(cluster: Snapshot, member: Member) -> dict[Drift, str]:
    return cluster.record.drift.get(member.name, {})
