"""MariaDB's side of a migration.

GTIDs count up within a domain, and the source most likely uses ours. So until the cut-over we write in
another, and ours then goes on from the source's last number.

The binlog is the one record of how far the source has been applied. `gtid_slave_pos` also counts what the
filter has left out, which no replica ever hears of.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from operator_py.api.external import Endpoint, External
from operator_py.engines.history import History
from operator_py.engines.migration.channel import CA_FILE, IGNORED_TABLES, side_domain
from operator_py.engines.quoting import literal
from operator_py.engines.replica_status import FEED_CHANNEL
from operator_py.engines.session import Session, SqlError

_FROM_THE_BINLOG = "SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos"


class MariaDBChannel:
    oldest_source = "10.5.9"
    dumps_earlier_series = True
    longest_password = 96
    privileges: Sequence[str] = (
        *("SELECT", "SHOW VIEW", "TRIGGER", "EVENT", "EXECUTE", "RELOAD"),
        *("REPLICATION SLAVE", "BINLOG MONITOR", "SLAVE MONITOR"),
    )

    def client_options(self, source: External, ca_file: Path) -> list[str]:
        if source.tls.server_ca_secret_ref:
            return [f"--ssl-ca={ca_file}", "--ssl-verify-server-cert"]
        return ["--ssl" if source.tls.enabled else "--skip-ssl", "--disable-ssl-verify-server-cert"]

    def write_in(self, session: Session, domain: int) -> None:
        session.run(f"SET GLOBAL gtid_domain_id = {domain:d}, SESSION gtid_domain_id = {domain:d}")

    @contextmanager
    def apart(self, session: Session, identity: str) -> Iterator[None]:
        own = session.value("SELECT @@global.gtid_domain_id")
        self.write_in(session, side_domain(identity))
        try:
            yield
        finally:
            with suppress(SqlError):
                self.write_in(session, own)

    def start_at(self, session: Session, position: History, *, is_primary: bool) -> None:
        """An empty transaction for each domain's last GTID, which brings the position to the replicas."""
        if not is_primary:
            return
        logged = History.parse(session.value("SELECT @@gtid_binlog_state"))
        for origin, _, last in (position - logged).spans:
            domain, server_id = map(int, origin.split("-"))
            session.run(
                f"SET SESSION gtid_domain_id = {domain}, server_id = {server_id}",
                f"SET SESSION gtid_seq_no = {last}",
                "DROP TABLE IF EXISTS mysql.dba_gap",
            )
        session.run(_FROM_THE_BINLOG)

    @contextmanager
    def letting_accounts_change(self, session: Session) -> Iterator[None]:
        session.run("SET GLOBAL read_only = 1")  # which does not bind the operator
        yield

    def follow(self, session: Session, endpoint: Endpoint) -> None:
        source, is_verified = endpoint.source, endpoint.source.target.is_verified
        self.drop(session)
        session.run(
            f"""CHANGE MASTER '{FEED_CHANNEL}' TO
            MASTER_HOST = {literal(source.host)}, MASTER_PORT = {source.port:d},
            MASTER_USER = {literal(source.username)}, MASTER_PASSWORD = {literal(endpoint.password)},
            MASTER_SSL = {source.target.is_encrypted:d}, MASTER_SSL_CA = '{CA_FILE if is_verified else ""}',
            MASTER_SSL_VERIFY_SERVER_CERT = {is_verified:d},
            MASTER_USE_GTID = slave_pos, MASTER_HEARTBEAT_PERIOD = 0.5, MASTER_CONNECT_RETRY = 1""",
            f"SET GLOBAL {FEED_CHANNEL}.replicate_wild_ignore_table = '{IGNORED_TABLES}'",
            f"START SLAVE '{FEED_CHANNEL}' IO_THREAD",
        )

    def apply_until(self, session: Session, relay_log: str) -> None:
        session.run(
            f"STOP SLAVE '{FEED_CHANNEL}' SQL_THREAD",
            f"""START SLAVE '{FEED_CHANNEL}' SQL_THREAD
            UNTIL RELAY_LOG_FILE = {literal(relay_log)}, RELAY_LOG_POS = 4""",
        )

    def drop(self, session: Session) -> None:
        if any(row["Connection_name"] == FEED_CHANNEL for row in session.rows("SHOW ALL SLAVES STATUS")):
            session.run(f"STOP SLAVE '{FEED_CHANNEL}'", _FROM_THE_BINLOG, f"RESET SLAVE '{FEED_CHANNEL}' ALL")
        else:
            session.run(_FROM_THE_BINLOG)
