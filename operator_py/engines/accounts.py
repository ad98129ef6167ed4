"""Root, the application's account and its schema. Made on the primary, from where they replicate."""

import secrets
from dataclasses import dataclass, field

from operator_py.engines.engine import Engine
from operator_py.engines.quoting import Account, identifier
from operator_py.engines.session import Session

RESERVED_SCHEMAS = frozenset({"mysql", "sys", "information_schema", "performance_schema"})
MAX_PASSWORD_BYTES = 256  # MySQL's limit for caching_sha2_password


def is_reserved_user(name: str) -> bool:
    return name.lower() in ("root", "public", "mariadb.sys") or name.lower().startswith(("dba_", "mysql."))


def one_time_password() -> str:
    """With a character of each class, in case the owner has loaded a password validator."""
    return f"Aa1-{secrets.token_hex(14)}"


def fits_a_grant(schema: str) -> bool:
    return len(schema) + sum(map(schema.count, "_%\\")) <= 64


@dataclass(frozen=True)
class Accounts:
    database: str
    username: str
    password: str = field(repr=False)
    root_password: str = field(repr=False)


def apply(engine: Engine, session: Session, accounts: Accounts) -> None:
    """Safe to repeat. No account exists for a moment without its password."""
    root, application = Account("root"), Account(accounts.username)
    for account, password in ((root, accounts.root_password), (application, accounts.password)):
        credential = engine.credential(password)
        session.run(f"CREATE USER IF NOT EXISTS {account} {credential}", f"ALTER USER {account} {credential}")
    engine.grant_administration(session, root)
    session.run(f"CREATE DATABASE IF NOT EXISTS {identifier(accounts.database)}")
    engine.grant_schema(session, application, accounts.database)
