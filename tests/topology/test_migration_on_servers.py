"""The check of a source, the decision and the feed against real servers, behind a name that is repointed."""

import socket
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from operator_py.api.external import PASSWORD_KEY, Endpoint, External, Migration
from operator_py.api.names import Names
from operator_py.api.record import Move, Term
from operator_py.engines.history import History
from operator_py.engines.migration import CHANNELS, lineage, source
from operator_py.engines.replica_status import FEED_CHANNEL
from operator_py.topology.migration import acting, following, report
from operator_py.topology.migration.watch import SourceWatch
from operator_py.topology.steps import Save
from tests.kube.cluster import eventually
from tests.local_server import HOST, PASSWORD, SERIES, LocalServer
from tests.relay import relay
from tests.topology.snapshots import healthy, saying, with_record, with_settings

pytestmark = pytest.mark.server

TABLE = "CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY, who TEXT)"
ROWS = "SELECT * FROM t ORDER BY id"
QUICK_AND_LONG = [
    pytest.param(each, marks=[pytest.mark.long] * (each in SERIES[::2]), id="-".join(each)) for each in SERIES
]


class Name:
    """As a Service: it leads new connections to `server`. With `bytes_left` it breaks one after those."""

    def __init__(self, server):
        self.server, self.bytes_left = server, None

    def connect(self):
        name = self

        class Breakable(socket.socket):
            def recv(self, size):
                data = super().recv(min(size, 1024))
                if name.bytes_left is not None:
                    name.bytes_left -= len(data)
                    if name.bytes_left < 0:
                        name.bytes_left, data = None, b""
                return data

        link = Breakable()
        link.connect((HOST, self.server.port))
        return link


@contextmanager
def outsider(series, ordinal, who, ids):
    with LocalServer(*series, ordinal=ordinal).started() as server:
        with server.session() as session:
            privileges = ", ".join(CHANNELS[server.kind].privileges)
            session.run(
                f"CREATE USER mover IDENTIFIED BY '{PASSWORD}'", f"GRANT {privileges} ON *.* TO mover"
            )
        server.sql(TABLE, *(f"INSERT INTO t VALUES ({number}, '{who}')" for number in ids))
        yield server


def endpoint_at(port):
    reference = {"name": "s", "key": "k"}
    external = External(
        host=HOST, port=port, username="mover", password_secret_key_ref=reference, tls={"enabled": True}
    )
    return Endpoint(external, "shop", PASSWORD)


def described(endpoint):
    with source.examined(endpoint, timeout=30) as session:
        identity = source.identity_of(session)
        return source.position_of(session, identity), lineage.fingerprint_of(session, identity, endpoint)


class Follower:
    """One member with a copy of an empty table, and the part of the operator that feeds it."""

    def __init__(self, server, session, endpoint):
        self.server, self.session, self.names = server, session, Names(server.kind, "shop", "db")
        self.endpoint = endpoint
        position, fingerprint = described(endpoint)
        session.run("SET sql_log_bin = 0", "CREATE DATABASE app", "USE app", TABLE, "SET sql_log_bin = 1")
        CHANNELS[server.kind].start_at(session, position, is_primary=True)
        migration = Migration(source=endpoint.source, copied_at=str(position), copied_from=fingerprint)
        self.cluster = with_settings(
            healthy(1), version=server.series, server_id_start_index=1, migration=migration
        )
        self.cluster = with_record(self.cluster, move=Move(stage="Following"), floor="")
        self.watch = SourceWatch(self.names)

    def round(self):
        """Returns what status says is wrong."""
        seen = replace(self.server.engine.observe(self.session), writable=False)
        cluster = with_record(self.cluster, primary=Term(member="db-0", volume=seen.volume, boot=seen.boot))
        cluster = saying(replace(cluster, now=time.time()), 0, **vars(seen))
        cluster = self.watch.look(cluster, {PASSWORD_KEY: PASSWORD})
        step = following.for_primary(cluster, cluster.serving, seen)
        if isinstance(step, Save):
            self.cluster = replace(self.cluster, record=step.record)
        elif step:
            acting.carry_out(step, self.session, SimpleNamespace(names=self.names), HOST, cluster.settings)
        return report.fault(cluster)

    def rows(self):
        return [tuple(row.values()) for row in self.session.rows(ROWS)]

    def feed(self):
        return self.server.engine.observe(self.session).feed

    def draws_level_with(self, server):
        eventually(lambda: self.round() == "" and self.rows() == server.sql(ROWS))

    def close(self):
        self.watch.close()


def break_feeds(server):
    with server.session() as session:
        for row in session.rows(
            "SELECT id AS id FROM information_schema.processlist WHERE command LIKE 'Binlog%'"
        ):
            session.run(f"KILL {row['id']}")


@pytest.fixture
def servers(series):
    """The source, a server that is easily taken for it, the name that leads to either, and the follower."""
    with ExitStack() as stack:
        old = stack.enter_context(outsider(series, 1, "old", []))
        # It has the same server_id and more transactions, so on MariaDB it has the source's GTIDs too.
        twin = stack.enter_context(outsider(series, 1, "twin", range(100, 130)))
        server = stack.enter_context(LocalServer(*series).started(writable=False))
        session, name = stack.enter_context(server.session()), Name(old)
        endpoint = endpoint_at(stack.enter_context(relay(name.connect))[1])
        server.engine.open_for_writes(session)
        yield old, twin, name, stack.enter_context(closing(Follower(server, session, endpoint)))


@pytest.mark.parametrize("series", QUICK_AND_LONG)
def test_a_name_that_comes_to_lead_to_another_server_is_not_followed_and_the_sources_replica_is(
    series, servers
):
    old, twin, name, new = servers
    endpoint = new.endpoint
    name.server = twin  # whose binlog so far has the same events in the same places
    eventually(lambda: "another server" in new.round())
    name.server = old
    old.sql("INSERT INTO t VALUES (1, 'old')")
    new.draws_level_with(old)
    old.sql("FLUSH BINARY LOGS", "INSERT INTO t VALUES (2, 'old')", user="root")
    new.draws_level_with(old)

    # The operator does nothing until the member has connected again by itself, and received rows.
    name.server, received = twin, new.feed().received
    break_feeds(old)
    eventually(lambda: new.feed().received != received and not new.feed().state.applying)
    eventually(lambda: "another server" in new.round() and new.feed() is None)
    assert new.rows() == old.sql(ROWS)

    name.server = old
    old.crash()
    old.start()
    with old.session() as control:
        old.engine.open_for_writes(control)
    old.sql("INSERT INTO t VALUES (3, 'old')")
    new.draws_level_with(old)

    with LocalServer(*series, ordinal=2).started(writable=False) as heir:
        with heir.session() as control:
            heir.engine.follow(control, old.upstream, acknowledge=False)
            eventually(lambda: heir.engine.observe(control).executed.contains(described(endpoint)[0]))
            heir.engine.detach(control)
            heir.engine.open_for_writes(control)
        heir.sql("INSERT INTO t VALUES (4, 'heir')")
        name.server = heir
        new.draws_level_with(heir)

        with source.examined(endpoint, timeout=30) as dumping:
            position, before = described(endpoint)
            lineage.check_dumped_here(dumping, endpoint, before, position)
            for leads_to, dumped in ((heir, History.parse("7-7-7")), (twin, position)):
                name.server = leads_to
                with pytest.raises(source.UnfitError, match="came to lead to another server"):
                    lineage.check_dumped_here(dumping, endpoint, before, dumped)


@pytest.mark.long
@pytest.mark.parametrize("series", SERIES, ids="-".join)
def test_nothing_is_lost_or_foreign_when_a_feed_breaks_inside_a_transaction_or_under_load(servers):
    old, twin, name, new = servers
    new.draws_level_with(old)
    if twin.is_mariadb:
        with twin.session() as session:
            session.run("SET GLOBAL server_id = 77, GLOBAL gtid_domain_id = 5", "RESET MASTER")
        twin.sql("INSERT INTO t VALUES (200, 'stranger')")
    name.server, name.bytes_left = twin, 200_000
    old.sql("INSERT INTO t VALUES " + ", ".join(f"({n}, REPEAT('x', 60000))" for n in range(1, 30)))
    eventually(lambda: not new.feed().state.applying)
    eventually(lambda: "another server" in new.round() and new.feed() is None)
    assert new.rows() == []

    name.server = old
    new.draws_level_with(old)
    for batch in range(1, 13):
        updates = [f"UPDATE t SET who = MD5(CONCAT(who, {n})) WHERE id = {n % 7}" for n in range(40)]
        old.sql(*updates, f"INSERT INTO t VALUES ({1000 + batch}, 'old')")
        if batch % 3:
            old.sql("FLUSH BINARY LOGS", user="root")
        else:
            name.bytes_left = 3000
        new.round()
    new.draws_level_with(old)


@pytest.mark.long
@pytest.mark.parametrize("series", SERIES, ids="-".join)
def test_a_feed_that_an_earlier_release_started_is_given_its_stop(servers):
    old, twin, name, new = servers
    CHANNELS[old.kind].follow(new.session, new.endpoint)
    new.session.run(f"START SLAVE '{FEED_CHANNEL}'" if old.is_mariadb else "START REPLICA SQL_THREAD")
    old.sql("INSERT INTO t VALUES (1, 'old')")
    new.draws_level_with(old)
    eventually(lambda: new.round() == "" and not new.feed().next_stop)
    name.server = twin
    break_feeds(old)
    eventually(lambda: not new.feed().state.applying)
    assert new.rows() == [(1, "old")]
