"""One seeded migration: it follows, suffers, follows again, is cut over, and then fails over."""

from operator_py.api.names import PROMOTE_ANNOTATION
from tests.topology.simulation.invariants import ViolationError, require, says
from tests.topology.simulation.migration.loop import MigrationLoop
from tests.topology.simulation.migration.world import MigrationWorld
from tests.topology.simulation.scenario import Scenario

_ROUNDS = 300


class Migration(Scenario):
    world_class, loop_class = MigrationWorld, MigrationLoop

    def form(self):
        self.world.settings = self.world.settings.model_copy(update={"auto_failover": True})
        self._until(lambda: self.world.record.move, "It never gets the copy")
        for _ in range(self.random.choice([0, 12])):
            self._round()

    def recover(self):
        world = self.world
        self._until(lambda: PROMOTE_ANNOTATION not in world.annotations, "The request is never answered")
        rows = {commit.row for commit in world.source.binlog}
        self._until(lambda: world.record.is_promoted or self._follows(rows), "It does not follow the source")
        self._until(self._ask_for_cut_over, "It is never cut over")
        super().recover()

    def check_healthy(self):
        world = self.world
        if world.record.is_promoted:
            super().check_healthy()
        elif world.record.move and world.record.move.stage != "Leaving":
            channel = self._primary().server.channel
            require(channel and channel.peer is world.source, "Healthy, but it does not follow the source")

    def _follows(self, rows):
        return rows <= self._primary().server.rows() and says(self.loop.status(), "Healthy")

    def _ask_for_cut_over(self):
        world = self.world
        if world.settings.migration:
            world.source.is_read_only, world.annotations[PROMOTE_ANNOTATION] = True, "true"
        return world.settings.migration is None

    def _until(self, holds, complaint):
        for _ in range(_ROUNDS):
            self._round(rest=1)
            if self.loop.decision and holds():
                return
        raise ViolationError(f"{complaint}: {self.loop.status()}")
