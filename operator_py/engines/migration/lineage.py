"""Reads what tells a migration's source from other servers: its GTIDs, its id and its binlog.

MySQL's GTIDs name their server by a UUID. MariaDB's name it by `server_id`, which unrelated servers often
share, so there the binlog is compared too.
"""

import struct
from dataclasses import dataclass

from pymysql.constants.COMMAND import COM_BINLOG_DUMP

from operator_py.api.external import Endpoint, Fingerprint
from operator_py.engines.history import History
from operator_py.engines.migration import fitness, source
from operator_py.engines.migration.fitness import Follower
from operator_py.engines.migration.source import Identity
from operator_py.engines.observation import Feed
from operator_py.engines.quoting import literal
from operator_py.engines.session import Session

_STATEMENT_SECONDS = 5.0
_SCAN_SECONDS = 60.0  # BINLOG_GTID_POS may read a whole binlog
_WITHOUT_WAITING = 1
_BOOT = """SELECT CONCAT(@@hostname, ':', @@port, '@', UNIX_TIMESTAMP() - variable_value)
FROM information_schema.global_status WHERE variable_name = 'Uptime'"""


@dataclass(frozen=True)
class Answer:
    """What the server at an endpoint says of itself."""

    fingerprint: Fingerprint
    history: History
    """Every transaction that it has."""
    position: History
    """What a replica has once it has applied all of the binlog."""
    is_read_only: bool
    is_fed: bool
    at_known: History | None = None
    """MariaDB's GTIDs at the known fingerprint's binlog position. None if it has no such position."""
    at_feed: History | None = None
    """The same, at the position to which the feed has read."""


def examine(endpoint: Endpoint, follower: Follower, known: Fingerprint | None, feed: Feed | None) -> Answer:
    """Raises `UnfitError`. On a new connection each time, as the name may by now lead to another server."""
    with source.examined(endpoint, timeout=_STATEMENT_SECONDS) as session:
        identity = source.identity_of(session)
        is_fed = fitness.check_followable(session, identity, follower)
        fingerprint = fingerprint_of(session, identity, endpoint, known)
        position, history = source.position_of(session, identity), history_of(session, identity)
        at_known = at_feed = None
        if fingerprint.binlog:
            session.be_patient(_SCAN_SECONDS)
            if known and known.server == fingerprint.server and known.boot != fingerprint.boot:
                at_known = _gtids_at(session, known.binlog, known.offset)
                if at_known is not None and _began(endpoint, fingerprint.boot, known) != known.began:
                    at_known = None
            if feed:
                at_feed = _gtids_at(session, feed.binlog, feed.offset)
    return Answer(fingerprint, history, position, identity.is_read_only, is_fed, at_known, at_feed)


def fingerprint_of(
    session: Session, identity: Identity, endpoint: Endpoint, known: Fingerprint | None = None
) -> Fingerprint:
    if identity.kind == "MySQL":
        return Fingerprint(server=session.value("SELECT @@server_uuid"))
    before = source.position_of(session, identity)
    status = session.row("SHOW MASTER STATUS")
    found = Fingerprint(
        server=str(identity.server_id),
        boot=session.value(_BOOT),
        binlog=status["File"],
        offset=status["Position"],
        least=count(before),
        most=count(source.position_of(session, identity)),
    )
    is_same = known and (known.boot, known.binlog) == (found.boot, found.binlog)
    began = known.began if known and is_same else _began(endpoint, found.boot, found)
    return found.model_copy(update={"began": began})


def history_of(session: Session, identity: Identity) -> History:
    if identity.kind == "MySQL":
        return source.position_of(session, identity)
    return History.parse(*session.row("SELECT @@gtid_binlog_state, @@gtid_slave_pos").values())


def count(position: History) -> int:
    """The number of transactions up to a MariaDB position, over all of its domains."""
    return sum(last for _, _, last in position.spans)


def check_dumped_here(session: Session, endpoint: Endpoint, before: Fingerprint, dumped: History) -> None:
    """Raises `UnfitError` unless a dump, which makes its own connection, is of the server of `session`."""
    identity = source.identity_of(session)
    with source.examined(endpoint, timeout=_STATEMENT_SECONDS) as again:
        after = fingerprint_of(again, source.identity_of(again), endpoint, before)
    is_in_range = history_of(session, identity).contains(dumped) and count(dumped) >= before.least
    if (after.server, after.boot) != (before.server, before.boot) or not is_in_range:
        raise _changed(endpoint)


def _changed(endpoint: Endpoint) -> source.UnfitError:
    message = f"{endpoint.source.address} came to lead to another server while it was read; give it only one."
    return source.UnfitError("SourceChanged", message)


def _began(endpoint: Endpoint, boot: str, place: Fingerprint) -> int:
    """The time of a binlog's first event. Only the replication protocol tells it, and uses a session up."""
    with source.examined(endpoint, timeout=_STATEMENT_SECONDS) as session:
        if session.value(_BOOT) != boot:
            raise _changed(endpoint)
        session.run("SET @master_binlog_checksum = @@global.binlog_checksum, @mariadb_slave_capability = 4")
        offset = place.offset if place.offset < 2**32 else 4  # the first event comes from any offset
        session.command(
            COM_BINLOG_DUMP, struct.pack("<IHI", offset, _WITHOUT_WAITING, 0) + place.binlog.encode()
        )
        session.packet()  # which names the file
        return int.from_bytes(session.packet()[:4], "little")


def _gtids_at(session: Session, binlog: str, offset: int) -> History | None:
    text = session.value(f"SELECT BINLOG_GTID_POS({literal(binlog)}, {offset:d})")
    return None if text is None else History.parse(text)
