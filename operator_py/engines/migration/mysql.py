"""MySQL's side of a migration."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from operator_py.api.external import Endpoint, External
from operator_py.engines.history import History
from operator_py.engines.migration.channel import CA_FILE, IGNORED_TABLES
from operator_py.engines.quoting import literal
from operator_py.engines.replica_status import FEED_CHANNEL
from operator_py.engines.session import Session

_OURS = f"FOR CHANNEL '{FEED_CHANNEL}'"


class MySQLChannel:
    oldest_source = "8.0.26"
    dumps_earlier_series = False  # mysqldump 8.4 asks for the position in words that 8.0 lacks
    longest_password = 32
    privileges: Sequence[str] = (
        *("SELECT", "SHOW VIEW", "TRIGGER", "EVENT", "EXECUTE", "RELOAD"),
        *("REPLICATION SLAVE", "REPLICATION CLIENT"),
    )

    def client_options(self, source: External, ca_file: Path) -> list[str]:
        if source.tls.server_ca_secret_ref:
            return [f"--ssl-ca={ca_file}", "--ssl-mode=VERIFY_IDENTITY"]
        return (
            ["--ssl-mode=REQUIRED"]
            if source.tls.enabled
            else ["--ssl-mode=DISABLED", "--get-server-public-key"]
        )

    def write_in(self, session: Session, domain: int) -> None:
        """MySQL needs none: each server's GTIDs have its own UUID."""

    def apart(self, session: Session, identity: str) -> AbstractContextManager[None]:
        return nullcontext()

    def start_at(self, session: Session, position: History, *, is_primary: bool) -> None:
        """No binlog carries this, so each member is told."""
        if missing := position - History.parse(session.value("SELECT @@global.gtid_executed")):
            session.run(f"SET GLOBAL gtid_purged = {literal(f'+{missing}')}")

    @contextmanager
    def letting_accounts_change(self, session: Session) -> Iterator[None]:
        session.run("SET GLOBAL read_only = 1", "SET GLOBAL super_read_only = 0")
        try:
            yield
        finally:
            session.run("SET GLOBAL super_read_only = 1")

    def follow(self, session: Session, endpoint: Endpoint) -> None:
        """The password is given at each start, so it is stored nowhere, and no clone takes it along."""
        source, is_verified = endpoint.source, endpoint.source.target.is_verified
        self.drop(session)
        session.run(
            f"""CHANGE REPLICATION SOURCE TO
            SOURCE_HOST = {literal(source.host)}, SOURCE_PORT = {source.port:d},
            SOURCE_SSL = {source.target.is_encrypted:d}, SOURCE_SSL_CA = '{CA_FILE if is_verified else ""}',
            SOURCE_SSL_VERIFY_SERVER_CERT = {is_verified:d}, GET_SOURCE_PUBLIC_KEY = 1,
            SOURCE_AUTO_POSITION = 1, SOURCE_HEARTBEAT_PERIOD = 0.5,
            SOURCE_CONNECT_RETRY = 1, SOURCE_RETRY_COUNT = 31536000 {_OURS}""",
            f"CHANGE REPLICATION FILTER REPLICATE_WILD_IGNORE_TABLE = ('{IGNORED_TABLES}') {_OURS}",
            f"""START REPLICA IO_THREAD USER = {literal(source.username)}
            PASSWORD = {literal(endpoint.password)} {_OURS}""",
        )

    def apply_until(self, session: Session, relay_log: str) -> None:
        session.run(
            f"STOP REPLICA SQL_THREAD {_OURS}",
            f"""START REPLICA SQL_THREAD
            UNTIL RELAY_LOG_FILE = {literal(relay_log)}, RELAY_LOG_POS = 4 {_OURS}""",
        )

    def drop(self, session: Session) -> None:
        if any(row["Channel_Name"] == FEED_CHANNEL for row in session.rows("SHOW REPLICA STATUS")):
            session.run(f"STOP REPLICA {_OURS}", f"RESET REPLICA ALL {_OURS}")
