"""One look at a server: all that a decision may depend on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from operator_py.api.external import Endpoint, Fingerprint
from operator_py.api.record import Record
from operator_py.api.settings import Settings
from operator_py.api.tasks import ArchiveReport
from operator_py.api.tls import ServedTls, fingerprint
from operator_py.api.versions import series_of
from operator_py.engines.history import History
from operator_py.engines.observation import Observation, Source, Standing, UserData
from operator_py.engines.option_changes import Context
from operator_py.topology.contents.model import Contents

SLOW_SECONDS = 5.0


class Tuned(NamedTuple):
    """That one start of a server was brought as near to one `myCnf` as it can be without a restart."""

    boot: str = ""
    target: str = ""
    live: tuple[str, ...] = ()


@dataclass(frozen=True)
class Template:
    """What a new pod would be made from."""

    revision: str = ""
    my_cnf: str = ""
    context: Context = field(default_factory=Context)

    @property
    def name(self) -> str:
        return fingerprint(f"{self.revision}\n{self.my_cnf}".encode())[:8]


@dataclass(frozen=True)
class Pod:
    uid: str
    address: str | None = None
    ready: bool = True
    terminating: bool = False
    revision: str = ""
    my_cnf: str = ""
    tuned: Tuned = field(default_factory=Tuned)
    role: str | None = None
    serves_reads: bool = False
    rebuild_request: str = ""
    galera_order: str = ""
    trouble: str = ""
    """What Kubernetes says is wrong with it."""
    last_words: str = ""
    """The error that its container last ended with, after a colon."""
    is_stuck: bool = False
    """Its container has never started, or has ended more than once and is not running."""
    has_crashed: bool = False
    has_newer_data: bool = False
    """Its start script found data of a later series than its image."""


@dataclass(frozen=True)
class Offer:
    """A restore's pod that has physical data ready to be copied."""

    pod: str
    uid: str
    host: str
    since: float


@dataclass(frozen=True)
class Archiving:
    since: float
    """When we began to ask."""
    report: ArchiveReport | None = None
    """The last from an archiver that had caught up."""
    gtid: str = ""
    trouble: str = ""


@dataclass(frozen=True)
class Sighting:
    """What the source of a migration said."""

    at: float
    """When it was asked."""
    position: History = field(default_factory=History)
    is_read_only: bool = False
    is_fed: bool = False
    """It takes another server's commits."""
    still_since: float = 0
    """From when it has been seen read-only at that position."""
    trouble: str = ""
    """Why it did not answer, or can no longer be followed."""
    is_wrong: bool = False
    """What answered is not the source."""
    fingerprint: Fingerprint | None = None
    origins: frozenset[str] = frozenset()
    """Of its GTIDs."""
    has_sent_feed: bool | None = None
    """Whether what the primary's waiting feed has received is this server's. None until that is checked."""
    was_misled: bool = False
    """The last feed that was checked had reached another server than the operator does."""
    lag: int | None = None
    """The feed's, in seconds, which the engine does not report while the applier waits for a check."""


@dataclass(frozen=True)
class Audit:
    """How the members that answered compared with the Secrets, some seconds ago."""

    certificate: str
    behind: tuple[str, ...] = ()
    """Members that present another."""
    accounts: str = ""
    astray: tuple[str, ...] = ()
    """Accounts that have other passwords on the primary than were applied."""
    is_staged: bool = False
    """A rotation has begun, and its new passwords work wherever clients are sent."""
    used_percent: Mapping[str, int] = field(default_factory=dict)
    """Of each member's volume."""


@dataclass(frozen=True)
class Member:
    name: str
    ordinal: int
    pod: Pod | None = None
    has_volume: bool = True
    seen: Observation | None = None
    """Its answer in this round. Replicas are asked before the primary."""
    silent_for: float = 0
    gone: bool = False
    """Certainly not running. A member that is only silent may be doing anything."""
    trouble: str = ""
    """Why it did not answer, or why the last step on it failed."""

    @property
    def source(self) -> Source | None:
        return self.seen.source if self.seen else None

    @property
    def standing(self) -> Standing | None:
        return self.seen.galera if self.seen else None

    @property
    def user_data(self) -> UserData | None:
        return self.seen.user_data if self.seen else None

    @property
    def executed(self) -> History:
        return self.seen.executed if self.seen else History()

    @property
    def received(self) -> History:
        return self.seen.received if self.seen else History()

    @property
    def version(self) -> str:
        return self.seen.version if self.seen else ""

    @property
    def series(self) -> str:
        return series_of(self.version)

    @property
    def is_stopping(self) -> bool:
        return bool((self.seen and self.seen.stopping) or (self.pod and self.pod.terminating))

    @property
    def is_slow(self) -> bool:
        """It missed this round and nothing else is known against it, as happens on any busy node."""
        is_well = self.pod is not None and self.pod.ready and not (self.gone or self.is_stopping)
        return self.seen is None and is_well and self.silent_for < SLOW_SECONDS

    @property
    def is_acknowledging(self) -> bool:
        return bool(self.seen and self.seen.acknowledges and self.source and self.source.receiving)

    def follows(self, other: "Member") -> bool:
        return self.source is not None and other.name in (self.source.member, *self.source.peers)

    def is_connected_to(self, other: "Member") -> bool:
        return self.source is not None and self.follows(other) and self.source.connected


def that_matter(members: list[Member], settings: Settings, record: Record) -> list[Member]:
    """Of all ordinals, those that are wanted, and any others that may hold data or acknowledge."""
    others = [
        member.ordinal + 1
        for member in members
        if member.pod or member.name in record.acknowledgers or (member.has_volume and not record.primary)
    ]
    return members[: max(settings.replicas, record.members, *others)]


@dataclass(frozen=True)
class Snapshot:
    settings: Settings
    record: Record
    members: tuple[Member, ...]
    now: float
    accounts: str
    """A fingerprint of the accounts that the Secrets ask for."""
    replication_login: str = ""
    """The same, of the password that a replica is given."""
    has_service: bool = True
    routed_to: str | None = None
    stalled_for: float = 0
    """How long the primary has been without a replica that acknowledges."""
    switchover_to: str | None = None
    force_primary: str | None = None
    rebuild_member: str | None = None
    offer: Offer | None = None
    archiving: Archiving | None = None
    """None unless binlogs are archived."""
    tls: ServedTls | None = None
    audit: Audit | None = None
    template: Template | None = None
    """None until the StatefulSet has taken in the one that goes with the settings."""
    approved: str | None = None
    running_job: str = ""
    """A pod that is backing the server up, or restoring it."""
    is_hands_off: bool = False
    endpoint: Endpoint | None = None
    """Of a migration's source, as are the next two."""
    sighting: Sighting | None = None
    promote: str | None = None
    contents: Contents | None = field(default_factory=Contents)
    """None until the members' tables have been listed."""
    convert_tables: str | None = None
    resume_events: str | None = None
    departed: tuple[str, ...] = ()
    """Members that were scaled away, and whose volumes are still there."""

    def member(self, name: str | None) -> Member | None:
        return next((member for member in self.members if member.name == name), None)

    @cached_property
    def primary(self) -> Member | None:
        """The recorded one, whatever has become of it."""
        return self.member(self.record.primary.member) if self.record.primary else None

    @cached_property
    def serving(self) -> Member | None:
        """The primary, if it answers as the very process that was appointed."""
        term, seen = self.record.primary, self.primary and self.primary.seen
        return (
            self.primary if term and seen and (seen.volume, seen.boot) == (term.volume, term.boot) else None
        )

    @cached_property
    def floor(self) -> History:
        return History.parse(self.record.floor)

    @property
    def is_migrating(self) -> bool:
        return self.settings.migration is not None and not self.record.is_promoted

    @property
    def follows_source(self) -> bool:
        """It has the copy, and is to stay read-only."""
        return self.is_migrating and not self.settings.awaits_data

    @property
    def password_audit(self) -> Audit | None:
        """None if it was of other passwords than the Secrets have now."""
        return self.audit if self.audit and self.audit.accounts == self.accounts else None

    def others(self, member: Member) -> list[Member]:
        return [other for other in self.members if other.name != member.name]

    def is_leaving(self, member: Member) -> bool:
        return member.ordinal >= self.settings.replicas
