"""Purges a member's binlogs. The servers can do that too, but do not know what has been archived."""

import time
from collections.abc import Sequence
from datetime import datetime

from operator_py.engines.history import History
from operator_py.engines.quoting import literal
from operator_py.engines.session import Session, SqlError

_PURGE_ATTEMPTS = 20


def oldest_to_keep(files: Sequence[tuple[str, int]], limit: int) -> str:
    """Of (name, size), oldest first: where the newest that fit the limit begin. The last always stays."""
    keep, total = files[-1]
    for name, size in reversed(files[:-1]):
        total += size
        if total > limit:
            break
        keep = name
    return keep


def trim(session: Session, limit: int, archived: History | None) -> None:
    """The server itself spares a file that a connected replica is still reading."""
    files = _files(session)
    names = [name for name, _ in files]
    for name in reversed(names[1 : names.index(oldest_to_keep(files, limit)) + 1]):
        if archived is None or archived.contains(history_before(session, name)):
            session.run(f"PURGE BINARY LOGS TO {literal(name)}")
            return


def expire(session: Session, before: datetime) -> None:
    """Unless the owner has told the server to do it."""
    if not session.value("SELECT @@binlog_expire_logs_seconds"):
        session.run(f"PURGE BINARY LOGS BEFORE FROM_UNIXTIME({before.timestamp():.0f})")


def purge_all(session: Session) -> None:
    """But for the one in use. MariaDB spares a file until its transactions are flushed, and says nothing."""
    last = session.rows("SHOW BINARY LOGS")[-1]["Log_name"]
    for _ in range(_PURGE_ATTEMPTS):
        session.run(f"PURGE BINARY LOGS TO {literal(last)}")
        if session.row("SHOW BINARY LOGS")["Log_name"] == last:
            return
        time.sleep(0.1)
    raise SqlError(0, "it cannot purge its binlogs yet")


def purge_shared(session: Session, shared: History) -> None:
    """Leaves the files that hold transactions beyond `shared`. Refuses if some of those are purged."""
    files = [row["Log_name"] for row in session.rows("SHOW BINARY LOGS")]
    for name in reversed(files):
        if shared.contains(history_before(session, name)):
            session.run(f"PURGE BINARY LOGS TO {literal(name)}")
            return
    raise SqlError(
        0, "its binlogs no longer hold all that only it has; to discard that, delete its claim and its pod"
    )


def history_before_last(session: Session, limit: int) -> History:
    """What came before the newest files that fit the limit."""
    return history_before(session, oldest_to_keep(_files(session), limit))


def history_before(session: Session, name: str) -> History:
    header = session.rows(f"SHOW BINLOG EVENTS IN {literal(name)} LIMIT 3")
    lists = (event["Info"] for event in header if event["Event_type"] in ("Previous_gtids", "Gtid_list"))
    return History.parse(*(text.strip("[]") for text in lists))


def _files(session: Session) -> list[tuple[str, int]]:
    return [(row["Log_name"], row["File_size"]) for row in session.rows("SHOW BINARY LOGS")]
