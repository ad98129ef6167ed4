"""Whether a member holds anything of its users, and how one that does not is made like new."""

from operator_py.engines import member
from operator_py.engines.engine import Engine
from operator_py.engines.naming import is_reserved_user
from operator_py.engines.observation import UserData
from operator_py.engines.quoting import Account
from operator_py.engines.recovery import catalog
from operator_py.engines.session import Session


def read(session: Session, *, database: str, username: str) -> UserData:
    """Everything counts as data but the accounts and the empty schema that the operator makes."""
    schemas = catalog.schemas(session)
    # Listing every object is slow on a large server, and needed only where there is no other schema.
    used = [name for name in schemas if name.lower() != database.lower()] or catalog.occupied(
        session, schemas
    )
    accounts = [Account(row["u"], row["h"]) for row in session.rows("SELECT user u, host h FROM mysql.user")]
    added = [each for each in accounts if each != Account(username) and not is_reserved_user(each.name)]
    return UserData(
        found=f"data in the schema {used[0]}" if used else f"the account {added[0]}" if added else "",
        admits_clients=admits_clients(session),
    )


def admits_clients(session: Session) -> bool:
    """Whether root has its real account. A restore's stand-in for a definer lacks this privilege."""
    root = Account("root").condition
    return bool(session.value(f"SELECT COUNT(*) FROM mysql.user WHERE {root} AND Create_user_priv = 'Y'"))


def reset(engine: Engine, session: Session, *, username: str) -> None:
    """Drop the clients' accounts and the GTID history, outside the binlog. No schema is touched."""
    engine.detach(session)
    engine.await_acknowledgement(session, required=False)
    member.mark_lone(session, lone=False)
    # Root last, so that a reset which is cut short is seen to be unfinished.
    session.run(f"DROP USER IF EXISTS {Account(username)}", f"DROP USER IF EXISTS {Account('root')}")
    member.close_client_sessions(engine, session)
    engine.forget_history(session)
