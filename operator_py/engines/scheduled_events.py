"""Scheduled events, and the states that their owners gave them.

A replica stores every event as "disabled on replica", whether its owner enabled or disabled it. So the
primary notes each state in a table, which replicates, and a new primary restores them from there. For an
event that was changed too shortly before a failover to be noted, it finds the statement in its own binlog.

An event that is "disabled on replica" on a primary is *held*: it waits for `dba resume-events`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum

from pymysql.charset import charset_by_name

from operator_py.engines.dumps.statements import object_kind
from operator_py.engines.dumps.tokens import Tokens
from operator_py.engines.quoting import Account, identifier, literal
from operator_py.engines.session import NO_SUCH_TABLE, Session, SqlError

Statement = tuple[str, str]
"""One from a binlog: its default schema, and its text."""

_NOTES = "mysql.dba_event_states"
_SETTLING_SECONDS = 2
"""Changes are stamped in whole seconds, so a note waits until no later change can share its stamp."""

_LIST = f"""SELECT event_schema AS s, event_name AS name, status AS status, definer AS definer,
    character_set_client AS character_set, collation_connection AS collation_name,
    CAST(UNIX_TIMESTAMP(last_altered) AS SIGNED) AS altered,
    last_altered <= NOW() - INTERVAL {_SETTLING_SECONDS} SECOND AS is_settled,
    event_type = 'ONE TIME' AND NOT IFNULL(execute_at > CONVERT_TZ(NOW(), '+00:00', time_zone), 0) AS is_past
    FROM information_schema.events"""
_PAUSE_MARK = "mysql.dba_paused_scheduler"


class State(StrEnum):
    """The values are the clauses that set them."""

    ENABLED = "ENABLE"
    DISABLED = "DISABLE"
    HELD = "DISABLE ON SLAVE"


_Notes = dict[str, tuple[int, State]]
"""By an event's key: when it was last altered, and its state since."""


@dataclass(frozen=True)
class ScheduledEvent:
    schema: str
    name: str
    state: State
    altered: int
    definer: Account
    character_set: str
    collation: str
    is_settled: bool
    is_past: bool
    """It runs once, and its time has come. Only the member that was primary then knows whether it ran."""

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def quoted(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.name)}"

    @property
    def key(self) -> str:
        """Events' names ignore case."""
        return self.quoted.lower()


def list_all(session: Session) -> list[ScheduledEvent]:
    session.run("SET SESSION time_zone = '+00:00'")
    states = {"ENABLED": State.ENABLED, "DISABLED": State.DISABLED}
    return [
        ScheduledEvent(
            schema=row["s"],
            name=row["name"],
            state=states.get(row["status"], State.HELD),
            altered=row["altered"],
            definer=Account.of_definer(row["definer"]),
            character_set=row["character_set"],
            collation=row["collation_name"],
            is_settled=bool(row["is_settled"]),
            is_past=bool(row["is_past"]),
        )
        for row in session.rows(_LIST)
    ]


def disabled(session: Session) -> list[str]:
    """The quoted names of those that their owners have disabled. Only a primary knows them."""
    return [event.quoted for event in list_all(session) if event.state is State.DISABLED]


def is_scheduler_on(session: Session) -> bool:
    return bool(session.value("SELECT @@event_scheduler") == "ON")


def set_state(session: Session, event: ScheduledEvent, state: State) -> None:
    """Changes nothing else. The server would give the event this session's account and character set."""
    definer = event.definer if event.definer.host else literal(event.definer.name)  # or else a role
    encoding = getattr(charset_by_name(event.character_set), "encoding", "ascii")
    session.run(f"SET character_set_client = {event.character_set}, collation_connection = {event.collation}")
    try:
        session.perform(f"ALTER DEFINER = {definer} EVENT {event.quoted} {state}".encode(encoding, "replace"))
    finally:
        if session.is_open:
            session.run("SET NAMES utf8mb4")


def hold(session: Session, events: Iterable[ScheduledEvent], *, disabled: Collection[str]) -> list[str]:
    """Keeps restored events from running, and returns the names of those that now wait to be resumed.

    `disabled` names those that their owners had disabled, which a copy of a replica does not show.
    """
    keys, held = {name.lower() for name in disabled}, set()
    for event in events:
        is_off = event.state is State.DISABLED or (event.state is State.HELD and event.key in keys)
        if event.state is not (wanted := State.DISABLED if is_off else State.HELD):
            set_state(session, event, wanted)
        if not is_off:
            held.add(event.key)
    waiting = [event for event in list_all(session) if event.key in held]
    _write_notes(session, waiting)
    return list(map(str, waiting))


@contextmanager
def holding_new(session: Session, disabled: Collection[str], *, expects_any: bool) -> Iterator[list[str]]:
    """Holds the events that are created meanwhile, also after a failure, and then adds them to the list.

    A new event runs at once, so the scheduler is paused while any are expected. A table marks the pause, so
    that the next load ends it if this one is killed.
    """
    before, held = {(event.key, event.altered) for event in list_all(session)}, list[str]()
    if expects_any and is_scheduler_on(session):
        session.run(
            f"CREATE TABLE IF NOT EXISTS {_PAUSE_MARK} (id INT PRIMARY KEY) ENGINE = InnoDB",
            "SET GLOBAL event_scheduler = OFF",
        )

    def finish() -> None:
        new = [event for event in list_all(session) if (event.key, event.altered) not in before]
        held.extend(hold(session, new, disabled=disabled))
        if session.rows(f"SHOW TABLES FROM mysql LIKE '{_PAUSE_MARK.partition('.')[2]}'"):
            session.run("SET GLOBAL event_scheduler = ON", f"DROP TABLE {_PAUSE_MARK}")

    try:
        yield held
    except BaseException:
        with suppress(SqlError):  # so as not to hide the cause
            finish()
        raise
    finish()


def restore_states(session: Session, recent_statements: Callable[[], Iterable[Statement]]) -> None:
    """Gives a primary's events the states that they had on the last one, and notes those for the next."""
    events = list_all(session)
    notes = _read_notes(session) if events else {}
    states = {key: state for key, (_, state) in notes.items()}
    replicated = [event for event in events if event.state is State.HELD]
    if unnoted := _restore_noted(session, replicated, notes):
        mentioned = {follow(states, *statement) for statement in recent_statements()}
        for event in unnoted:
            if event.key in mentioned:
                _restore(session, event, states.get(event.key, State.HELD))
    events = list_all(session) if replicated else events
    _write_notes(session, [e for e in events if e.is_settled and notes.get(e.key) != (e.altered, e.state)])
    if gone := notes.keys() - {event.key for event in events} if all(e.is_settled for e in events) else ():
        session.run(f"DELETE FROM {_NOTES} WHERE name IN ({', '.join(map(literal, gone))})")


def restore_noted_states(session: Session) -> None:
    """Restores the noted states only, and notes none. The events of a half-loaded dump thus stay held."""
    replicated = [event for event in list_all(session) if event.state is State.HELD]
    _restore_noted(session, replicated, _read_notes(session))


def disable_copies(primary: Session, replica: Session) -> None:
    """Stops the events that are enabled on a replica, as they are in a physical copy of a primary.

    There they would fail, and one that runs once would then drop itself. A logged ALTER turns them off.
    """
    copied = {event.key for event in list_all(replica) if event.state is State.ENABLED}
    for event in list_all(primary) if copied else ():
        if event.key in copied and event.state is State.ENABLED and not event.is_past:
            set_state(primary, event, State.ENABLED)


def resume(session: Session) -> list[str]:
    """Enables every held event, and returns their names."""
    held = [event for event in list_all(session) if event.state is State.HELD]
    for event in held:
        set_state(session, event, State.ENABLED)
    return list(map(str, held))


def follow(states: dict[str, State], schema: str, text: str) -> str | None:
    """Updates `states` as a logged statement does. Returns the key of the event that it creates or alters."""
    tokens = Tokens(text.encode(), escapes=True)
    verb = tokens.take().word
    if verb == "DROP":
        _forget_dropped(states, tokens, schema)
    if verb not in ("CREATE", "ALTER") or object_kind(tokens)[0] != "EVENT":
        return None
    if_absent, key = tokens.skip("IF", "NOT", "EXISTS"), _key(tokens, schema)
    if if_absent and key in states:
        return key
    if verb == "CREATE":
        states[key] = State.ENABLED
    while (word := tokens.take().word) not in ("", "COMMENT", "DO"):
        if word == "RENAME" and tokens.skip("TO"):
            state, key = states.pop(key, State.HELD), _key(tokens, schema)
            states[key] = state
        elif word in ("ENABLE", "DISABLE"):
            states[key] = State.HELD if tokens.skip("ON") else State(word)
    return key


def _forget_dropped(states: dict[str, State], tokens: Tokens, default_schema: str) -> None:
    kind = tokens.take().word
    tokens.skip("IF", "EXISTS")
    if kind == "EVENT":
        states.pop(_key(tokens, default_schema), None)
    elif kind in ("DATABASE", "SCHEMA"):
        prefix = f"{identifier(tokens.take().value)}.".lower()
        for key in [key for key in states if key.startswith(prefix)]:
            del states[key]


def _key(tokens: Tokens, default_schema: str) -> str:
    first = tokens.take().value
    schema, name = (first, tokens.take().value) if tokens.skip(".") else (default_schema, first)
    return f"{identifier(schema)}.{identifier(name)}".lower()


def _restore_noted(session: Session, events: list[ScheduledEvent], notes: _Notes) -> list[ScheduledEvent]:
    """Returns the events that have no note, or have changed since."""
    unnoted = []
    for event in events:
        if event.key in notes and notes[event.key][0] == event.altered:
            _restore(session, event, notes[event.key][1])
        else:
            unnoted.append(event)
    return unnoted


def _restore(session: Session, event: ScheduledEvent, state: State) -> None:
    if state is State.DISABLED or (state is State.ENABLED and not event.is_past):
        set_state(session, event, state)


def _read_notes(session: Session) -> _Notes:
    try:
        rows = session.rows(f"SELECT name, altered, state FROM {_NOTES}")
    except SqlError as error:
        if error.code != NO_SUCH_TABLE:
            raise
        rows = []
    return {row["name"].decode(): (row["altered"], State(row["state"])) for row in rows}


def _write_notes(session: Session, events: Collection[ScheduledEvent]) -> None:
    if not events:
        return
    values = ", ".join(f"({literal(event.key)}, {event.altered:d}, '{event.state}')" for event in events)
    replace_rows = f"REPLACE INTO {_NOTES} VALUES {values}"
    try:
        session.run(replace_rows)
    except SqlError as error:
        if error.code != NO_SUCH_TABLE:
            raise
        session.run(
            f"""CREATE TABLE IF NOT EXISTS {_NOTES} (
            name VARBINARY(767) PRIMARY KEY, altered BIGINT NOT NULL, state VARCHAR(16) NOT NULL
            ) ENGINE = InnoDB""",
            replace_rows,
        )
