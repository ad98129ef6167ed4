"""What the members were last found to hold. Data only."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from operator_py.engines.storage_engines import Table


class RowCounts(NamedTuple):
    primary: int
    replica: int
    is_same_moment: bool = True
    """False where the replica cannot catch up, so that it may just be out of date."""


class TableDifference(NamedTuple):
    """Between a replica and the primary, when both had applied the same statements."""

    missing: tuple[str, ...] = ()
    extra: tuple[str, ...] = ()


class LockWaits(NamedTuple):
    """The tries to convert a table that ended because a transaction had it open."""

    tries: int = 0
    last_at: float = 0.0


@dataclass(frozen=True)
class EventSummary:
    enabled: tuple[str, ...] = ()
    held: tuple[str, ...] = ()
    is_scheduler_on: bool = True
    is_settled: bool = True
    """Every event's state has been noted for the next primary."""


@dataclass(frozen=True)
class Contents:
    primary_boot: str = ""
    """The start of the primary that the comparisons were made with."""
    tables: Mapping[Table, int] = field(default_factory=dict)
    """The primary's tables without transactions, and their sizes in bytes."""
    is_complete: bool = True
    """False if a table may have been missed, as while DDL was running."""
    merge_tables: tuple[Table, ...] = ()
    uncopyable: Mapping[str, tuple[Table, ...]] = field(default_factory=dict)
    """By member: its tables whose rows a physical copy of it would lack."""
    row_counts: Mapping[tuple[Table, str], RowCounts] = field(default_factory=dict)
    """By table without transactions, and start of a replica."""
    differences: Mapping[str, TableDifference] = field(default_factory=dict)
    """By start of a replica."""
    unverified: tuple[Table, ...] = ()
    """Under Galera: converted tables whose checksums have yet to be compared."""
    mismatched: Mapping[str, Table] = field(default_factory=dict)
    """By start of a replica: such a table that has another checksum there."""
    failures: Mapping[Table, str] = field(default_factory=dict)
    """Why the server did not convert a table."""
    lock_waits: Mapping[Table, LockWaits] = field(default_factory=dict)
    events: EventSummary | None = None
    """None unless the primary takes writes."""
    visited_boots: frozenset[str] = frozenset()
    """The starts of replicas that have been searched for enabled events."""
    answered: frozenset[str] = frozenset()
    """The annotations whose requests have been carried out or refused."""
