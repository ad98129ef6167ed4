"""Where MariaDB and MySQL differ, as measured on the real servers."""

from operator_py.engines.history import History
from tests.topology.simulation.server import GAP, Server


def history(commits):
    last = {origin: number for origin, number, _ in commits}
    return History(tuple(sorted((origin, 1, number) for origin, number in last.items())))


class MariaDB(Server):
    @property
    def origin(self):
        return f"0-{self.ordinal + 1}"

    def last_number(self):
        return self.binlog[-1].number if self.binlog else 0

    def recover(self):
        """Rows that waited are truncated. DDL cannot be rolled back."""
        self.relay = []
        while self.waiters and not self.is_lone and self.binlog[-1].row > 0:
            self.binlog.pop()
            self.waiters -= 1

    def before_a_thread_starts(self):
        if not (self.receiving or self.applying):
            self.relay = []

    def position_in(self, source):
        """Only the last GTID is compared."""
        held = self.relay or self.binlog
        gtids = [commit[:2] for commit in source.binlog]
        if not held:
            return 0
        return gtids.index(held[-1][:2]) + 1 if held[-1][:2] in gtids else None

    def skips(self, commit):
        return commit.origin == self.origin and not self.stream.acknowledges

    def progress(self):
        has_relay_log = self.receiving or self.applying
        executed = history(self.binlog)
        return {
            "executed": executed,
            "received": history(self.binlog + self.relay) if has_relay_log and self.relay else executed,
            "relay_log": self.boot if has_relay_log else None,
            "writable": self.writable,
            "own_origin": self.origin[1:],
        }

    def resume(self, acknowledge):
        self.start_applying()
        if self.acknowledges != acknowledge:
            self.stop_receiving()
            yield
            self.acknowledges = acknowledge
        yield
        self.start_receiving()

    def fence(self):
        if self.receiving:
            self.start_applying()
            yield
            self.stop_receiving()

    def open(self):
        if self.binlog:
            yield from self.commit_own(GAP, gap=100_000)
        self.writable = not self.stopping


class MySQL(Server):
    @property
    def origin(self):
        return f"{self.volume}-0000-0000-0000-000000000000"

    def last_number(self):
        origin = self.origin
        return next((commit.number for commit in reversed(self.binlog) if commit.origin == origin), 0)

    def recover(self):
        """What waited is committed."""
        self.relay = []

    def before_a_thread_starts(self):
        """The relay log is kept."""

    def shut_down(self):
        self.release(len(self.binlog))
        super().shut_down()

    def position_in(self, source):
        held = set(self.binlog + self.relay)
        if any(commit.origin == source.origin for commit in held.difference(source.binlog)):
            return None
        return next((n for n, commit in enumerate(source.binlog) if commit not in held), len(source.binlog))

    def skips(self, commit):
        return commit in self.relay or commit in self.binlog

    def progress(self):
        executed = history(self.binlog[: len(self.binlog) - self.waiters])
        return {
            "executed": executed,
            "received": history(self.binlog + self.relay) if self.relay or self.waiters else executed,
            "relay_log": self.boot if self.receiving or self.applying or self.relay else None,
            "writable": self.writable and not self.closing,
        }

    def resume(self, acknowledge):
        if self.acknowledges != acknowledge:
            self.stop_receiving()
            yield
            self.acknowledges = acknowledge
        yield
        self.start_receiving()
        self.start_applying()

    def fence(self):
        self.stop_receiving()
        yield
        self.start_applying()

    def open(self):
        yield
        self.writable = not self.stopping


ENGINES = {"MariaDB": MariaDB, "MySQL": MySQL}
