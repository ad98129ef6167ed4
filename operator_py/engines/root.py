"""Root's privileges: all that can neither write on a replica nor write past the binlog.

A stock dump switches the binlog off, and would then reach the primary alone. So the privileges for that are
in a role, which root has to ask for with `SET ROLE`. On some series they are also those for `SET GLOBAL`.
"""

from operator_py.engines.engine import Engine
from operator_py.engines.quoting import Account, literal
from operator_py.engines.session import Session

ROLE = "dba_admin"

_ROOT = Account("root")
_NOT_GRANTED_BY_NAME = {"GRANT OPTION", "PROXY", "USAGE"}


def grant(engine: Engine, session: Session) -> None:
    """Issues only the difference, as a replica of a later series may not know every privilege's name."""
    known = {row["Privilege"].upper() for row in session.rows("SHOW PRIVILEGES")} - _NOT_GRANTED_BY_NAME
    held, bypass = _held(session), engine.binlog_bypass(session)
    # Not ALL and then REVOKE: a session that logs in between the two keeps the privileges.
    missing = known - held - bypass - engine.read_only_bypass
    session.run(
        f"GRANT {', '.join(sorted(missing)) or 'USAGE'} ON *.* TO {_ROOT} WITH GRANT OPTION",
        f"CREATE ROLE IF NOT EXISTS {ROLE}",
        f"GRANT {', '.join(sorted(bypass))} ON *.* TO {ROLE}",
        f"GRANT {ROLE} TO {_ROOT}",
    )
    if held & bypass:
        session.run(f"REVOKE {', '.join(sorted(held & bypass))} ON *.* FROM {_ROOT}")


def can_bypass_binlog(engine: Engine, session: Session) -> bool:
    """Whether it can do so without the role."""
    return bool(_held(session) & engine.binlog_bypass(session))


def _held(session: Session) -> set[str]:
    rows = session.rows(
        f"""SELECT privilege_type AS p FROM information_schema.user_privileges
        WHERE grantee = {literal(str(_ROOT))}"""
    )
    return {row["p"] for row in rows}
