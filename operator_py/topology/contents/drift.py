"""What recorded drift means for a replica, and how it is read from a comparison. Pure."""

from operator_py.api.messages import listed
from operator_py.api.names import FORCED
from operator_py.api.record import Drift
from operator_py.engines.storage_engines import MEMORY, Table
from operator_py.topology.contents.model import RowCounts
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
    """Drift is relative to the primary, so the winner's differences become those of the other members."""
    drift = cluster.record.drift_without(winner.name)
    if _recorded(cluster, winner):
        drift |= {other.name: _relative_to(cluster, other, winner) for other in cluster.others(winner)}
    return {name: kinds for name, kinds in drift.items() if kinds}


def _relative_to(cluster: Snapshot, member: Member, winner: Member) -> dict[Drift, str]:
    own, kinds = _recorded(cluster, winner), dict(_recorded(cluster, member))
    is_counted_anew = Drift.OTHER_ROWS in _of_rows(cluster, winner, winner)
    has_more_rows = Drift.OTHER_ROWS in own and Drift.MISSING_ROWS not in own
    text = kinds.get(Drift.OTHER_ROWS)
    if text and (is_counted_anew or (has_more_rows and text == own[Drift.OTHER_ROWS])):
        kinds = {kind: each for kind, each in kinds.items() if each != text}
    elif has_more_rows and not is_counted_anew:
        # It may also have rows that the winner lacks, so it is neither promoted nor rebuilt unasked.
        text = f"lacks rows that {winner.name} had when it was promoted"
        kinds = dict.fromkeys((Drift.MISSING_ROWS, Drift.OTHER_ROWS), text) | kinds
    elif Drift.MISSING_ROWS in own and Drift.MISSING_ROWS not in kinds:
        kinds[Drift.OTHER_ROWS] = f"has rows that {winner.name} lacked when it was promoted"
    if Drift.MISSING_TABLES in own and Drift.MISSING_TABLES not in kinds:
        kinds[Drift.EXTRA_TABLES] = f"has tables that {winner.name} lacked when it was promoted"
    return kinds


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
        drift = _of_rows(cluster, replica, primary) | drift
    if cluster.convert_tables == FORCED and Drift.OTHER_ROWS in drift:
        drift[Drift.MISSING_ROWS] = drift.pop(Drift.OTHER_ROWS)
    return {kind: text for kind, text in drift.items() if text}


def _of_rows(cluster: Snapshot, replica: Member, primary: Member) -> dict[Drift, str]:
    """What the last counts show, of the tables that are not InnoDB yet."""
    if cluster.contents is None or replica.seen is None:
        return {}
    rebuilt, drift = cluster.record.rebuilt.get(replica.name), dict[Drift, str]()
    is_copy = rebuilt is not None and rebuilt.at > cluster.record.last_promotion
    for table in cluster.contents.tables:
        counts = cluster.contents.row_counts.get((table, replica.seen.boot), RowCounts(0, 0))
        if counts.is_same_moment or table in uncopyable(cluster, primary):
            text = f"has {counts.replica} rows in {table}, where the primary has {counts.primary}"
            drift = dict.fromkeys(_kinds(table, counts, is_copy=is_copy), text) | drift
    return drift


def _kinds(table: Table, counts: RowCounts, *, is_copy: bool) -> list[Drift]:
    """A clone or a restart explains missing rows. Otherwise the replica may hold the only copy of a row.

    `is_copy` says that the replica has been rebuilt under the present primary.
    """
    if counts.primary == counts.replica:
        return []
    if counts.replica > counts.primary:
        is_only_behind = table.engine == MEMORY and not counts.is_same_moment
        return [Drift.MISSING_ROWS if is_only_behind else Drift.OTHER_ROWS]
    if table.engine == MEMORY or is_copy or not counts.replica:
        return [Drift.MISSING_ROWS]
    return [Drift.OTHER_ROWS, Drift.MISSING_ROWS]


def _recorded(cluster: Snapshot, member: Member) -> dict[Drift, str]:
    return cluster.record.drift.get(member.name, {})
