"""Everything that the topology loop can do, as data. Each step is safe to repeat."""

from dataclasses import dataclass

from operator_py.api.external import Endpoint
from operator_py.api.record import Record
from operator_py.engines.history import History


@dataclass(frozen=True)
class News:
    """An event for the server's owner."""

    reason: str
    message: str
    warning: bool = False


@dataclass(frozen=True)
class Save:
    """Fails if anyone has changed the record since the snapshot."""

    record: Record
    news: News | None = None


@dataclass(frozen=True)
class Route:
    """Point `N-primary` at a member."""

    member: str


@dataclass(frozen=True)
class Label:
    member: str
    role: str
    serves_reads: bool


@dataclass(frozen=True)
class RequestRebuild:
    """Annotate the member's pod. An empty request withdraws the one before."""

    member: str
    request: str


@dataclass(frozen=True)
class Order:
    """Annotate a Galera member's pod, as its galera.sh reads it."""

    member: str
    order: str


@dataclass(frozen=True)
class Refuse:
    """Tell a restore's pod why its data is not taken."""

    pod: str
    cause: str


@dataclass(frozen=True)
class Restart:
    member: str
    news: News


@dataclass(frozen=True)
class Dismiss:
    """Remove a request's annotation."""

    annotation: str
    news: News | None = None


@dataclass(frozen=True)
class Follow:
    member: str
    source: str
    acknowledge: bool


@dataclass(frozen=True)
class Resume:
    member: str
    source: str
    acknowledge: bool


@dataclass(frozen=True)
class Fence:
    member: str


@dataclass(frozen=True)
class Detach:
    member: str


@dataclass(frozen=True)
class AwaitAcknowledgement:
    member: str
    required: bool


@dataclass(frozen=True)
class Open:
    member: str


@dataclass(frozen=True)
class Close:
    """Make a member read-only and end its clients' sessions."""

    member: str
    then: Save | None = None


@dataclass(frozen=True)
class CatchUp:
    """Have a Galera member apply all that its cluster has committed. Only one with a quorum can."""

    member: str
    then: Save


@dataclass(frozen=True)
class SkipHistory:
    """Have a Galera member that is on its own jump ahead in its GTIDs, and forget its binlogs."""

    member: str
    then: Save


@dataclass(frozen=True)
class OpenInCluster:
    member: str


@dataclass(frozen=True)
class EndSessions:
    member: str


@dataclass(frozen=True)
class StartCancelGuard:
    member: str


@dataclass(frozen=True)
class MarkLone:
    member: str
    lone: bool


@dataclass(frozen=True)
class Reset:
    """Take the clients' accounts and the GTID history from a closed member that holds no data."""

    member: str


@dataclass(frozen=True)
class ApplyAccounts:
    member: str
    then: Save


@dataclass(frozen=True)
class PurgeShared:
    """Purge the binlogs that hold nothing beyond `shared`, so that a rebuild sets aside only the rest."""

    member: str
    shared: History
    then: Save


@dataclass(frozen=True)
class Tune:
    """Try to set these options, with their values in SQL, and note on the pod which ones took."""

    member: str
    values: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class OpenForCopy:
    member: str


@dataclass(frozen=True)
class AdmitReaders(ApplyAccounts):
    """Make a member read-only, and only then give clients their accounts."""


@dataclass(frozen=True)
class FollowSource:
    member: str
    endpoint: Endpoint


@dataclass(frozen=True)
class ApplyFeed:
    """Apply what the feed receives, up to a relay log. Each new connection begins one."""

    member: str
    until: str


@dataclass(frozen=True)
class DropFeed:
    member: str


MigrationStep = OpenForCopy | AdmitReaders | FollowSource | ApplyFeed | DropFeed
KubernetesStep = Save | Route | Label | RequestRebuild | Order | Refuse | Restart | Dismiss
SqlStep = (
    Follow
    | Resume
    | Fence
    | Detach
    | AwaitAcknowledgement
    | Open
    | Close
    | CatchUp
    | SkipHistory
    | OpenInCluster
    | EndSessions
    | StartCancelGuard
    | MarkLone
    | Reset
    | ApplyAccounts
    | PurgeShared
    | Tune
    | MigrationStep
)
Step = KubernetesStep | SqlStep
StepThenSave = Close | CatchUp | SkipHistory | ApplyAccounts | PurgeShared


def describe(step: Step) -> str:
    member = getattr(step, "member", None)
    return f"{type(step).__name__} on {member}" if member else type(step).__name__


@dataclass(frozen=True)
class Decision:
    steps: tuple[Step, ...] = ()
    """Independent of each other, so they run at once and any may fail alone."""
    waiting: str = ""
    """Why there is no primary to write to, if there is none."""


def do(*steps: Step | None, waiting: str = "") -> Decision:
    return Decision(tuple(step for step in steps if step), waiting)
