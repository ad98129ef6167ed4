"""What the rest of the operator may ask of a database engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from operator_py.engines.logins import Login
from operator_py.engines.observation import Observation
from operator_py.engines.quoting import Account
from operator_py.engines.session import Session


@dataclass(frozen=True)
class Upstream:
    """How a replica reaches its primary."""

    host: str
    port: int
    user: str
    password: str = field(repr=False)


class Engine(Protocol):
    images: Mapping[str, str]
    """The official image of each supported release series, oldest first."""
    upgrades_from: Mapping[str, Sequence[str]]
    """The earlier series whose data each series can open."""
    option_sections: Sequence[str]
    """Those of an option file that the server reads, also with `-` and its series after them."""
    least_memory: int
    """The smallest memory limit that the server starts and works under, in bytes."""
    kill: str
    """The statement that ends a session without telling any waiting client that it committed."""
    longest_user_name: int
    trimmed_from_user_names: str
    """Characters that the server drops from both ends of an account's name."""
    uncopied_engines: frozenset[str]
    """The storage engines whose rows a physical copy lacks."""
    read_only_bypass: frozenset[str]
    """The privileges that let a session write on a replica."""

    def observe(self, session: Session) -> Observation: ...

    def follow(self, session: Session, upstream: Upstream, *, acknowledge: bool) -> None:
        """Replicate from a new source. Discards the relay log."""

    def resume(self, session: Session, upstream: Upstream, *, acknowledge: bool) -> None:
        """Connect to the same source again, keeping the relay log where the engine can."""

    def fence(self, session: Session) -> None:
        """Stop receiving, and go on applying what was received."""

    def detach(self, session: Session) -> None:
        """Stop being a replica."""

    def forget_history(self, session: Session) -> None:
        """Delete every binlog and GTID of a member that is no replica."""

    def await_acknowledgement(self, session: Session, *, required: bool) -> None:
        """Switch semi-sync. Switching it off tells every waiting client that it committed."""

    def open_for_writes(self, session: Session) -> None:
        """Does nothing on a member that is stopping."""

    def close_for_writes(self, session: Session) -> None:
        """When this returns, no commit is in flight."""

    def is_option(self, session: Session, variable: str) -> bool:
        """False for a variable that no option file can set."""

    def credential(self, password: str) -> str:
        """The IDENTIFIED clause for a password, such that the binlog holds only its hash."""

    def login(self, session: Session, account: Account) -> Login | None:
        """None if there is no such account."""

    def set_passwords(self, session: Session, account: Account, passwords: Sequence[str]) -> None:
        """Exactly these one or two, on each replica too. One that it already takes works throughout."""

    def binlog_bypass(self, session: Session) -> frozenset[str]:
        """The privileges that let a session switch its binlog off."""

    def grant_schema(self, session: Session, account: Account, schema: str) -> None:
        """Every privilege on exactly this schema."""

    def jdbc_uri(self, host: str, port: int, *, database: str, user: str, password: str, tls: bool) -> str:
        """As the engine's own JDBC driver reads it."""
