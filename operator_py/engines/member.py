"""What is said to a member in the same words on both engines.

The lock, the table and the accounts named here are shared with the pod's own scripts in the `pods` role.
"""

from collections.abc import Mapping
from typing import Any

from operator_py.api.versions import plain
from operator_py.engines.engine import Engine
from operator_py.engines.quoting import literal
from operator_py.engines.session import LOCK_WAIT_TIMEOUT, NO_QUORUM, UNKNOWN_THREAD, Session, SqlError

OPERATOR_USER = "dba_operator"
REPLICATION_USER = "dba_replication"
BACKUP_USER = "dba_backup"
SHUTDOWN_USER = "dba_local"
CA_FILE = "/etc/dba/tls/ca.crt"

FOR_EVER = 2**32 - 1
"""The longest that a commit can be told to wait for a replica: 49 days, in milliseconds."""

CANCEL_GUARD_LOCK = "dba.cancel_guard"
IS_STOPPING = "IS_USED_LOCK('dba.stopping') IS NOT NULL"

# A table is the one thing that SQL can both create and remove, and a start script can see as a file.
_LONE_MARK = "dba_starts_writable"
RESTORE_MARK = "dba_unfinished_restore"


def _has_table(name: str) -> str:
    return f"""EXISTS (SELECT 1 FROM information_schema.tables
    WHERE table_schema = 'mysql' AND table_name = '{name}')"""


HALF_RESTORED = _has_table(RESTORE_MARK)
IDENTITY = f"""
    @@report_host AS name, @@report_user AS identity, @@read_only AS read_only, {IS_STOPPING} AS stopping,
    {_has_table(_LONE_MARK)} AS starts_writable, {HALF_RESTORED} AS half_restored, @@version AS version
"""

_SERVER_THREADS = ("system user", "event_scheduler", "unauthenticated user", REPLICATION_USER, SHUTDOWN_USER)


def identity(row: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of an `Observation` that a row of `IDENTITY` gives."""
    volume, boot, started_with, *_ = f"{row['identity']}/".split("/")
    return {
        "name": row["name"],
        "volume": volume,
        "boot": boot,
        "started_with": started_with,
        "version": plain(row["version"]),
        "writable": row["read_only"] in (0, "OFF"),
        "stopping": bool(row["stopping"]),
        "starts_writable": bool(row["starts_writable"]),
        "half_restored": bool(row["half_restored"]),
    }


def name_of(session: Session) -> str:
    return str(session.value("SELECT @@report_host"))


def volume_of(session: Session) -> str:
    return str(session.value("SELECT @@report_user")).partition("/")[0]


def used_percent(session: Session) -> int | None:
    """Of its volume, as its start script last measured. A key cache without memory holds the number."""
    hundredths = session.value("SELECT @@global.dba_volume.key_cache_age_threshold")
    return hundredths // 100 if hundredths else None


def is_writable(session: Session) -> bool:
    return not session.value("SELECT @@read_only + 0")


def require_tls(session: Session, *, required: bool) -> None:
    """Of new connections."""
    if bool(session.value("SELECT @@require_secure_transport")) != required:
        session.run(f"SET GLOBAL require_secure_transport = {required:d}")


def counters(session: Session, *names: str) -> list[int]:
    listed = ", ".join(f"'{name}'" for name in names)
    rows = session.rows(f"SHOW GLOBAL STATUS WHERE Variable_name IN ({listed})")
    values = {row["Variable_name"]: int(row["Value"]) for row in rows}
    return [values[name] for name in names]


def take_control(engine: Engine, session: Session) -> bool:
    """Become the one session that may change this member, ending the one before it. False if that lingers."""
    # Nothing that controls a member may reach its binlog: on a replica it would be a divergence.
    session.run("SET SESSION sql_log_bin = 0")
    return seize_lock(engine, session, "dba.control")


def seize_lock(engine: Engine, session: Session, name: str) -> bool:
    holder = session.value(f"SELECT IS_USED_LOCK({literal(name)})")
    if holder is not None:
        _end_session(engine, session, holder)
    return bool(session.value(f"SELECT GET_LOCK({literal(name)}, 0.2)"))


def stop_writes(engine: Engine, session: Session) -> None:
    """Read-only first where that is possible, so that commits in flight end with an answer."""
    try:
        engine.close_for_writes(session)
    except SqlError as error:
        if error.code != LOCK_WAIT_TIMEOUT:
            raise
        close_client_sessions(engine, session)
        engine.close_for_writes(session)
    close_client_sessions(engine, session)


def close_client_sessions(engine: Engine, session: Session) -> None:
    spared = session.row(f"SELECT CONNECTION_ID(), IS_USED_LOCK('{CANCEL_GUARD_LOCK}')").values()
    for thread in session.rows("SHOW PROCESSLIST"):
        is_spared = thread["User"] == OPERATOR_USER and thread["Id"] in spared
        if not is_spared and thread["User"] not in _SERVER_THREADS:
            _end_session(engine, session, thread["Id"])


def close_sessions_of(engine: Engine, session: Session, user: str) -> None:
    for thread in session.rows("SHOW PROCESSLIST"):
        if thread["User"] == user:
            _end_session(engine, session, thread["Id"])


def _end_session(engine: Engine, session: Session, thread: int) -> None:
    try:
        session.run(f"{engine.kill} {thread:d}")
    except SqlError as error:
        if error.code == NO_QUORUM and not session.value("SELECT @@wsrep_dirty_reads"):
            # Only for this statement, as it also turns off the wait for the cluster's commits.
            session.run("SET SESSION wsrep_dirty_reads = 1")
            try:
                _end_session(engine, session, thread)
            finally:
                session.run("SET SESSION wsrep_dirty_reads = 0")
        elif error.code != UNKNOWN_THREAD:
            raise


def mark_lone(session: Session, *, lone: bool) -> None:
    """A marked member starts writable, so that it needs no operator to come back."""
    if lone:
        session.run(f"CREATE TABLE IF NOT EXISTS mysql.{_LONE_MARK} (id INT PRIMARY KEY) ENGINE = InnoDB")
    else:
        session.run(f"DROP TABLE IF EXISTS mysql.{_LONE_MARK}")
