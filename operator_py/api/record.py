"""What must outlive the operator, the pods and the resource. Kept in the ConfigMap `N-state`."""

from enum import StrEnum
from typing import Any, Literal, Self

from pydantic import ConfigDict

from operator_py.api.external import Fingerprint
from operator_py.api.model import Model
from operator_py.api.settings import Settings

UNKNOWN_ACCOUNTS = "unknown"
TOO_NEW = "too-new"
"""In place of a volume's id, for data that its member's image cannot open."""


class _Stored(Model):
    model_config = ConfigDict(extra="ignore")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Term(_Stored):
    """One start of one member's server, on one volume, as the primary."""

    member: str
    volume: str
    boot: str
    version: str = ""


class Promotion(_Stored):
    cause: Literal["Failover", "Switchover"]
    started: float
    target: str | None = None
    closed: bool = False
    """The statement that made the old primary read-only has returned."""


class Tally(_Stored):
    """Promotions of one cause that moved the primary, each timed from its start to the appointment."""

    count: int = 0
    seconds: float = 0
    last_seconds: float = 0
    last_at: float = 0

    def after(self, started: float, now: float) -> "Tally":
        took = max(0.0, now - started)
        return Tally(count=self.count + 1, seconds=self.seconds + took, last_seconds=took, last_at=now)


class Rebuild(_Stored):
    volume: str
    """The data that is to be replaced. When the member answers with another, it has been."""
    boot: str
    """The start of the member's server in which the copy was last asked for."""
    donor: str
    keep: bool
    """The data has transactions, so its last binlogs are set aside."""

    @property
    def request(self) -> str:
        """As the member's rebuild.sh reads it."""
        return f"{self.volume} {self.donor}" + (" keep" if self.keep else "")


class Rebuilt(_Stored):
    at: float
    times: int
    """In a row, with no promotion between that would explain them."""


class Replacement(_Stored):
    """A physical restore, until the primary has its data."""

    offer: str
    donor: str
    replicas: dict[str, Rebuild]
    """What becomes of the others then."""
    closed: bool = False
    failure: str = ""
    failed: float = 0


class Sleep(_Stored):
    """A hibernation, from its start until the primary is back."""

    stage: Literal["Closing", "Closed", "Asleep", "Waking"]
    since: float


class Cluster(_Stored):
    """A Galera cluster, from its founding until it has lost its quorum for good."""

    name: str
    """The id of the founder's parked start. Galera lets no member of another name in."""
    trusted: dict[str, str]
    """Members whose data is a part of this cluster's history, each with its volume. Any other gets a copy."""
    apart: dict[str, float] = {}
    """Those of them that it has gone on without, and since when. They cannot be ahead of the primary."""
    behind: list[str] = []
    """Those that have not caught up since they were apart, or since the founding."""
    is_forking: bool = False
    """It was founded by force, and has yet to skip the GTIDs that the absent members may have used."""


class Move(_Stored):
    """A migration, from the moment that every member has the copy."""

    stage: Literal["Following", "Draining", "Leaving", "Promoted"]
    since: float = 0
    """When the cut-over was asked for."""
    is_forced: bool = False
    goal: str | None = None
    """Of a forced one: the source's GTIDs then, or nothing if it did not answer."""


class Drift(StrEnum):
    """A way in which a replica's data differs from the primary's, although replication reports no error."""

    MISSING_ROWS = "MissingRows"
    """A table without transactions has lost its rows there."""
    OTHER_ROWS = "OtherRows"
    """Such a table has other rows there, which may be the only good ones."""
    MISSING_TRANSACTIONS = "MissingTransactions"
    """The primary has GTIDs that no binlog holds."""
    MISSING_TABLES = "MissingTables"
    EXTRA_TABLES = "ExtraTables"


class Finding(_Stored):
    """The topology loop's answer to an `Inspection`."""

    inspection: str
    is_empty: bool
    """No volume holds users' data, and no client can log in."""
    holder: str = ""
    """A member that has such data."""


class Record(_Stored):
    format: Literal[1] = 1
    identity: str = ""
    """That of the data which it describes."""
    primary: Term | None = None
    acknowledgers: dict[str, str | None] = {}
    """Every replica that may acknowledge a commit, with the relay log that it had when `floor` was taken.
    A replica is added before it may, and removed after it no longer can."""
    floor: str = ""
    """A GTID set that every later primary must hold. What was acknowledged since is in those relay logs."""
    alone: Literal["OnlyMember", "NoReplica"] | None = None
    """Why the primary may be acknowledging commits that no replica has. Meanwhile none is promoted."""
    members: int = 0
    """How many members must exist."""
    promotion: Promotion | None = None
    deposed: str | None = None
    """The member that last handed over."""
    last_promotion: float = 0
    """When a promotion last ended, well or badly."""
    tallies: dict[str, Tally] = {}
    """By cause."""
    rebuilds: dict[str, Rebuild] = {}
    """Members whose data may be replaced at any moment. None of them is elected."""
    rebuilt: dict[str, Rebuilt] = {}
    drift: dict[str, dict[Drift, str]] = {}
    """By replica. Each text says what differs, and completes a sentence about that replica."""
    converts_tables: bool = False
    """Whether tables are converted to InnoDB unasked. Only once the server has had no other kind."""
    replacement: Replacement | None = None
    move: Move | None = None
    source: Fingerprint | None = None
    """The server that last passed as the migration's source."""
    source_origins: list[str] = []
    """The origins that the source's GTIDs have gained since the copy."""
    sleep: Sleep | None = None
    galera: Cluster | None = None
    finding: Finding | None = None
    last_offer: str = ""
    """The pod of the last physical restore, so that its data is not taken twice."""
    accounts: str = ""
    """A fingerprint of the accounts that were last applied. Empty only while no client can have logged in."""
    replication_login: str = ""
    """The same, of the password that replicas were to use then."""
    old_logins: list[str] = []
    """Members that may still be connected with an earlier one."""

    @property
    def is_promoted(self) -> bool:
        return self.move is not None and self.move.stage == "Promoted"

    def drift_without(self, member: str) -> dict[str, dict[Drift, str]]:
        return {name: kinds for name, kinds in self.drift.items() if name != member}

    def finding_for(self, settings: Settings | None) -> Finding | None:
        """The answer to the inspection that the settings ask for, once there is one."""
        asked = settings.inspection if settings else None
        return self.finding if asked and self.finding and self.finding.inspection == asked.id else None

    def for_data(self, settings: Settings | None) -> "Record":
        """It outlives a server whose volumes were deleted, and the next of that name starts afresh."""
        return self if settings is None or self.identity in ("", settings.identity) else Record()
