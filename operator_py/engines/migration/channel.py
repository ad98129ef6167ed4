"""A primary's replication from the source. It has a channel of its own, so its filter reaches no replica."""

import zlib
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from operator_py.api.external import CA_KEY, Endpoint, External
from operator_py.engines.history import History
from operator_py.engines.session import Session

CA_FILE = f"/etc/dba/tls/{CA_KEY}"
IGNORED_TABLES = "mysql.%"
"""Both engines also hold every statement on an account against this."""
_FIRST_DOMAIN = _DOMAINS = 1_000_000


def side_domain(identity: str) -> int:
    """For our commits before the cut-over. Each server has its own, as a source may have one too."""
    return _FIRST_DOMAIN + zlib.crc32(identity.encode()) % _DOMAINS


class Channel(Protocol):
    oldest_source: str
    dumps_earlier_series: bool
    longest_password: int
    """In bytes, as replication takes it."""
    privileges: Sequence[str]
    """What the account on the source needs, on everything. A view that calls a function takes EXECUTE."""

    def client_options(self, source: External, ca_file: Path) -> list[str]:
        """The TLS options of the engine's own programs."""

    def write_in(self, session: Session, domain: int) -> None:
        """The GTID domain of this session, and of every new one."""

    def apart(self, session: Session, identity: str) -> AbstractContextManager[None]:
        """Writes in the `side_domain` for a while."""

    def start_at(self, session: Session, position: History, *, is_primary: bool) -> None:
        """Has a member count the copy's transactions as its own. The primary comes first."""

    def letting_accounts_change(self, session: Session) -> AbstractContextManager[None]:
        """Makes the member read-only for clients first, and leaves it so."""

    def follow(self, session: Session, endpoint: Endpoint) -> None:
        """Receives from what the member has committed, and applies nothing yet. Discards the relay log."""

    def apply_until(self, session: Session, relay_log: str) -> None:
        """Applies what comes before that relay log, and stops there.

        Neither engine can be kept from connecting again by itself, to whichever server the name then leads.
        But each connection begins a new relay log, so nothing of it is applied unchecked.
        """

    def drop(self, session: Session) -> None:
        """Leaves neither the channel nor its password."""
