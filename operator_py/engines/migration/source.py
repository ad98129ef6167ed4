"""Logs in on the source, and asks it what it is and how far it has come. Nothing here changes it."""

import re
import socket
import ssl
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace

from operator_py.api.external import FIELD, Endpoint
from operator_py.api.versions import is_later_series
from operator_py.engines.history import History
from operator_py.engines.quoting import identifier
from operator_py.engines.recovery import catalog
from operator_py.engines.replica_status import source as replication_of
from operator_py.engines.session import ACCESS_DENIED, Session, SqlError, trusting

_CONNECT_SECONDS = 3.0
_DENIED = {ACCESS_DENIED, 1130, 1698, 1862, 3118, 4151}  # also by its host, expired or locked
_NEEDS_TLS, _TLS_FAILED = 3159, 2026
_NONSENSE = (ValueError, LookupError, TypeError, struct.error)
_PARTIAL_REVOKE = re.compile(r"REVOKE (.+?) ON ")
_GLOBAL_GRANT = re.compile(r"GRANT (.+?) ON \*\.\* TO ")
_VARIABLES = (
    *("version", "server_id", "read_only", "log_bin", "binlog_format", "gtid_mode", "log_slave_updates"),
    *("lower_case_table_names", "wsrep_on"),
)


class UnfitError(Exception):
    """Why a source cannot be used now. The message has the cause and the fix."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


@dataclass(frozen=True)
class Identity:
    """What any account is told."""

    kind: str
    version: str
    server_id: int
    is_read_only: bool
    has_binlog: bool
    binlog_format: str
    has_gtids: bool
    logs_replicated: bool
    is_galera: bool
    lower_case_table_names: int


@dataclass(frozen=True)
class Holdings:
    """What takes the privileges."""

    schemas: tuple[str, ...]
    unsnapshotted: tuple[str, ...]
    """Tables of an engine without transactions."""
    binlog_filter: str
    related_ids: frozenset[int]
    """Of its replicas, and of the servers in its GTIDs."""
    is_fed: bool


def connect(endpoint: Endpoint, *, timeout: float) -> Session:
    source = endpoint.source
    try:
        tls = _tls(endpoint)
        sock = socket.create_connection((endpoint.qualified_host, source.port), timeout=_CONNECT_SECONDS)
        return Session(
            sock, host=source.host, tls=tls, user=source.username, password=endpoint.password, timeout=timeout
        )
    except (SqlError, OSError, *_NONSENSE) as error:
        raise _not_let_in(endpoint, error) from None


def with_tls_if_offered(endpoint: Endpoint, *, timeout: float) -> Endpoint:
    """Settles `tls.enabled` where the owner has left it open."""
    if endpoint.source.tls.enabled is not None:
        return endpoint
    encrypted = replace(endpoint, source=endpoint.source.with_tls(True))
    try:
        connect(encrypted, timeout=timeout).close()
    except UnfitError as unfit:
        if unfit.reason != "SourceTls":
            raise
        return endpoint
    return encrypted


@contextmanager
def examined(endpoint: Endpoint, *, timeout: float) -> Iterator[Session]:
    """A session in which every failure is an `UnfitError`. What answers may not be a database at all."""
    with closing(connect(endpoint, timeout=timeout)) as session:
        try:
            yield session
        except (SqlError, *_NONSENSE) as error:
            message = f"The source {endpoint.source.address} could not be examined: {str(error).rstrip('.')}."
            raise UnfitError("SourceUnreachable", message) from None


def identity_of(session: Session) -> Identity:
    names = ", ".join(f"'{name}'" for name in _VARIABLES)
    rows = session.rows(f"SHOW GLOBAL VARIABLES WHERE Variable_name IN ({names})")
    value = {row["Variable_name"]: row["Value"] for row in rows}
    is_mariadb = "mariadb" in value["version"].lower()
    return Identity(
        kind="MariaDB" if is_mariadb else "MySQL",
        version=value["version"],
        server_id=int(value["server_id"]),
        is_read_only=value["read_only"] != "OFF",
        has_binlog=value["log_bin"] == "ON",
        binlog_format=value["binlog_format"],
        has_gtids=is_mariadb or value.get("gtid_mode") == "ON",
        logs_replicated=value.get("log_slave_updates") != "OFF",
        is_galera=value.get("wsrep_on") == "ON",
        lower_case_table_names=int(value["lower_case_table_names"]),
    )


def privileges_of(session: Session) -> frozenset[str]:
    """Those on everything, its active roles' included. A dump leaves out in silence what it may not see."""
    lines = [text for row in session.rows("SHOW GRANTS") for text in row.values()]
    granted, revoked = (
        frozenset(
            name.strip() for line in lines if (found := pattern.match(line)) for name in found[1].split(",")
        )
        for pattern in (_GLOBAL_GRANT, _PARTIAL_REVOKE)
    )
    return granted - revoked


def holdings_of(session: Session, identity: Identity) -> Holdings:
    schemas = catalog.schemas(session)
    tables = session.rows(
        """SELECT table_schema AS s, table_name AS name FROM information_schema.tables
        JOIN information_schema.engines USING (engine) WHERE transactions <> 'YES' ORDER BY 1, 2"""
    )
    return Holdings(
        schemas=tuple(schemas),
        unsnapshotted=tuple(
            f"{identifier(row['s'])}.{identifier(row['name'])}" for row in tables if row["s"] in schemas
        ),
        binlog_filter=binlog_filter_of(session, identity),
        related_ids=_related_ids(session, identity),
        is_fed=is_fed(session, identity),
    )


def binlog_filter_of(session: Session, identity: Identity) -> str:
    """The option that keeps some changes out of its binlog, if any."""
    is_renamed = identity.kind == "MySQL" and is_later_series(identity.version, "8.1")
    status = session.row("SHOW BINARY LOG STATUS" if is_renamed else "SHOW MASTER STATUS")
    return next((name.lower() for name in ("Binlog_Do_DB", "Binlog_Ignore_DB") if status[name]), "")


def position_of(session: Session, identity: Identity) -> History:
    variable = "gtid_binlog_pos" if identity.kind == "MariaDB" else "gtid_executed"
    return History.parse(session.value(f"SELECT @@global.{variable}"))


def is_fed(session: Session, identity: Identity) -> bool:
    """Whether another server's commits can reach it, read-only or not."""
    if identity.is_galera and int(session.row("SHOW STATUS LIKE 'wsrep_cluster_size'")["Value"]) > 1:
        return True
    rows = session.rows("SHOW ALL SLAVES STATUS" if identity.kind == "MariaDB" else "SHOW REPLICA STATUS")
    return any(each and (each.receiving or each.applying) for each in map(replication_of, rows))


def _related_ids(session: Session, identity: Identity) -> frozenset[int]:
    if identity.kind == "MySQL":
        return frozenset(row["Server_Id"] for row in session.rows("SHOW REPLICAS"))
    writers = History.parse(session.value("SELECT @@gtid_binlog_state")).spans
    ids = {int(origin.partition("-")[2]) for origin, _, _ in writers}
    with suppress(SqlError):  # not worth asking for REPLICATION MASTER ADMIN
        ids.update(row["Server_id"] for row in session.rows("SHOW SLAVE HOSTS"))
    return frozenset(ids)


def _tls(endpoint: Endpoint) -> ssl.SSLContext | None:
    if endpoint.source.tls.server_ca_secret_ref:
        return trusting(endpoint.authorities)
    if not endpoint.source.tls.enabled:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def _not_let_in(endpoint: Endpoint, error: Exception) -> UnfitError:
    source, code = endpoint.source, error.code if isinstance(error, SqlError) else 0
    cause = str(getattr(error, "strerror", None) or error).rstrip(".")
    if code == _NEEDS_TLS:
        return UnfitError(
            "SourceTls", f"The source {source.address} takes only TLS; set {FIELD}.tls.enabled."
        )
    if code in _DENIED:
        or_tls = "" if source.tls.enabled else ", and whether it needs tls.enabled"
        return UnfitError(
            "SourceDenied",
            f"The source {source.address} does not let {source.username} in: {cause}. "
            f"Check the Secret {source.password_secret_key_ref.name}, the account's host{or_tls}.",
        )
    if code == _TLS_FAILED or isinstance(error, ssl.SSLError) or "[SSL" in cause:
        return UnfitError(
            "SourceTls",
            f"TLS to the source {source.address} fails: {cause}. Correct {FIELD}.tls or its host.",
        )
    return UnfitError(
        "SourceUnreachable",
        f"The source {source.address} cannot be reached: {cause}. "
        f"Check the host and port in {FIELD}, and that the operator's pod may connect there.",
    )
