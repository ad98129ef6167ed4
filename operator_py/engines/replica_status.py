"""Reads a row of SHOW REPLICA STATUS, whose columns the engines name alike but for two words."""

from operator_py.api.external import Target
from operator_py.engines.history import History
from operator_py.engines.observation import Feed, Source
from operator_py.engines.session import ACCESS_DENIED, Row

FEED_CHANNEL = "dba_source"
"""Replication among members is on the channel without a name."""

_BINLOG_UNAVAILABLE = {1236, 13114}
_WILL_FAIL_AGAIN = {
    *(1032, 1062, 1950),  # a missing row, a duplicate key, a GTID out of order
    *(1007, 1008, 1049, 1050, 1051, 1146, 1396),  # a schema, table or account that is, or is not, there
    1064,  # a statement that the primary logged wrongly
}


def source(status: Row) -> Source | None:
    if not status:
        return None
    row = _in_one_spelling(status)
    connected = row["Replica_IO_Running"] == "Yes"
    applying = row["Replica_SQL_Running"] == "Yes"
    return Source(
        member=row["Source_Host"].partition(".")[0],
        receiving=row["Replica_IO_Running"] != "No",
        connected=connected,
        applying=applying,
        lag_seconds=row["Seconds_Behind_Source"],
        error=("" if applying else row["Last_SQL_Error"]) or ("" if connected else row["Last_IO_Error"]),
        beyond_repair=(not connected and row["Last_IO_Errno"] in _BINLOG_UNAVAILABLE)
        or (not applying and row["Last_SQL_Errno"] in _WILL_FAIL_AGAIN),
        is_denied=not connected and row["Last_IO_Errno"] == ACCESS_DENIED,
    )


def feed(status: Row, *, applied: str) -> Feed | None:
    if (state := source(status)) is None:
        return None
    row = _in_one_spelling(status)
    tls = (row[name] == "Yes" for name in ("Source_SSL_Allowed", "Source_SSL_Verify_Server_Cert"))
    target = Target(row["Source_Host"], row["Source_Port"], row["Source_User"], *tls)
    received = row.get("Gtid_IO_Pos") or row.get("Retrieved_Gtid_Set") or ""
    return Feed(
        *(target, state, History.parse(received), History.parse(applied)),
        server=row.get("Source_UUID", str(row["Source_Server_Id"] or "")),
        binlog=row["Source_Log_File"],
        offset=row["Read_Source_Log_Pos"],
        next_stop=_next_stop(row, state),
    )


def _next_stop(row: Row, state: Source) -> str:
    """The relay log after the one that the applier has come to. It may still report the one before."""
    has_stop, has_failed = row["Until_Condition"] == "Relay", not state.applying and row["Last_SQL_Errno"]
    if (state.applying and has_stop) or has_failed or not (row["Source_Log_File"] and row["Relay_Log_File"]):
        return ""
    reached = [row["Relay_Log_File"], *([row["Until_Log_File"]] if has_stop else [])]
    number = max(int(name.rpartition(".")[2]) for name in reached)
    return f"{reached[0].rpartition('.')[0]}.{number + 1:06d}"


def _in_one_spelling(status: Row) -> Row:
    return {
        key.replace("Master", "Source").replace("Slave", "Replica"): value for key, value in status.items()
    }
