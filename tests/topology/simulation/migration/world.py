"""The world with a source, the names that lead there or elsewhere, and what must hold of a migration."""

import itertools

from operator_py.api.external import External, Migration
from operator_py.api.names import PROMOTE_ANNOTATION
from tests.topology.simulation.engines import history
from tests.topology.simulation.invariants import require
from tests.topology.simulation.migration import feed
from tests.topology.simulation.migration.outside import SOURCE_ROWS, WRONG_ROWS, Outsider
from tests.topology.simulation.world import World

_EXTERNAL = External(host="old", username="mover", password_secret_key_ref={"name": "s", "key": "k"})


class MigrationWorld(World):
    engines = {"MariaDB": feed.MariaDB, "MySQL": feed.MySQL}  # noqa: RUF012

    def __init__(self, random, engine, settings):
        super().__init__(random, engine, settings)
        self.engine, self._serials = engine, itertools.count(101)
        self.source = self.outsider(commits=3)
        self.host, self.password = "old", "first"
        self.hosts = {"old": self.source}
        self.mistake = None
        """A host that the spec names in place of `host`, and until when."""
        self.detours = {}
        """By who connects: the server that `host` leads to instead, and until when."""
        self.copied = None
        self._copy = {}
        self._run_roles()

    def outsider(self, *, commits=0, **traits):
        server = Outsider(self.engine, next(self._serials), **traits)
        for _ in range(commits):
            server.write(next(self._ids))
        return server

    def reach(self, host, who):
        """The server that a new connection gets to, if it is up."""
        detour, until = self.detours.get(who, (None, 0))
        server = detour if host == self.host and self.now < until else self.hosts[host]
        return server if server.down <= self.now else None

    def channels(self):
        return [server.channel for server in self.running() if server.channel]

    def move(self, seconds=0.01):
        self._run_roles()
        source, move = self.source, self.record.move
        if PROMOTE_ANNOTATION not in self.annotations and move and move.stage == "Following":
            source.is_read_only = False
        if not source.is_read_only and source.down <= self.now and self.random.random() < self.write_rate / 3:
            source.write(next(self._ids))
        super().move(seconds)
        self._check()

    def heal(self):
        super().heal()
        self.mistake, self.detours, self.source.down = None, {}, 0

    def _run_roles(self):
        move = self.record.move
        if move and move.stage in ("Leaving", "Promoted"):
            for node in self.nodes.values():
                node.server.is_migrating = False
        if self.record.is_promoted:
            if self.settings.migration:
                self._end(move)
            return
        writer = next((server for server in self.running() if self.can_acknowledge(server)), None)
        if self.copied is None and writer:
            writer.binlog += self.source.binlog
            self.copied = len(self.source.binlog)
            self._copy = {"copied_at": str(history(writer.binlog)), "copied_from": self.source.fingerprint()}
        host = self.mistake[0] if self.mistake and self.now < self.mistake[1] else self.host
        before, awaits_data = self.settings.migration, self.copied is None
        if before is None or (before.source.host, self.settings.awaits_data) != (host, awaits_data):
            migration = Migration(source=_EXTERNAL.model_copy(update={"host": host}), **self._copy)
            self.settings = self.settings.model_copy(
                update={"migration": migration, "awaits_data": awaits_data}
            )

    def _end(self, move):
        """From here on, the ledger holds every writer to the source's rows."""
        if not move.is_forced:
            self.ledger.rows |= {commit.row for commit in self.source.binlog}
        self.source.is_read_only = True
        self.annotations.pop(PROMOTE_ANNOTATION, None)
        self.settings = self.settings.model_copy(update={"migration": None})

    def _run_server(self, node, chance):
        super()._run_server(node, chance)
        server, channel = node.server, node.server.channel
        if channel and channel.receiving and self.random.random() < chance:
            self._receive(node, channel)
        if channel and channel.applying and not server.waiters and node.not_applying <= self.now:
            server.apply_feed(self._batch())

    def _receive(self, node, channel):
        is_cut_off = node.cut_from_members > self.now
        if channel.boot is not None and channel.boot == channel.peer.boot and not is_cut_off:
            channel.receive(self._batch())
            return
        channel.boot, peer = None, self.reach(channel.endpoint.source.host, "members")
        if peer is None or is_cut_off:
            channel.error = "unreachable"
        elif channel.endpoint.password != self.password:
            channel.error = "denied"
        else:
            channel.connect(peer, node.server.binlog)

    def _check(self):
        for server in self.running():
            rows = server.rows()
            require(max(rows, default=0) < WRONG_ROWS, f"{server.name} has applied a wrong source's commit")
            is_written = not self.record.is_promoted and any(0 < row < SOURCE_ROWS for row in rows)
            require(not is_written, f"{server.name} has taken a write before the cut-over")
