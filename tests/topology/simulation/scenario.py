"""One seeded run: a server forms, suffers, is left in peace, and then loses its primary once more."""

from random import Random

from operator_py.api.names import FORCE_PRIMARY_ANNOTATION
from operator_py.api.settings import Settings
from operator_py.topology.steps import Save
from tests.topology.simulation import faults, invariants
from tests.topology.simulation.invariants import ViolationError, require, says
from tests.topology.simulation.loop import Loop
from tests.topology.simulation.world import World

_ROUNDS_TO_SETTLE = 150
_QUIET_SECONDS = 12
_LONGEST_TIMER = 70
_NOTICED_WITHIN = 10
"""How many seconds after a fault status may still be unaware of it."""


def run(seed, engine, kinds=faults.EVERY, *, scenario_class=None):
    scenario = (scenario_class or Scenario)(seed, engine)
    try:
        scenario.form()
        scenario.suffer(kinds)
        scenario.recover()
        scenario.survive_one_more()
    except Exception as error:
        raise ViolationError(f"{error}\n{engine}, seed {seed}\n{scenario.story()}") from error
    return scenario


class Scenario:
    world_class, loop_class = World, Loop

    def __init__(self, seed, engine):
        self.random = random = Random(seed)
        settings = Settings(
            version="",
            replicas=random.choice([1, 2, 2, 3, 3, 3, 3, 4, 5]),
            durability=random.choice(["Strict", "Preferred"]),
            auto_failover=random.random() < 0.95,
            max_lag_seconds=30,
            server_id_start_index=1,
            binlog_bytes=1,
        )
        self.world = self.world_class(random, engine, settings)
        self.world.log(
            settings.replicas, "members,", settings.durability, "autoFailover", settings.auto_failover
        )
        self.loop = self.loop_class(self.world)
        self.suffered = set()
        self.last_fault = 0

    def form(self):
        for _ in range(self.random.choice([3, 12, 20, 20])):
            self._round()

    def suffer(self, kinds):
        """A few kinds of fault at a time, so that rare ones meet each other."""
        random, world = self.random, self.world
        chosen = random.sample(kinds, min(len(kinds), random.randint(2, 6)))
        rate = random.choice([0.04, 0.08, 0.2])

        def disturb():
            if random.random() < rate:
                self.strike(random.choice(chosen), self._victim(), random.choice([0.1, 1, 4, 8, 20]))

        world.disturb, self.loop.failure_rate = disturb, random.choice([0, 0, 0.03, 0.15])
        for _ in range(random.choice([20, 40, 60])):
            self._round()
        world.log("faults end")
        world.heal()
        self.loop.failure_rate = self.loop.dead = 0

    def strike(self, fault, node, seconds):
        world = self.world
        world.log("FAULT", fault.__name__, node.server.name, f"for {seconds} s")
        fault(world, self.loop, node, world.now + seconds)
        self.suffered.add(fault)
        self.last_fault = world.now + seconds

    def recover(self):
        world = self.world
        self._settle()
        if FORCE_PRIMARY_ANNOTATION in self.loop.decision.waiting:
            is_excused = self.suffered & {faults.lose_volume, faults.lose_record}
            is_excused = is_excused or not world.settings.auto_failover
            require(is_excused, "Every volume and the record are there, yet an override is asked for")
            self.strike(faults.override, world.nodes[self._fullest().name], 0)
            self._settle()
        require(world.record.primary, "There is no primary")
        status = self.loop.status()
        require(says(status, "Ready") and says(status, "Healthy"), f"It stays at {status['conditions'][1]}")
        invariants.check_healthy(world)
        invariants.check_current(world)
        require(not world.annotations, f"{world.annotations} was never answered")
        world.ledger.start_again(self._primary().server)
        self._await_a_commit()

    def survive_one_more(self):
        """A healthy server is one that the loss of any one member does not stop."""
        world, settings = self.world, self.world.settings
        if settings.auto_failover and settings.replicas >= (3 if settings.durability == "Strict" else 2):
            self.strike(self.random.choice(faults.OF_ONE_MEMBER), self._victim(), 10_000)
            for _ in range(3):
                self._round()
            self._await_a_commit()
            require(world.ledger.rows <= self._primary().server.rows(), "The primary has lost rows")

    def _settle(self):
        """Until there is nothing left to decide, and waiting does not change that."""
        world, busy = self.world, self.world.now
        for _ in range(_ROUNDS_TO_SETTLE):
            self._round(rest=3)
            is_moving = any(n.pod and (n.pod.terminating or not n.server.boot) for n in world.nodes.values())
            is_moving = is_moving or (world.record.rebuilds and self.loop.cluster.serving)
            if self.loop.decision is None or self.loop.decision.steps or is_moving:
                busy = world.now
            elif world.now > busy + (_LONGEST_TIMER if self._awaits_a_timer() else _QUIET_SECONDS):
                return
        raise ViolationError(f"It never settles: {self.loop.decision}")

    def _awaits_a_timer(self):
        record = self.world.record
        return (
            record.promotion
            or record.rebuilt
            or record.sleep
            or record.deposed == self._primary().server.name
        )

    def _await_a_commit(self):
        world = self.world
        world.write_rate = 1
        for _ in range(_ROUNDS_TO_SETTLE):
            before = world.ledger.count
            self._round(rest=1)
            if world.ledger.count > before and world.can_acknowledge(self._primary().server):
                return
        raise ViolationError("Writes do not resume")

    def _round(self, rest=None):
        world, loop = self.world, self.loop
        has_acted = loop.round()
        is_calm = world.now > self.last_fault + _NOTICED_WITHIN and not (loop.is_dead or has_acted)
        if is_calm and self.random.random() < 0.2 and loop.decision and says(loop.status(), "Healthy"):
            self.check_healthy()
        seconds = 0.05 if has_acted else rest or self.random.choice([0.05, 0.3, 1, 2])
        (world.rest if seconds >= 1 else world.move)(seconds)

    def check_healthy(self):
        invariants.check_healthy(self.world)

    def _primary(self):
        term = self.world.record.primary
        return self.world.nodes[term.member if term else "db-0"]

    def _victim(self):
        if self.random.random() < 0.5:
            return self._primary()
        return self.world.nodes[f"db-{self.random.randrange(self.world.size or 1)}"]

    def _fullest(self):
        return max(self.world.running(), key=lambda server: len(server.binlog))

    def story(self):
        lines = [f"{now - 1000:7.2f} {' '.join(map(_told, what))}" for now, what in self.world.trace]
        for node in self.world.nodes.values():
            if node.server.boot:
                lines.append(f"{node.server.name}: {_state(node.server.observe())}")
        return "\n".join(lines)


def _told(thing):
    if isinstance(thing, Save):
        fields = thing.record.model_dump(exclude_defaults=True, exclude={"last_promotion", "accounts"})
        fields["primary"] = "/".join(fields["primary"].values())
        return " ".join(
            ["Save", thing.news.reason if thing.news else "-", *(f"{k}={v}" for k, v in fields.items())]
        )
    return f"{type(thing).__name__}({thing.member})" if getattr(thing, "then", None) else str(thing)


def _state(seen):
    return ", ".join(f"{key}={value}" for key, value in vars(seen).items() if value and key != "name")
