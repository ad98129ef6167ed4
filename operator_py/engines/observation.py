"""What a member says about itself. Data only."""

from dataclasses import dataclass, field
from typing import Literal

from operator_py.api.external import Target
from operator_py.engines.history import History


@dataclass(frozen=True)
class Source:
    """A replica's side of replication."""

    member: str
    """The member that it replicates from."""
    receiving: bool
    """The IO thread runs, connected or not."""
    connected: bool
    applying: bool
    lag_seconds: int | None = None
    error: str = ""
    beyond_repair: bool = False
    """Trying again cannot help: the source lacks the binlogs it needs, or its rows differ."""
    is_denied: bool = False
    """The source no longer takes the password that replication was started with."""
    peers: frozenset[str] = frozenset()
    """Under Galera, which has no one source: the members that it takes commits from."""


@dataclass(frozen=True)
class Feed:
    """A member's replication from the source of a migration."""

    target: Target
    state: Source
    received: History
    applied: History
    """With the transactions that were left out for being on accounts."""
    server: str = ""
    """The one that it last connected to, as in a `Fingerprint`."""
    binlog: str = ""
    offset: int = 0
    """How far it has read there."""
    next_stop: str = ""
    """If its applier waits for a check, or runs without a stop: the relay log at which it is to stop next."""

    @property
    def is_drained(self) -> bool:
        return self.applied.reaches(self.received)


@dataclass(frozen=True)
class Position:
    """How far a member's data has come in a Galera history."""

    history: str
    number: int
    is_doubtful: bool = False
    """It may hold a part of what came next."""


@dataclass(frozen=True)
class Standing:
    """A member's side of Galera."""

    state: Literal["Parked", "Adrift", "Joining", "Donating", "Synced"]
    """Parked: it runs without Galera, and waits for an order. Adrift: with Galera, but without a quorum."""
    position: Position | None
    """None for data that was never part of a cluster."""
    cluster: str = ""
    view: int = 0
    """Counts up whenever the members of its cluster change."""
    members: frozenset[str] = frozenset()
    """Of that view, itself included. Empty unless it has a quorum."""


@dataclass(frozen=True)
class UserData:
    """What a member holds, as far as `bootstrapFrom` depends on it."""

    found: str = ""
    """The first thing found that its users made, such as "the account 'a'@'%'". Empty if there is none."""
    admits_clients: bool = False


@dataclass(frozen=True)
class Observation:
    name: str
    volume: str
    """Made when the data was, so an emptied or replaced volume shows."""
    boot: str
    """Made at each start of the server."""
    executed: History
    received: History
    """All that it has executed or still can: its relay log and its commits in flight too."""
    writable: bool
    version: str = ""
    started_with: str = ""
    """A fingerprint of the `myCnf` that the server read."""
    source: Source | None = None
    feed: Feed | None = None
    relay_log: str | None = None
    """Stays the same for as long as nothing that it acknowledged can have been discarded."""
    acknowledges: bool = False
    """It will acknowledge what it receives."""
    awaits_acknowledgement: bool = False
    """Its own commits wait for a replica, and never give up."""
    acknowledgers: int = 0
    """Connected replicas that acknowledge."""
    waiters: int = 0
    """Commits that are waiting for one of them."""
    followers: frozenset[str] = frozenset()
    starts_writable: bool = False
    """Its volume is marked as that of a lone member."""
    half_restored: bool = False
    """A restore has begun to load it, and has not ended."""
    stopping: bool = False
    """Its pod has begun to shut it down."""
    own_origin: str = ""
    """Unless it acknowledges, it skips transactions from an origin that ends like this, and reports no error.
    MariaDB does that with its own server id, although crash recovery may have dropped them from its data."""
    galera: Standing | None = None
    purged: History = field(default_factory=History)
    """MySQL: what it has executed, and its binlogs do not hold."""
    ddl_count: int = 0
    """Counts up when a table or a scheduled event may have changed."""
    needs_cancel_guard: bool = False
    user_data: UserData | None = None
    """Asked only during an inspection."""

    def lacks_own(self, history: History) -> History:
        missing = (history - self.executed).spans
        return History.of(span for span in missing if self.own_origin and span[0].endswith(self.own_origin))

    def has_skipped_own(self, history: History) -> bool:
        """It has gone past one of them. Within a domain, the numbers of all servers count up together."""
        return any(
            origin.partition("-")[0] == lacking.partition("-")[0] and reached > last
            for lacking, _, last in self.lacks_own(history).spans
            for origin, _, reached in self.executed.spans
        )
