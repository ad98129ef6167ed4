"""MariaDB 10.11 and later.

A MariaDB replica discards its relay log, acknowledged commits included, when it restarts and when a thread
starts while both are stopped. The order of the statements here keeps one thread running where it matters.
"""

import json
from collections.abc import Mapping, Sequence

from operator_py.api.quantity import MIB
from operator_py.engines import cancel_guard, galera, hashes, member, replica_status, tables
from operator_py.engines.engine import Upstream
from operator_py.engines.history import History
from operator_py.engines.logins import Login, Terms
from operator_py.engines.observation import Observation
from operator_py.engines.quoting import Account, exact_schema, literal
from operator_py.engines.session import Session
from operator_py.engines.storage_engines import MEMORY

_PLUGIN = "mysql_native_password"
# As the 2.x driver spells them, which the later ones also read.
_JDBC_TLS = {"useSsl": "true", "trustServerCertificate": "true"}

# More than crash recovery can truncate: one commit for each of the most connections a server can have.
_SEQUENCE_GAP = 100_000


class MariaDB:
    images: Mapping[str, str] = {
        "10.11": "docker.io/library/mariadb:10.11",
        "11.4": "docker.io/library/mariadb:11.4",
        "11.8": "docker.io/library/mariadb:11.8",
    }
    upgrades_from: Mapping[str, Sequence[str]] = {"11.4": ["10.11"], "11.8": ["10.11", "11.4"]}
    option_sections: Sequence[str] = ("mysqld", "server", "mariadb", "mariadbd")
    least_memory = 256 * MIB
    # Without SOFT, killing one waiting commit tells the others that they succeeded.
    kill = "KILL SOFT CONNECTION"
    longest_user_name = 128
    trimmed_from_user_names = ""
    uncopied_engines = frozenset({MEMORY})
    read_only_bypass = frozenset({"READ_ONLY ADMIN"})

    def observe(self, session: Session) -> Observation:
        channels = {each["Connection_name"]: each for each in session.rows("SHOW ALL SLAVES STATUS")}
        status = channels.get("", {})
        row = session.row(
            f"""SELECT {member.IDENTITY}, @@gtid_binlog_state AS logged, @@gtid_slave_pos AS applied,
            @@global.server_id AS id, {galera.IS_MEMBER} AS is_galera, {cancel_guard.IS_RUNNING} AS guarded,
            @@rpl_semi_sync_slave_enabled AS acknowledges,
            @@rpl_semi_sync_master_enabled AND @@rpl_semi_sync_master_wait_no_slave
            AND @@rpl_semi_sync_master_timeout >= {member.FOR_EVER} AS awaits"""
        )
        feed = replica_status.feed(channels.get(replica_status.FEED_CHANNEL, {}), applied=row["applied"])
        # What a feed leaves out is in no binlog, and so no replica could ever draw level with it.
        executed = History.parse(row["logged"], "" if feed else row["applied"])
        if row["is_galera"]:
            return galera.observe(session, row, executed)
        acknowledgers, waiters, *ddl = member.counters(
            session,
            "Rpl_semi_sync_master_clients",
            "Rpl_semi_sync_master_wait_sessions",
            *tables.DDL_COUNTERS,
        )
        identity = member.identity(row)
        source = replica_status.source(status)
        has_relay_log = source is not None and (source.receiving or source.applying)
        return Observation(
            **identity,
            executed=executed,
            received=executed | History.parse(status["Gtid_IO_Pos"]) if has_relay_log else executed,
            source=source,
            feed=feed,
            relay_log=identity["boot"] if has_relay_log else None,
            acknowledges=bool(row["acknowledges"]),
            awaits_acknowledgement=bool(row["awaits"]),
            acknowledgers=acknowledgers,
            waiters=waiters,
            own_origin=f"-{row['id']}",
            followers=frozenset(replica["Host"] for replica in session.rows("SHOW SLAVE HOSTS")),
            ddl_count=sum(ddl),
            needs_cancel_guard=not row["guarded"],
        )

    def follow(self, session: Session, upstream: Upstream, *, acknowledge: bool) -> None:
        session.run(
            "STOP SLAVE",
            # A former primary goes on from what it wrote, not from where it last was as a replica.
            "SET GLOBAL gtid_slave_pos = @@gtid_current_pos",
            f"SET GLOBAL rpl_semi_sync_slave_enabled = {acknowledge:d}",
            f"""CHANGE MASTER TO
            MASTER_HOST = {literal(upstream.host)}, MASTER_PORT = {upstream.port:d},
            MASTER_USER = {literal(upstream.user)}, MASTER_PASSWORD = {literal(upstream.password)},
            MASTER_SSL = 1, MASTER_SSL_CA = '{member.CA_FILE}', MASTER_SSL_VERIFY_SERVER_CERT = 1,
            MASTER_USE_GTID = slave_pos, MASTER_HEARTBEAT_PERIOD = 0.5, MASTER_CONNECT_RETRY = 1""",
            "START SLAVE",
        )

    def resume(self, session: Session, upstream: Upstream, *, acknowledge: bool) -> None:
        session.run("START SLAVE SQL_THREAD")
        if bool(session.value("SELECT @@rpl_semi_sync_slave_enabled")) != acknowledge:
            session.run("STOP SLAVE IO_THREAD", f"SET GLOBAL rpl_semi_sync_slave_enabled = {acknowledge:d}")
        session.run("START SLAVE IO_THREAD")

    def fence(self, session: Session) -> None:
        if session.row("SHOW SLAVE STATUS").get("Slave_IO_Running", "No") != "No":
            session.run("START SLAVE SQL_THREAD", "STOP SLAVE IO_THREAD")

    def detach(self, session: Session) -> None:
        session.run("STOP SLAVE", "SET GLOBAL rpl_semi_sync_slave_enabled = 0", "RESET SLAVE ALL")

    def forget_history(self, session: Session) -> None:
        session.run("RESET MASTER", "SET GLOBAL gtid_slave_pos = ''")

    def await_acknowledgement(self, session: Session, *, required: bool) -> None:
        session.run(
            f"SET GLOBAL rpl_semi_sync_master_timeout = {member.FOR_EVER}",
            "SET GLOBAL rpl_semi_sync_master_wait_no_slave = 1",
            f"SET GLOBAL rpl_semi_sync_master_enabled = {required:d}",
        )

    def open_for_writes(self, session: Session) -> None:
        self._skip_doubtful_gtids(session)
        session.run(f"SET GLOBAL read_only = ({member.IS_STOPPING})")

    def _skip_doubtful_gtids(self, session: Session) -> None:
        """Never hand out a GTID twice.

        Crash recovery truncates commits that nobody acknowledged, yet an absent replica may hold them. If
        their numbers were used again, it would carry on with different rows and report no error. After a
        gap it asks for a GTID that the binlog lacks, and strict mode refuses it.
        """
        row = session.row("SELECT @@gtid_domain_id AS domain, @@gtid_binlog_pos AS position")
        spans = History.parse(row["position"]).spans
        last = max((n for origin, _, n in spans if origin.startswith(f"{row['domain']}-")), default=0)
        if not last:
            return
        session.run("SET SESSION sql_log_bin = 1")
        try:
            session.run(
                f"SET SESSION gtid_seq_no = {last + _SEQUENCE_GAP}", "DROP TABLE IF EXISTS mysql.dba_gap"
            )
        finally:
            session.run("SET SESSION sql_log_bin = 0")

    def close_for_writes(self, session: Session) -> None:
        session.run("SET GLOBAL read_only = 1")

    def is_option(self, session: Session, variable: str) -> bool:
        return bool(
            session.value(
                f"""SELECT command_line_argument FROM information_schema.system_variables
                WHERE variable_name = {literal(variable)}"""
            )
        )

    def credential(self, password: str) -> str:
        return f"IDENTIFIED BY PASSWORD '{hashes.native(password)}'"  # MariaDB logs the statement as sent

    def login(self, session: Session, account: Account) -> Login | None:
        stored = session.value(f"SELECT priv FROM mysql.global_priv WHERE {account.condition}")
        if stored is None:
            return None
        facts = json.loads(stored)
        # In the list, an empty entry stands for the method at the top.
        methods = [method or facts for method in facts.get("auth_or") or [{}]]
        return Login(
            hashes=tuple(
                method.get("authentication_string", "") if method.get("plugin") == _PLUGIN else ""
                for method in methods
            ),
            terms=Terms(
                tls=("", "ANY", "X509", "SPECIFIED")[facts.get("ssl_type", 0)],
                issuer=facts.get("x509_issuer", ""),
                subject=facts.get("x509_subject", ""),
                cipher=facts.get("ssl_cipher", ""),
                max_connections=facts.get("max_user_connections", 0),
                is_locked=facts.get("account_locked", False),
            ),
            is_expired=facts.get("password_last_changed") == 0,
        )

    def set_passwords(self, session: Session, account: Account, passwords: Sequence[str]) -> None:
        methods = " OR ".join(f"{_PLUGIN} USING '{hashes.native(password)}'" for password in passwords)
        session.run(f"ALTER USER IF EXISTS {account} IDENTIFIED VIA {methods}")

    def binlog_bypass(self, session: Session) -> frozenset[str]:
        is_split = not session.value("SELECT @@version").startswith("10.")  # until then SUPER included it
        return frozenset({"BINLOG ADMIN"} if is_split else {"BINLOG ADMIN", "SUPER"})

    def grant_schema(self, session: Session, account: Account, schema: str) -> None:
        session.run(f"GRANT ALL ON {exact_schema(schema)}.* TO {account}")

    def jdbc_uri(self, host: str, port: int, *, database: str, user: str, password: str, tls: bool) -> str:
        """MariaDB's driver decodes nothing, so a part that it would cut short is left out."""
        path = "" if "?" in database else database
        parameters = {"user": user, "password": password} | (_JDBC_TLS if tls else {})
        query = "&".join(f"{name}={value}" for name, value in parameters.items() if "&" not in value)
        return f"jdbc:mariadb://{host}:{port}/{path}" + (f"?{query}" if query else "")
