"""One member: its volume, its process, and what each of the operator's steps does to them.

A step is a generator that yields between statements, where the world may move or the session may end.
"""

from dataclasses import dataclass
from typing import NamedTuple

from operator_py.engines.observation import Observation, Source


class Commit(NamedTuple):
    origin: str
    number: int
    row: int
    """What it wrote. Equal GTIDs with different rows are a divergence that no engine sees."""


GAP, ACCOUNTS = 0, -1
"""In place of a row, for the operator's own statements."""


class StatementFailedError(Exception):
    pass


@dataclass
class Stream:
    """A replica's connection to one start of its source. Either end may believe in it after it broke."""

    boot: str
    sent: int
    acknowledges: bool


class Server:
    def __init__(self, name, ordinal, ledger):
        self.name, self.ordinal, self.ledger = name, ordinal, ledger
        self.starts = 0
        self.lose_volume()

    def lose_volume(self):
        self.volume = self.source = None
        self.binlog, self.relay = [], []
        self.is_lone = False
        self.kill()

    def kill(self):
        self.boot = self.stream = None
        self.writable = self.awaits = self.acknowledges = self.receiving = self.applying = False
        self.stopping = self.closing = self.refused = False
        self.followers = {}
        self.clients = set()
        self.acknowledged = 0
        """How far into the binlog a replica has acknowledged."""
        if not self.binlog:
            self.waiters = 0
            """How many commits at the end of the binlog are not yet committed in the engine."""

    def start(self):
        self.starts += 1
        self.volume = self.volume or f"{self.ordinal:04x}{self.starts:04x}"
        self.boot = f"boot-{self.starts}"
        self.recover()
        self.waiters = 0
        self.writable = self.is_lone

    def shut_down(self):
        self.waiters = 0
        self.kill()

    def rows(self):
        return {commit.row for commit in self.binlog}

    def admits_a_client(self):
        return not self.closing and self.waiters < 3 and any(commit.row == ACCOUNTS for commit in self.binlog)

    def write(self, row, gap=1):
        self.binlog.append(Commit(self.origin, self.last_number() + gap, row))
        self.clients.add(row)
        self.waiters += 1
        if not self.awaits:
            self.release(len(self.binlog))

    def release(self, position):
        """Tell the clients that wait before this place in the binlog that they have committed."""
        for commit in self.binlog[len(self.binlog) - self.waiters : position]:
            self.waiters -= 1
            if commit.row > 0 and commit.row in self.clients:
                self.ledger.acknowledge(self, commit.row)

    def connect(self, source):
        position = self.position_in(source)
        if position is None:
            self.receiving, self.refused = False, True
        else:
            self.stream = source.followers[self.name] = Stream(source.boot, position, self.acknowledges)

    def receive(self, source, count):
        arrived = source.binlog[self.stream.sent : self.stream.sent + count]
        self.stream.sent += len(arrived)
        self.relay += [commit for commit in arrived if not self.skips(commit)]

    def apply(self, count):
        if self.applying and not self.awaits:
            self.binlog += self.relay[:count]
            del self.relay[:count]

    def observe(self):
        source = self.source and Source(
            member=self.source,
            receiving=self.receiving,
            connected=self.stream is not None,
            applying=self.applying,
            lag_seconds=len(self.relay) if self.stream and self.applying else None,
            error="the source's binlog lacks this GTID" if self.refused else "",
            beyond_repair=self.refused,
        )
        return Observation(
            name=self.name,
            volume=self.volume,
            boot=self.boot,
            source=source,
            acknowledges=self.acknowledges,
            awaits_acknowledgement=self.awaits,
            acknowledgers=sum(stream.acknowledges for stream in self.followers.values()),
            waiters=self.waiters,
            followers=frozenset(self.followers),
            starts_writable=self.is_lone,
            stopping=self.stopping,
            **self.progress(),
        )

    def stop_receiving(self):
        self.receiving, self.stream = False, None

    def start_receiving(self):
        self.before_a_thread_starts()
        self.receiving, self.refused = True, False

    def start_applying(self):
        self.before_a_thread_starts()
        self.applying = True

    def follow(self, source, acknowledge):
        self.stop_receiving()
        self.applying = False
        yield
        self.relay, self.acknowledges, self.refused = [], acknowledge, False
        yield
        self.source = source
        yield
        self.start_receiving()
        self.start_applying()

    def detach(self):
        self.stop_receiving()
        self.applying = self.acknowledges = False
        yield
        self.source, self.relay, self.refused = None, [], False

    def await_acknowledgement(self, required):
        self.awaits = required
        if not required:
            self.release(len(self.binlog))
        yield

    def close(self):
        if self.waiters:
            self.clients.clear()
            yield
        if self.waiters:
            raise StatementFailedError("Lock wait timeout exceeded")
        self.writable = False

    def end_sessions(self):
        self.clients.clear()
        yield

    def purge_shared(self):
        yield

    def take_copy(self, binlog, source):
        self.lose_volume()
        self.binlog, self.source = binlog, source

    def mark_lone(self, lone):
        self.is_lone = lone
        yield

    def apply_accounts(self):
        if not self.writable:
            raise StatementFailedError("The server is read-only")
        yield from self.commit_own(ACCOUNTS)

    def commit_own(self, what, gap=1):
        self.write(what, gap)
        yield from self.await_commits()

    def await_commits(self):
        for _ in range(6):
            if not self.waiters:
                return
            yield
        raise StatementFailedError("timed out")
