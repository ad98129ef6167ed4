"""MySQL 8.0.26 and later, which have the `source` and `replica` spellings."""

import json
from collections.abc import Mapping, Sequence
from urllib.parse import quote, urlencode

from operator_py.api.quantity import MIB
from operator_py.engines import hashes, member, replica_status, tables
from operator_py.engines.engine import Upstream
from operator_py.engines.history import History
from operator_py.engines.logins import Login, Terms
from operator_py.engines.observation import Observation
from operator_py.engines.quoting import Account, exact_schema, identifier, literal
from operator_py.engines.session import Session
from operator_py.engines.storage_engines import NON_TRANSACTIONAL

# The Secret decides, also where it repeats an earlier password.
_ANY_PASSWORD = "PASSWORD HISTORY 0 PASSWORD REUSE INTERVAL 0 DAY"

# MySQL does not say which of its variables are not in `mysqld --verbose --help`. A test holds this to that.
_NO_OPTIONS = {
    *("character_set_client", "character_set_connection", "character_set_database", "character_set_results"),
    *("collation_connection", "collation_database", "default_collation_for_utf8mb4", "foreign_key_checks"),
    *("keyring_operations", "max_insert_delayed_threads", "profiling", "time_zone", "unique_checks"),
    *("sql_auto_is_null", "sql_big_selects", "sql_buffer_result", "sql_log_off", "sql_notes", "sql_warnings"),
    *("sql_quote_show_create", "sql_safe_updates", "sql_select_limit"),
    *("sql_replica_skip_counter", "sql_slave_skip_counter"),
}


class MySQL:
    images: Mapping[str, str] = {"8.0": "docker.io/library/mysql:8.0", "8.4": "docker.io/library/mysql:8.4"}
    upgrades_from: Mapping[str, Sequence[str]] = {"8.4": ["8.0"]}
    option_sections: Sequence[str] = ("mysqld", "server")
    least_memory = 512 * MIB
    kill = "KILL CONNECTION"
    longest_user_name = 32
    trimmed_from_user_names = " \t\n\v\f\r"
    uncopied_engines = NON_TRANSACTIONAL
    read_only_bypass = frozenset[str]()  # super_read_only binds everyone

    def observe(self, session: Session) -> Observation:
        channels = {each["Channel_Name"]: each for each in session.rows("SHOW REPLICA STATUS")}
        status = channels.get("", {})
        # Owned before executed: a commit moves from one set to the other, and must not slip between.
        row = session.row(
            f"""SELECT {member.IDENTITY},
            @@global.gtid_owned AS in_flight, @@global.gtid_executed AS executed,
            @@global.gtid_purged AS purged, @@rpl_semi_sync_replica_enabled AS acknowledges,
            @@rpl_semi_sync_source_enabled AND @@rpl_semi_sync_source_wait_no_replica
            AND @@rpl_semi_sync_source_timeout >= {member.FOR_EVER} AS awaits"""
        )
        acknowledgers, waiters, *ddl = member.counters(
            session,
            "Rpl_semi_sync_source_clients",
            "Rpl_semi_sync_source_wait_sessions",
            *tables.DDL_COUNTERS,
        )
        identity = member.identity(row)
        source = replica_status.source(status)
        # relay_log_recovery drops it at each start, and can leave a channel that must be reset.
        has_relay_log = source and (source.receiving or source.applying or status["Retrieved_Gtid_Set"])
        return Observation(
            **identity,
            executed=History.parse(row["executed"]),
            # A replica's applier also owns a transaction of which only a part arrived; that does not count.
            received=History.parse(
                row["executed"], status["Retrieved_Gtid_Set"] if status else row["in_flight"]
            ),
            source=source,
            feed=replica_status.feed(channels.get(replica_status.FEED_CHANNEL, {}), applied=row["executed"]),
            relay_log=identity["boot"] if has_relay_log else None,
            acknowledges=bool(row["acknowledges"]),
            awaits_acknowledgement=bool(row["awaits"]),
            acknowledgers=acknowledgers,
            waiters=waiters,
            followers=frozenset(replica["Host"] for replica in session.rows("SHOW REPLICAS")),
            purged=History.parse(row["purged"]),
            ddl_count=sum(ddl),
        )

    def follow(self, session: Session, upstream: Upstream, *, acknowledge: bool) -> None:
        session.run(
            "STOP REPLICA",
            "RESET REPLICA",
            f"SET GLOBAL rpl_semi_sync_replica_enabled = {acknowledge:d}",
            f"""CHANGE REPLICATION SOURCE TO
            SOURCE_HOST = {literal(upstream.host)}, SOURCE_PORT = {upstream.port:d},
            SOURCE_SSL = 1, SOURCE_SSL_CA = '{member.CA_FILE}', SOURCE_SSL_VERIFY_SERVER_CERT = 1,
            SOURCE_AUTO_POSITION = 1, SOURCE_HEARTBEAT_PERIOD = 0.5,
            SOURCE_CONNECT_RETRY = 1, SOURCE_RETRY_COUNT = 31536000""",
            _start(upstream),
        )

    def resume(self, session: Session, upstream: Upstream, *, acknowledge: bool) -> None:
        if bool(session.value("SELECT @@rpl_semi_sync_replica_enabled")) != acknowledge:
            session.run(
                "STOP REPLICA IO_THREAD", f"SET GLOBAL rpl_semi_sync_replica_enabled = {acknowledge:d}"
            )
        session.run(_start(upstream))

    def fence(self, session: Session) -> None:
        session.run("STOP REPLICA IO_THREAD", "START REPLICA SQL_THREAD")

    def detach(self, session: Session) -> None:
        session.run("STOP REPLICA", "SET GLOBAL rpl_semi_sync_replica_enabled = 0", "RESET REPLICA ALL")

    def forget_history(self, session: Session) -> None:
        is_old = session.value("SELECT @@version").startswith("8.0.")
        session.run("RESET MASTER" if is_old else "RESET BINARY LOGS AND GTIDS")

    def await_acknowledgement(self, session: Session, *, required: bool) -> None:
        session.run(
            f"SET GLOBAL rpl_semi_sync_source_timeout = {member.FOR_EVER}",
            "SET GLOBAL rpl_semi_sync_source_wait_no_replica = 1",
            f"SET GLOBAL rpl_semi_sync_source_enabled = {required:d}",
        )

    def open_for_writes(self, session: Session) -> None:
        session.run(f"SET GLOBAL read_only = ({member.IS_STOPPING})")

    def close_for_writes(self, session: Session) -> None:
        session.run("SET GLOBAL super_read_only = 1")

    def is_option(self, session: Session, variable: str) -> bool:
        return variable not in _NO_OPTIONS

    def credential(self, password: str) -> str:
        return f"IDENTIFIED BY {literal(password)} {_ANY_PASSWORD}"  # MySQL logs the hash in its place

    def login(self, session: Session, account: Account) -> Login | None:
        row = session.row(
            f"""SELECT authentication_string AS first, user_attributes AS attributes, ssl_type, ssl_cipher,
            x509_issuer, x509_subject, max_user_connections, account_locked, password_expired
            FROM mysql.user WHERE {account.condition}"""
        )
        if not row:
            return None
        second = json.loads(row["attributes"] or "{}").get("additional_password")
        return Login(
            hashes=(row["first"] or "", *([second] if second else [])),
            terms=Terms(
                tls=row["ssl_type"],
                issuer=row["x509_issuer"].decode(errors="replace"),
                subject=row["x509_subject"].decode(errors="replace"),
                cipher=row["ssl_cipher"].decode(errors="replace"),
                max_connections=row["max_user_connections"],
                is_locked=row["account_locked"] == "Y",
            ),
            is_expired=row["password_expired"] == "Y",
        )

    def set_passwords(self, session: Session, account: Account, passwords: Sequence[str]) -> None:
        """RETAIN pushes the first password into second place. Two pushes leave every member alike."""
        found = self.login(session, account)
        first = found.hashes[0] if found else ""
        alter, wanted = f"ALTER USER IF EXISTS {account}", f"BY {literal(passwords[0])} {_ANY_PASSWORD}"
        if not hashes.is_readable(first):
            session.run(f"{alter} IDENTIFIED WITH caching_sha2_password {wanted}")
        if len(passwords) == 1:
            session.run(f"{alter} IDENTIFIED {wanted}", f"{alter} DISCARD OLD PASSWORD")
            return
        for password in sorted(passwords, key=lambda each: hashes.matches(first, each)):
            session.run(f"{alter} IDENTIFIED BY {literal(password)} RETAIN CURRENT PASSWORD {_ANY_PASSWORD}")

    def binlog_bypass(self, session: Session) -> frozenset[str]:
        return frozenset({"SUPER", "SYSTEM_VARIABLES_ADMIN", "SESSION_VARIABLES_ADMIN"})

    def grant_schema(self, session: Session, account: Account, schema: str) -> None:
        has_wildcards = not session.value("SELECT @@partial_revokes")
        session.run(f"GRANT ALL ON {(exact_schema if has_wildcards else identifier)(schema)}.* TO {account}")

    def jdbc_uri(self, host: str, port: int, *, database: str, user: str, password: str, tls: bool) -> str:
        parameters = {"user": user, "password": password} | ({"sslMode": "REQUIRED"} if tls else {})
        return (
            f"jdbc:mysql://{host}:{port}/{quote(database, safe='')}?{urlencode(parameters, quote_via=quote)}"
        )


def _start(upstream: Upstream) -> str:
    """The password is given at each start and never stored, so a replica cannot be left with an old one."""
    return f"START REPLICA USER = {literal(upstream.user)} PASSWORD = {literal(upstream.password)}"
