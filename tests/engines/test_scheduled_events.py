from contextlib import ExitStack

import pytest

from operator_py.engines import scheduled_events
from operator_py.engines.scheduled_events import State
from operator_py.topology.contents.maintenance import Maintenance
from tests.kube.cluster import eventually
from tests.local_server import SERIES, replicated

ON, OFF, HELD = State.ENABLED, State.DISABLED, State.HELD
YEARLY = "ON SCHEDULE EVERY 1 YEAR STARTS '2037-01-01'"


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("ALTER DEFINER=`a b`@`%` EVENT `x``y` DISABLE", {"`s`.`x``y`": OFF}),
        ("ALTER DEFINER=`an event`@`%` EVENT e DISABLE", {"`s`.`e`": OFF}),
        ("alter event other.E enable", {"`other`.`e`": ON}),
        ('ALTER EVENT "a""b" DISABLE ON REPLICA', {'`s`.`a"b`': HELD}),
        ("CREATE EVENT e ON SCHEDULE EVERY 1 DAY COMMENT 'disable' DO CALL disable()", {"`s`.`e`": ON}),
        ("CREATE EVENT IF NOT EXISTS e ON SCHEDULE EVERY 1 DAY DISABLE DO DO 1", {"`s`.`e`": OFF}),
        (
            "/*!50106 CREATE*/ /*!50117 DEFINER=r*/ /*!50106 EVENT e ON SCHEDULE AT 1 DISABLE DO DO 1*/",
            {"`s`.`e`": OFF},
        ),
        ("CREATE EVENT IF NOT EXISTS old ON SCHEDULE EVERY 1 DAY DO DO 1", {}),
        ("ALTER EVENT old ON SCHEDULE EVERY 2 DAY", {}),
        ("ALTER EVENT old DO CALL enable()", {}),
        ("ALTER EVENT old RENAME TO enabled", {"`s`.`old`": None, "`s`.`enabled`": OFF}),
        ("ALTER EVENT old RENAME TO t.new ENABLE", {"`s`.`old`": None, "`t`.`new`": ON}),
        ("DROP EVENT IF EXISTS Old", {"`s`.`old`": None}),
        ("DROP DATABASE s", {"`s`.`old`": None}),
        ("DROP DATABASE other", {}),
        ("DROP TABLE old", {}),
        ("ALTER TABLE event DISABLE KEYS", {}),
        ("CREATE DEFINER=`a`@`%` PROCEDURE p() ALTER EVENT old ENABLE", {}),
    ],
)
def test_a_logged_statement_gives_the_state_that_it_leaves(text, changes):
    states = {"`s`.`old`": OFF}
    expected = {key: state for key, state in (states | changes).items() if state}
    scheduled_events.follow(states, "s", text)
    assert states == expected


def test_a_statement_that_is_mostly_white_space_is_read_like_any_other():
    states = {}
    scheduled_events.follow(states, "s", f"CREATE EVENT e ON SCHEDULE{' ' * 4000}EVERY 1 DAY DISABLE DO DO 1")
    assert states == {"`s`.`e`": OFF}


def states(server):
    with server.session() as session:
        return {event.name: event.state for event in scheduled_events.list_all(session)}


def restore(server):
    with ExitStack() as stack:

        def connect():
            return stack.enter_context(server.session())

        maintenance = Maintenance(server.kind, connect(), connect, print)
        maintenance.restore_events()
        return maintenance.summarize_events()


@pytest.mark.server
@pytest.mark.parametrize("series", SERIES, ids="-".join)
def test_a_new_primary_gives_each_event_its_owners_state_however_late_that_was_set(series):
    definition = """SELECT definer, event_definition, collation_connection
        FROM information_schema.events ORDER BY event_name"""
    with replicated(*series, my_cnf="event_scheduler = ON") as (old, new):
        old.sql(
            "CREATE TABLE tick (id SERIAL)",
            "CREATE EVENT ticker ON SCHEDULE EVERY 1 SECOND DO INSERT INTO tick VALUES ()",
            *(f"CREATE EVENT {name} {YEARLY} DO DO 1" for name in ("stopped_late", "Noted")),
            *(f"CREATE EVENT {name} {YEARLY} DISABLE DO DO 1" for name in ("off", "started_late", "renamed")),
            f"CREATE EVENT held {YEARLY} DISABLE ON SLAVE DO DO 1",
        )
        old.sql(f"CREATE EVENT `mörkö` {YEARLY} DO DO 'ä'", charset="latin1")
        eventually(lambda: restore(old).is_settled)
        old.sql(
            *("ALTER EVENT stopped_late DISABLE", "ALTER EVENT started_late ENABLE"),
            *("ALTER EVENT renamed RENAME TO moved", f"CREATE EVENT made_late {YEARLY} DO DO 1"),
            "CREATE EVENT once ON SCHEDULE AT NOW() ON COMPLETION PRESERVE DO DO 1",
        )
        wanted, definitions = states(old) | {"once": HELD}, old.sql(definition)
        new.catch_up(old)
        old.crash()
        assert set(states(new).values()) == {HELD}

        new.promote()
        assert sorted(restore(new).held) == ["app.held", "app.once"]
        assert states(new) == wanted
        assert new.sql(definition) == definitions
        ticks = new.sql("SELECT COUNT(*) FROM tick")
        eventually(lambda: new.sql("SELECT COUNT(*) FROM tick") > ticks)


@pytest.mark.server
def test_an_event_that_is_loaded_never_runs_until_it_is_resumed(server):
    server.sql(
        "CREATE TABLE t (id INT)", "INSERT INTO t VALUES (1)", f"CREATE EVENT earlier {YEARLY} DO DO 1"
    )
    with server.session() as session:
        session.run("SET GLOBAL event_scheduler = ON")
        with scheduled_events.holding_new(session, ["`app`.`Off`"], expects_any=True) as held:
            server.sql(
                "CREATE EVENT purging ON SCHEDULE EVERY 1 SECOND DO DELETE FROM t",
                f"CREATE EVENT Off {YEARLY} DISABLE ON SLAVE DO DO 1",
                "DO SLEEP(1.2)",
            )
        assert held == ["app.purging"]
        assert restore(server).held == ("app.purging",)
        assert states(server) == {"earlier": ON, "purging": HELD, "Off": OFF}
        assert server.sql("SELECT id FROM t") == [(1,)]

        assert scheduled_events.resume(session) == ["app.purging"]
        eventually(lambda: not server.sql("SELECT id FROM t"))


@pytest.mark.server
def test_the_next_load_ends_a_pause_of_the_scheduler_that_a_killed_one_left(server):
    with server.session() as session:
        session.run("SET GLOBAL event_scheduler = ON")
        killed = scheduled_events.holding_new(session, [], expects_any=True)
        killed.__enter__()
        assert not scheduled_events.is_scheduler_on(session)
        with scheduled_events.holding_new(session, [], expects_any=False):
            pass
        assert scheduled_events.is_scheduler_on(session)
