"""All but the operator: pods, the network, clients, and the objects that Kubernetes keeps."""

import itertools
import math
from dataclasses import replace

from operator_py.api.record import Record
from operator_py.api.server import MAX_MEMBERS
from operator_py.topology.snapshot import Pod, Template
from tests.topology.simulation.engines import ENGINES
from tests.topology.simulation.invariants import Ledger

_ALL = 1000
_CLOSE_SECONDS = 5
_HAND_OVER_SECONDS = 10


class Node:
    """Where one member runs. Each affliction is held as the time at which it ends."""

    def __init__(self, server):
        self.server = server
        self.pod = None
        self.stop_script = None
        self.rebuild_script = None
        self.late_step = None
        """Sent while the member could not hear. It may still run, until the operator next takes control."""
        self.heal()

    def heal(self):
        self.down = self.frozen = self.cut_from_operator = self.cut_from_members = 0
        self.not_receiving = self.not_applying = self.not_committing = 0


class World:
    engines = ENGINES

    def __init__(self, random, engine, settings):
        self.random, self.settings = random, settings
        self.now = 1000.0
        self.trace = []
        self.ledger = Ledger()
        self.ledger.is_strict = settings.durability == "Strict" and settings.replicas > 1
        servers = [self.engines[engine](f"db-{n}", n, self.ledger) for n in range(MAX_MEMBERS)]
        self.nodes = {server.name: Node(server) for server in servers}
        self.record = Record()
        self.cleared = 0
        self.routed_to = None
        self.annotations = {}
        self.accounts = "first"
        self.template = Template()
        self.wakes = self.resumes = 0
        """When its owner ends a hibernation, and a suspension."""
        self.write_rate = random.choice([0.05, 0.3, 0.6])
        self.pace = random.choice([0.4, 0.7, 0.95])
        """The chance that any one thing that can happen in a move does."""
        self.disturb = lambda: None
        self._ids = itertools.count(1)

    def log(self, *what):
        self.trace.append((self.now, what))

    @property
    def size(self):
        return self.cleared if self.settings.hibernates else max(self.settings.replicas, self.cleared)

    def running(self):
        return [node.server for node in self.nodes.values() if node.server.boot]

    def answers_operator(self, node):
        return node.server.boot and max(node.frozen, node.cut_from_operator) <= self.now

    def is_linked(self, replica, source):
        a, b = self.nodes[replica.name], self.nodes[source.name]
        return source.boot and max(a.frozen, b.frozen, a.cut_from_members, b.cut_from_members) <= self.now

    def can_acknowledge(self, server):
        """It would tell a client that a write has committed, if nothing else happened."""
        return server.writable and (
            not server.awaits
            or any(
                stream.acknowledges and self.nodes[name].server.stream is stream
                for name, stream in server.followers.items()
            )
        )

    def delete_pod(self, node):
        if node.pod:
            node.pod = replace(node.pod, terminating=True)

    def move(self, seconds=0.01):
        self.now += seconds
        self.disturb()
        if self.settings.hibernates != (self.now < self.wakes):
            self.settings = self.settings.model_copy(update={"hibernates": self.now < self.wakes})
            self.log("hibernate:", self.settings.hibernates)
        size = self.size
        # What takes milliseconds is all but certain to happen in a longer move.
        chance = self.pace if seconds < 0.2 else 0.97
        for node in self.nodes.values():
            if node.pod or node.server.ordinal < size:
                self._run_pod(node, size, chance)
                if node.server.boot and node.frozen <= self.now:
                    self._run_server(node, chance)
        self.ledger.check([server for server in self.running() if self.can_acknowledge(server)])

    def rest(self, seconds):
        """Long enough for whatever is in flight to arrive."""
        self.move(seconds)
        awake = [server for server in self.running() if self.nodes[server.name].frozen <= self.now]
        for server in awake:
            if server.receiving:
                self._replicate(server, self.nodes[server.source].server, _ALL)
            if self.nodes[server.name].not_applying <= self.now:
                server.apply(_ALL)
        for server in awake:
            if self.nodes[server.name].not_committing <= self.now:
                server.release(server.acknowledged)

    def _run_pod(self, node, size, chance):
        server = node.server
        if node.pod is None:
            made_from = {"revision": self.template.revision, "my_cnf": self.template.my_cnf}
            node.pod = Pod(uid=str(next(self._ids)), address=server.name, **made_from)
        elif node.pod.terminating and not server.boot:
            node.pod = node.stop_script = None
        elif node.pod.terminating:
            if node.frozen <= self.now and self.random.random() < chance:
                node.stop_script = node.stop_script or self._stop(server)
                next(node.stop_script, None)
        elif server.ordinal >= size:
            self.log(server.name, "is scaled away")
            self.delete_pod(node)
        elif not server.boot and node.down <= self.now and self.random.random() < chance:
            node.frozen, node.late_step, node.rebuild_script = 0, None, None
            server.start()
            self.log(server.name, "starts", "writable" if server.writable else "read-only")

    def _stop(self, server):
        """stop.sh"""
        server.stopping = True
        yield
        is_safe = yield from self._is_safe_to_signal(server)
        deadline = self.now + _HAND_OVER_SECONDS
        while is_safe and server.followers and self.now < deadline:
            yield
        if is_safe and (yield from self._is_safe_to_signal(server)):
            yield
            self.log(server.name, "shuts down")
            server.shut_down()
        else:
            self.log(server.name, "is killed by its pod")
            server.kill()

    def _rebuild(self, node):
        """rebuild.sh. It reads its request late, and may be past caring when that is withdrawn."""
        server = node.server
        while True:
            request = node.pod.rebuild_request
            yield
            if not request.startswith(f"{server.volume} "):
                continue
            donor = self.nodes[request.split()[1]].server
            has_room = "keep" not in request or self.random.random() < 0.8
            if has_room and (donor.waiters or donor.is_lone or not self.is_linked(server, donor)):
                continue
            copy = (list(donor.binlog), donor.source) if has_room else ([], None)
            yield
            server.stopping = True
            yield
            self.log(
                server.name, "is killed" if server.writable else f"takes a copy of {len(copy[0])} commits"
            )
            if server.writable:
                server.kill()
            else:
                server.take_copy(*copy)

    def _is_safe_to_signal(self, server):
        deadline = self.now + _CLOSE_SECONDS
        server.closing = True
        while server.waiters and self.now < deadline:
            yield
        server.closing = False
        if not server.waiters:
            server.writable = False
        return not server.waiters or not server.awaits

    def _run_server(self, node, chance):
        server, roll = node.server, self.random.random
        if node.late_step and node.cut_from_operator <= self.now:
            node.late_step()
        if server.waiters and node.not_committing <= self.now and roll() < chance:
            server.release(server.acknowledged)
        # Clients write to any member that lets them, on either side of a partition.
        if server.writable and roll() < self.write_rate and server.admits_a_client():
            server.write(next(self._ids))
        if server.receiving and roll() < chance:
            self._replicate(server, self.nodes[server.source].server, self._batch())
        if server.relay and node.not_applying <= self.now and roll() < chance:
            server.apply(self._batch())
        for name, stream in list(server.followers.items()):
            replica = self.nodes[name].server
            if replica.stream is not stream and self.is_linked(replica, server) and roll() < chance:
                del server.followers[name]
        if node.rebuild_script or node.pod.rebuild_request:
            node.rebuild_script = node.rebuild_script or self._rebuild(node)
            next(node.rebuild_script)

    def _replicate(self, replica, source, count):
        stream = replica.stream
        if not self.is_linked(replica, source):
            if not source.boot or self.random.random() < 0.3:
                replica.stream = None
        elif stream is None:
            replica.connect(source)
        elif stream.boot != source.boot:
            replica.stream = None
        elif self.nodes[replica.name].not_receiving <= self.now:
            replica.receive(source, count)
            if stream.acknowledges:
                source.acknowledged = max(source.acknowledged, stream.sent)

    def _batch(self):
        return 1 if self.random.random() < 0.3 else _ALL

    def heal(self):
        self.disturb = lambda: None
        self.wakes = self.resumes = 0
        for node in self.nodes.values():
            node.heal()

    def keep_down(self, node):
        node.server.kill()
        node.down = math.inf
