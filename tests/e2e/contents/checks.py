"""What must hold of time zones and scheduled events on any server, whichever release made its pods."""

from tests.kube.cluster import eventually

EVENTS = (
    "CREATE TABLE tick (id SERIAL)",
    "CREATE EVENT ticker ON SCHEDULE EVERY 1 SECOND DO INSERT INTO tick VALUES ()",
    "CREATE EVENT sweeper ON SCHEDULE EVERY 1 SECOND DISABLE DO DELETE FROM tick",
)


def has_time_zones(server):
    helsinki = "SELECT CAST(CONVERT_TZ('2026-01-01 12:00', 'UTC', 'Europe/Helsinki') AS CHAR(19))"
    server.await_rows(helsinki, [("2026-01-01 14:00:00",)])
    return server.sql("SET time_zone = 'UTC'", "SELECT @@time_zone") == [("UTC",)]


def event_states(server):
    return dict(server.sql("SELECT event_name, status FROM information_schema.events"))


def ticks(server):
    return server.sql("SELECT COUNT(*) FROM tick")[0][0]


def events_run(server):
    """The enabled one of `EVENTS` does, and the other does not."""
    before = ticks(server)
    eventually(lambda: ticks(server) > before)
    eventually(lambda: event_states(server).items() >= {"ticker": "ENABLED", "sweeper": "DISABLED"}.items())
    return server.condition("EventsRunning")
