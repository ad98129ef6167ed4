"""A member's replication from outside. As in both engines, it connects again by itself, and asks nobody."""

from dataclasses import dataclass, field, replace

from operator_py.api.external import Endpoint
from operator_py.engines.observation import Feed, Source
from tests.topology.simulation import engines
from tests.topology.simulation.engines import history
from tests.topology.simulation.migration.outside import Outsider, domain_of
from tests.topology.simulation.server import ACCOUNTS, StatementFailedError


@dataclass
class Channel:
    endpoint: Endpoint
    relay: list = field(default_factory=list)
    """Commits, each with the number of its relay log."""
    last_log: int = 1
    until: int = 0
    receiving: bool = True
    applying: bool = False
    peer: Outsider | None = None
    boot: int | None = None
    """Of the peer, while it is connected."""
    sent: int = 0
    error: str = ""

    def connect(self, peer, held):
        position = peer.first_missing(held + [commit for _, commit in self.relay])
        if position is None:
            self.receiving, self.error = False, "refused"
        else:
            self.peer, self.boot, self.sent, self.error = peer, peer.boot, position, ""
            self.last_log += 1

    def receive(self, count):
        arrived = self.peer.binlog[self.sent : self.sent + count]
        self.sent += len(arrived)
        self.relay += [(self.last_log, commit) for commit in arrived]


class Fed:
    """What a member of either engine gains."""

    channel = None
    is_migrating = True

    def kill(self):
        super().kill()
        if self.channel:
            self.channel = Channel(self.channel.endpoint, receiving=False) if self.volume else None

    def apply_feed(self, count):
        channel = self.channel
        while count and channel.relay and channel.relay[0][0] < channel.until:
            commit, count = channel.relay.pop(0)[1], count - 1
            if commit not in self.binlog:
                self.binlog.append(commit)
                self.waiters += self.awaits
        reached = channel.relay[0][0] if channel.relay else channel.last_log
        channel.applying = bool(self.waiters) or reached < channel.until

    def observe(self):
        seen, channel = super().observe(), self.channel
        if channel is None:
            return seen
        is_connected, peer = channel.boot is not None, channel.peer
        state = Source(
            *("", channel.receiving, is_connected, channel.applying),
            lag_seconds=len(channel.relay) if is_connected and channel.applying else None,
            error=channel.error,
            beyond_repair=channel.error == "refused",
            is_denied=channel.error == "denied",
        )
        applied = self.binlog[: len(self.binlog) - self.waiters]
        received = history(self.binlog + [commit for _, commit in channel.relay])
        feed = Feed(channel.endpoint.source.target, state, received, history(applied))
        if peer:
            stop = "" if channel.applying else str(max(channel.until, 1) + 1)
            feed = replace(
                feed, server=peer.id, binlog="binlog", offset=peer.offset(channel.sent), next_stop=stop
            )
        return replace(seen, feed=feed)

    def open_for_copy(self):
        yield
        self.writable = True

    def admit_readers(self):
        self.writable = False
        yield from self.commit_own(ACCOUNTS)

    def follow_source(self, endpoint):
        yield from self.drop_feed()
        yield
        self.channel = Channel(endpoint)

    def apply_until(self, relay_log):
        yield
        if self.channel is None:
            raise StatementFailedError("There is no such channel")
        self.channel.until, self.channel.applying = int(relay_log), True

    def drop_feed(self):
        """It cannot be stopped while one of its commits waits."""
        if self.channel:
            self.channel = Channel(self.channel.endpoint, receiving=False)
            yield from self.await_commits()
            self.channel = None


class MariaDB(Fed, engines.MariaDB):
    @property
    def origin(self):
        return f"{9 if self.is_migrating else 0}-{self.ordinal + 1}"

    def last_number(self):
        domain = domain_of(self.origin)
        return next((c.number for c in reversed(self.binlog) if domain_of(c.origin) == domain), 0)


class MySQL(Fed, engines.MySQL):
    pass
