"""What is said to a MariaDB that is a member of a Galera cluster."""

from collections.abc import Mapping

from operator_py.engines import binlogs, member, tables
from operator_py.engines.history import History
from operator_py.engines.observation import Observation, Position, Source, Standing
from operator_py.engines.session import Row, Session

IS_MEMBER = "(@@global.wsrep_on OR @@report_user LIKE '%/%/%/%')"
"""A parked server runs without Galera, and has its position as a fourth part of its identity."""

_DONOR, _SYNCED = "2", "4"
_FORK_GAP = 10**10
"""More than the others can have committed while the founder was away."""
_FACTS = (
    *("cluster_status", "cluster_conf_id", "incoming_addresses"),
    *("local_state", "local_state_uuid", "last_committed"),
)


def observe(session: Session, row: Row, executed: History) -> Observation:
    """`row` has the columns of `member.IDENTITY`."""
    identity, (_, _, _, *parked_at) = member.identity(row), row["identity"].split("/")
    now = Standing("Parked", read_position(parked_at[0])) if parked_at else standing(session)
    peers, has_data = now.members - {identity["name"]}, now.state in ("Synced", "Donating")
    source = Source("", receiving=bool(peers), connected=bool(peers), applying=has_data, peers=peers)
    return Observation(
        **identity,
        executed=executed,
        received=executed,
        source=None if identity["writable"] else source,
        acknowledges=bool(peers),
        acknowledgers=len(peers),
        galera=now,
        ddl_count=sum(member.counters(session, *tables.DDL_COUNTERS)) if identity["writable"] else 0,
    )


def standing(session: Session) -> Standing:
    listed = ", ".join(f"'wsrep_{name}'" for name in _FACTS)
    rows = session.rows(f"SHOW GLOBAL STATUS WHERE Variable_name IN ({listed})")
    facts = {row["Variable_name"].removeprefix("wsrep_"): row["Value"] for row in rows}
    return read_standing(facts, session.value("SELECT @@wsrep_cluster_name"))


def read_standing(facts: Mapping[str, str], cluster: str) -> Standing:
    if facts.get("cluster_status") != "Primary":
        return Standing("Adrift", None, cluster)
    state = facts["local_state"]
    return Standing(
        "Synced" if state == _SYNCED else "Donating" if state == _DONOR else "Joining",
        read_position(f"{facts['local_state_uuid']}:{facts['last_committed']}"),
        cluster,
        view=int(facts["cluster_conf_id"]),
        # Each member gives its pod's name as its address for clients.
        members=frozenset(each.partition(":")[0] for each in facts["incoming_addresses"].split(",") if each),
    )


def read_position(text: str) -> Position | None:
    history, number, *doubt = text.split(":")
    return Position(history, int(number), bool(doubt)) if int(number) >= 0 else None


def allow_myisam(session: Session) -> None:
    """Has MyISAM tables replicated until they are converted. An earlier release's pods refuse them."""
    if "REPLICATE_MYISAM" not in (mode := session.value("SELECT @@wsrep_mode")):
        session.run(f"SET GLOBAL wsrep_mode = '{mode},REPLICATE_MYISAM'")


def catch_up(session: Session) -> None:
    session.run("SET STATEMENT wsrep_sync_wait = 1 FOR SELECT 1")


def skip_history(session: Session) -> None:
    """All members log under one server id, so only the purge shows the archiver that its chain has ended."""
    logged = History.parse(session.value("SELECT @@gtid_binlog_state"))
    last = max((last for _, _, last in logged.spans), default=0)
    session.run(
        f"SET SESSION wsrep_gtid_seq_no = {last + _FORK_GAP}",
        "DROP TABLE IF EXISTS mysql.dba_gap",  # which is logged, and changes nothing
        "FLUSH LOCAL BINARY LOGS",
    )
    binlogs.purge_all(session)


def open_for_writes(session: Session) -> None:
    """Does nothing on a member that is stopping."""
    catch_up(session)
    session.run(f"SET GLOBAL read_only = ({member.IS_STOPPING})")
