"""The operator: `ServerLoop`, `Observer` and `Actor` over a `World`, around the real decision."""

from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from operator_py.api.names import FORCE_PRIMARY_ANNOTATION, SWITCHOVER_ANNOTATION, Names
from operator_py.topology import report, steps, tuning
from operator_py.topology.decide import decide, may_let_go
from operator_py.topology.pacing import Pacing
from operator_py.topology.pods import read_pod
from operator_py.topology.snapshot import Member, Snapshot, that_matter
from tests.topology.simulation.server import StatementFailedError

NAMES = Names("MySQL", "default", "db")


def statements(step, server):  # noqa: C901 - a table
    match step:
        case steps.Follow():
            return server.follow(step.source, step.acknowledge)
        case steps.Resume():
            return server.resume(step.acknowledge)
        case steps.Fence():
            return server.fence()
        case steps.Detach():
            return server.detach()
        case steps.AwaitAcknowledgement():
            return server.await_acknowledgement(step.required)
        case steps.Open():
            return server.open()
        case steps.Close():
            return server.close()
        case steps.EndSessions():
            return server.end_sessions()
        case steps.MarkLone():
            return server.mark_lone(step.lone)
        case steps.ApplyAccounts():
            return server.apply_accounts()
        case steps.PurgeShared():
            return server.purge_shared()
        case steps.Tune():
            return iter([None])
        case _:
            assert_never(step)


class Loop:
    statements = staticmethod(statements)

    def __init__(self, world):
        self.world = world
        self.failure_rate = 0
        """The chance that a question goes unanswered, or that a step fails before, in or after its work."""
        self.cluster = self.decision = None
        self.die(until=0)

    def die(self, until):
        """The next leader remembers nothing."""
        self.dead = until
        self._pacing = Pacing()
        self._answered = {}
        self._progress, self._progressed = None, max(until, self.world.now)

    @property
    def is_dead(self):
        return self.world.now < self.dead

    def round(self):
        """Returns whether it did anything."""
        world, pacing = self.world, self._pacing
        if self.is_dead:
            return False
        cluster = self._snapshot()
        if pacing is not self._pacing:
            return False
        decision = decide(cluster)
        if decision.waiting and not (self.decision and decision.waiting == self.decision.waiting):
            world.log("waiting:", decision.waiting.partition(" Bring")[0])
        self.cluster, self.decision = cluster, decision
        due = pacing.due(decision.steps, world.now)
        world.random.shuffle(due)
        for step in due:
            self._meanwhile()
            if pacing is not self._pacing:
                return False
            pacing.note(step, self._try(step), world.now)
        world.cleared = report.cleared_replicas(cluster)
        return bool(due)

    def status(self):
        return report.status({}, NAMES, self.cluster, waiting=self.decision.waiting)

    def _fails(self):
        return self.failure_rate and self.world.random.random() < self.failure_rate

    def _meanwhile(self):
        if self.world.random.random() < 0.25:
            self.world.move()

    def _snapshot(self):
        world, record, settings = self.world, self.world.record, self.world.settings
        known = [
            Member(name, node.server.ordinal, node.pod, has_volume=bool(node.server.volume))
            for name, node in world.nodes.items()
        ]
        nodes = [world.nodes[member.name] for member in that_matter(known, settings, record)]
        primary = record.primary and record.primary.member
        members = {}
        for node in sorted(nodes, key=lambda node: (node.server.name == primary, world.random.random())):
            self._meanwhile()
            members[node.server.name] = self._ask(node)
        self._note_progress(members[primary].seen if primary in members else None)
        return Snapshot(
            settings=settings,
            record=record,
            members=tuple(members[node.server.name] for node in nodes),
            now=world.now,
            accounts=world.accounts,
            routed_to=world.routed_to,
            stalled_for=world.now - self._progressed,
            switchover_to=world.annotations.get(SWITCHOVER_ANNOTATION),
            force_primary=world.annotations.get(FORCE_PRIMARY_ANNOTATION),
            template=world.template,
            is_hands_off=world.now < world.resumes and may_let_go(record, world.now),
        )

    def _ask(self, node):
        world, server = self.world, node.server
        known = {"name": server.name, "ordinal": server.ordinal, "pod": node.pod}
        if world.answers_operator(node) and not self._fails():
            node.late_step = None
            self._answered[server.name] = world.now
            return Member(**known, seen=server.observe())
        return Member(
            **known,
            has_volume=bool(server.volume),
            gone=node.pod is None or (not server.boot and node.cut_from_operator <= world.now),
            silent_for=world.now - self._answered.setdefault(server.name, world.now),
            trouble="timed out",
        )

    def _note_progress(self, primary):
        if primary and primary.awaits_acknowledgement:
            # One look here stands for many real ones, so a commit is stuck only if it waited at the last.
            is_stuck = primary.waiters > 0 and primary.executed == self._progress
            self._progress = primary.executed if primary.waiters else None
            if is_stuck or not primary.acknowledgers:
                return
        self._progressed = self.world.now

    def _try(self, step):
        """Returns why it failed."""
        if self._fails():
            return "it was not sent"
        failure = self._on_member(step) if isinstance(step, steps.SqlStep) else self._in_kubernetes(step)
        failure = failure or ("the answer was lost" if self._fails() else "")
        if not isinstance(step, steps.Label):
            self.world.log(step, failure and f"FAILED: {failure}")
        then = getattr(step, "then", None)
        return failure or (self._try(then) if then else "")

    def _on_member(self, step):
        """Only through the session that observed it, which a restart ends."""
        node, boot = self.world.nodes[step.member], self.cluster.member(step.member).seen.boot
        work = self.statements(step, node.server)
        while node.server.boot == boot:
            if not self.world.answers_operator(node):
                node.late_step = lambda: self._run_late(node, step, work)
                return "it is taking long"
            try:
                next(work)
            except StopIteration:
                return self._note_tuned(node, step) if isinstance(step, steps.Tune) else ""
            except StatementFailedError as error:
                return str(error)
            if self._fails():
                break
            if node.server.waiters or self.world.random.random() < 0.25:
                self.world.move()
        return "the session has ended"

    def _note_tuned(self, node, step):
        member, live = self.cluster.member(step.member), [name for name, _ in step.values]
        if node.pod is None or node.pod.uid != member.pod.uid:
            return "the pod has been replaced"
        annotations = tuning.annotations_after(member, self.cluster.template, live)
        noted = read_pod({"metadata": {"uid": node.pod.uid, "annotations": annotations}})
        node.pod = replace(node.pod, my_cnf=noted.my_cnf, tuned=noted.tuned)
        return ""

    def _run_late(self, node, step, work):
        """The statement that was on its way. Its sender has hung up, so no other follows."""
        node.late_step = None
        self.world.log("arrives late:", step)
        with suppress(StatementFailedError):
            next(work, None)

    def _in_kubernetes(self, step):
        world = self.world
        match step:
            case steps.Save():
                if world.record is not self.cluster.record:
                    return "the record has changed"
                if step.record.primary and not world.record.primary:
                    world.ledger.forget_destroyed(node.server for node in world.nodes.values())
                world.record = step.record
            case steps.Route():
                world.routed_to = step.member
            case steps.Dismiss():
                world.annotations.pop(step.annotation, None)
            case steps.Label() | steps.RequestRebuild() | steps.Restart():
                node = world.nodes[step.member]
                if node.pod is None or node.pod.uid != self.cluster.member(step.member).pod.uid:
                    return "the pod has been replaced"
                if isinstance(step, steps.Restart):
                    world.delete_pod(node)
                elif isinstance(step, steps.RequestRebuild):
                    node.pod = replace(node.pod, rebuild_request=step.request)
                else:
                    node.pod = replace(node.pod, role=step.role, serves_reads=step.serves_reads)
            case _:
                assert_never(step)
        return ""
