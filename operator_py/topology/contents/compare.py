"""Lists the members' tables, and compares each replica's with the primary's."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from operator_py.engines import ENGINES, member, tables
from operator_py.engines.history import History
from operator_py.engines.recovery import TOOLKITS
from operator_py.engines.session import NO_SUCH_TABLE, Session, SqlError
from operator_py.engines.storage_engines import MERGE, NON_TRANSACTIONAL, Table
from operator_py.topology import roster
from operator_py.topology.contents.conversion import has_data
from operator_py.topology.contents.model import Contents, RowCounts, TableDifference
from operator_py.topology.snapshot import Member, Snapshot

_CATCH_UP_SECONDS = 1.0
_COUNTING_SECONDS = 10.0
"""The rest of a large number of tables is left to the next comparison."""


@dataclass(frozen=True)
class Comparison:
    kind: str
    cluster: Snapshot
    primary: Member
    sessions: Mapping[str, Session]
    """By member. An unreachable member has no session, and what was known of it stays."""

    def run(self, last: Contents) -> Contents:
        assert self.primary.seen, "only a primary that answers is compared with"
        if last.primary_boot != self.primary.seen.boot:
            last = replace(last, primary_boot=self.primary.seen.boot, row_counts={}, failures={})
        ddl_count, was_ddl_running = self._ddl_count(), tables.is_ddl_running(self._own)
        own = tables.list_all(self._own)
        catalogs = {self.primary.name: own}
        for replica in self._replicas:
            with suppress(SqlError):
                catalogs[replica.name] = tables.list_all(self.sessions[replica.name])
        # The engine of a table that is locked for DDL may be unknown for the moment.
        locked = {(table.schema, table.name) for table in own if not table.engine}
        sizes = {table: size for table, size in last.tables.items() if (table.schema, table.name) in locked}
        sizes |= {t: tables.size(self._own, t) for t in own if t.engine in NON_TRANSACTIONAL}
        catalogs[self.primary.name] = sorted({*own, *sizes})
        uncopied = ENGINES[self.kind].uncopied_engines
        return replace(
            self._verified(last, own),
            tables=sizes,
            is_complete=not was_ddl_running,
            merge_tables=tuple(table for table in own if table.engine == MERGE),
            uncopyable={**last.uncopyable}
            | {name: tuple(t for t in found if t.engine in uncopied) for name, found in catalogs.items()},
            row_counts=self._row_counts(list(sizes), last.row_counts),
            differences=self._differences(catalogs, None if was_ddl_running else ddl_count),
            failures={table: cause for table, cause in last.failures.items() if table in sizes},
            lock_waits={table: waits for table, waits in last.lock_waits.items() if table in sizes},
        )

    @property
    def _own(self) -> Session:
        return self.sessions[self.primary.name]

    @property
    def _replicas(self) -> list[Member]:
        return [each for each in self.cluster.others(self.primary) if each.name in self.sessions]

    def _differences(
        self, catalogs: Mapping[str, list[Table]], ddl_count: int | None
    ) -> dict[str, TableDifference]:
        """A difference counts only if no DDL was under way from before the primary's list until the end.

        `ddl_count` is from then, or None if some was running.
        """
        wanted, found = set(map(str, catalogs[self.primary.name])), {}
        for replica in self._replicas:
            if not (replica.seen and replica.name in catalogs and self._can_catch_up(replica)):
                continue
            if set(map(str, catalogs[replica.name])) == wanted:
                found[replica.seen.boot] = TableDifference()
                continue
            with suppress(SqlError):
                if ddl_count is not None and self._catches_up(replica, self._executed()):
                    held = set(map(str, tables.list_all(self.sessions[replica.name])))
                    if self._ddl_count() == ddl_count:
                        found[replica.seen.boot] = TableDifference(
                            tuple(sorted(wanted - held)), tuple(sorted(held - wanted))
                        )
        return found

    def _verified(self, contents: Contents, present: list[Table]) -> Contents:
        """Galera replicates MyISAM's writes as statements, so each member may have other values."""
        names, mismatched = set(map(str, present)), dict(contents.mismatched)
        left = [table for table in contents.unverified if str(table) in names]
        replicas = [each for each in self._replicas if self._can_catch_up(each)]
        awaited = [
            each
            for each in self.cluster.others(self.primary)
            if each.has_volume and each not in replicas and each.name not in self.cluster.record.drift
        ]
        for table in [] if awaited else left[:]:
            with suppress(SqlError), tables.without_writes(self._own, table):
                if all(self._catches_up(each, self._executed()) for each in replicas):
                    own = tables.checksum(self._own, table)
                    for each in replicas:
                        if each.seen and tables.checksum(self.sessions[each.name], table) != own:
                            mismatched[each.seen.boot] = table
                    left.remove(table)
        return replace(contents, unverified=tuple(left), mismatched=mismatched)

    def _row_counts(
        self, of: list[Table], known: Mapping[tuple[Table, str], RowCounts]
    ) -> dict[tuple[Table, str], RowCounts]:
        """Once for each start of a replica, as replication keeps equal tables equal."""
        deadline, counts = time.monotonic() + _COUNTING_SECONDS, {}
        for replica in self.cluster.others(self.primary):
            if replica.seen is None or not has_data(replica):
                continue
            for table in of:
                if (key := (table, replica.seen.boot)) in known:
                    counts[key] = known[key]
                elif replica.name in self.sessions and time.monotonic() < deadline:
                    with suppress(SqlError):
                        if found := self._count(table, replica):
                            counts[key] = found
        return counts

    def _count(self, table: Table, replica: Member) -> RowCounts | None:
        """Holds up the table's writers only where a first look finds different numbers."""
        own, theirs = tables.count_rows(self._own, table), self._count_on(replica, table)
        if own == theirs:
            return RowCounts(own, own)
        if roster.why_copy(self.cluster, replica, self.primary) and not self.cluster.settings.galera:
            return RowCounts(own, theirs or 0, is_same_moment=False)
        if not (self._can_catch_up(replica) and self._catches_up(replica, self._executed())):
            return None
        with tables.without_writes(self._own, table):
            own, has_caught_up = (
                tables.count_rows(self._own, table),
                self._catches_up(replica, self._executed()),
            )
            return RowCounts(own, self._count_on(replica, table) or 0) if has_caught_up else None

    def _count_on(self, replica: Member, table: Table) -> int | None:
        try:
            return tables.count_rows(self.sessions[replica.name], table)
        except SqlError as error:
            if error.code != NO_SUCH_TABLE:
                raise
            return None

    def _can_catch_up(self, replica: Member) -> bool:
        is_applying = replica.source is not None and replica.source.applying
        return is_applying and replica.is_connected_to(self.primary)

    def _catches_up(self, replica: Member, wanted: History) -> bool:
        """A replica cannot fetch what no binlog holds, so that is not waited for."""
        assert self.primary.seen, "only a primary that answers is compared with"
        wanted, deadline = wanted - self.primary.seen.purged, time.monotonic() + _CATCH_UP_SECONDS
        while not TOOLKITS[self.kind].executed(self.sessions[replica.name]).contains(wanted):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
        return True

    def _executed(self) -> History:
        return TOOLKITS[self.kind].executed(self._own)

    def _ddl_count(self) -> int:
        return sum(member.counters(self._own, *tables.DDL_COUNTERS))
