"""Root, the application's account and schema, and the operator's own passwords.

All are set on the primary, from where they replicate: MySQL lets nobody change an account on a replica.
"""

import hashlib
import hmac
import json
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from operator_py.api.passwords import ACCOUNTS, CLIENT_ACCOUNTS, OWN_ACCOUNTS, Password
from operator_py.engines import root
from operator_py.engines.engine import Engine
from operator_py.engines.quoting import Account, identifier
from operator_py.engines.session import Session

MAX_PASSWORD_BYTES = 256  # MySQL's limit for caching_sha2_password


def one_time_password() -> str:
    """With a character of each class, in case the owner has loaded a password validator."""
    return f"Aa1-{secrets.token_hex(14)}"


@dataclass(frozen=True)
class Accounts:
    database: str
    username: str
    passwords: Mapping[str, tuple[str, ...]] = field(repr=False)
    """What each account takes now, the published one first."""
    is_staged: bool

    @classmethod
    def read(cls, entries: Mapping[str, str], now: datetime) -> "Accounts":
        """From the entries of `N-accounts`."""
        stored = {account: Password.read(entries, account) for account in ACCOUNTS}
        return cls(
            database=entries["app-database"],
            username=entries["app-username"],
            passwords={account: password.accepted(now) for account, password in stored.items()},
            is_staged=any(password.is_staged for password in stored.values()),
        )

    @property
    def fingerprint(self) -> str:
        return self._digest([self.database, self.username, self.passwords])

    @property
    def replication_fingerprint(self) -> str:
        return self._digest(self.passwords["replication"][0])

    def _digest(self, content: object) -> str:
        """Keyed, because it is stored in a ConfigMap, where a plain hash would let passwords be guessed."""
        key = self.passwords["operator"][0].encode()
        return hmac.new(key, json.dumps(content).encode(), hashlib.sha256).hexdigest()[:16]

    def account(self, name: str) -> Account:
        return Account({"root": "root", "app": self.username}.get(name, f"dba_{name}"))


def apply(engine: Engine, session: Session, accounts: Accounts) -> None:
    """Safe to repeat. No account exists for a moment without its password."""
    for name in CLIENT_ACCOUNTS:
        account, passwords = accounts.account(name), accounts.passwords[name]
        session.run(f"CREATE USER IF NOT EXISTS {account} {engine.credential(passwords[0])}")
        engine.set_passwords(session, account, passwords)
    # Each member sets these for itself when it starts, and so may have dropped a second password.
    differing = astray(engine, session, accounts, OWN_ACCOUNTS)
    for name in OWN_ACCOUNTS:
        account, passwords = accounts.account(name), accounts.passwords[name]
        if account in differing or (len(passwords) > 1 and engine.login(session, account)):
            engine.set_passwords(session, account, passwords)
    root.grant(engine, session)
    session.run(f"CREATE DATABASE IF NOT EXISTS {identifier(accounts.database)}")
    engine.grant_schema(session, accounts.account("app"), accounts.database)


def astray(engine: Engine, session: Session, accounts: Accounts, among: Iterable[str]) -> list[Account]:
    """Those that `apply` would mend. One of our own that was dropped comes back only with a restart."""

    def is_right(name: str) -> bool:
        login = engine.login(session, accounts.account(name))
        return login.takes_only(accounts.passwords[name]) if login else name in OWN_ACCOUNTS

    return [accounts.account(name) for name in among if not is_right(name)]
