"""The operator with the real `SourceWatch`, whose thread runs when the world lets it."""

from concurrent.futures import Future
from dataclasses import replace

from operator_py.api.external import PASSWORD_KEY
from operator_py.api.names import PROMOTE_ANNOTATION
from operator_py.engines.migration.source import UnfitError
from operator_py.topology import steps
from operator_py.topology.migration.watch import SourceWatch
from tests.topology.simulation.loop import NAMES, Loop, statements


class MigrationLoop(Loop):
    def die(self, until):
        super().die(until)
        self._jobs = []
        self._watch = SourceWatch(NAMES, examine=self._examine, thread=self, clock=lambda: self.world.now)

    def submit(self, work, *arguments):
        future = Future()

        def job():
            if future.set_running_or_notify_cancel():
                answer = work(*arguments)
                yield
                future.set_result(answer)

        self._jobs.append(job())
        return future

    def statements(self, step, server):
        match step:
            case steps.OpenForCopy():
                return server.open_for_copy()
            case steps.AdmitReaders():
                return server.admit_readers()
            case steps.FollowSource():
                return server.follow_source(step.endpoint)
            case steps.ApplyFeed():
                return server.apply_until(step.until)
            case steps.DropFeed():
                return server.drop_feed()
        return statements(step, server)

    def _snapshot(self):
        watch, cluster = self._watch, super()._snapshot()
        while self._jobs and self.world.random.random() < 0.8:
            if next(self._jobs[0], "done") == "done":
                self._jobs.pop(0)
        cluster = replace(cluster, promote=self.world.annotations.get(PROMOTE_ANNOTATION))
        return watch.look(cluster, {PASSWORD_KEY: self.world.password})

    def _examine(self, endpoint, follower, known, feed):
        server = self.world.reach(endpoint.source.host, "operator")
        if server is None or endpoint.password != self.world.password or self._fails():
            raise UnfitError("SourceUnreachable", "The source cannot be reached.")
        return server.answer(known, feed)
