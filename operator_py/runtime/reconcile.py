"""One run for one object: read it, run its playbook, report the result."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import NamedTuple

from operator_py.kube.client import ApiError, Client
from operator_py.kube.events import Recorder
from operator_py.kube.objects import Object, dig, is_deleting
from operator_py.runtime import classic
from operator_py.runtime.artifacts import Artifacts
from operator_py.runtime.durations import LONGEST, parse_duration
from operator_py.runtime.echoes import Echoes
from operator_py.runtime.engine.launcher import Launcher
from operator_py.runtime.engine.messages import Job, Outcome
from operator_py.runtime.extra_vars import extra_vars
from operator_py.runtime.failures import Problem, explain, one_line
from operator_py.runtime.model import Output, Target, Watch
from operator_py.runtime.overrides import Overrides
from operator_py.runtime.paths import needs_finalizer
from operator_py.runtime.proxy import Proxy
from operator_py.runtime.schedule import PERIODIC, REQUEUED, Work
from operator_py.runtime.session import Session
from operator_py.runtime.settings import Settings
from operator_py.runtime.status import ObjectWriter
from operator_py.runtime.triggers import Triggers

log = logging.getLogger(__name__)

_QUIET_CAUSES = ((PERIODIC,), (REQUEUED,))


class Ending(Enum):
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    NOTHING_LEFT = "nothing left"
    """The object is gone, or no longer ours to run."""


class Result(NamedTuple):
    ending: Ending
    period: float = 0
    requeue_after: float | None = None
    has_run: bool = True


_NO_RUN = Result(Ending.NOTHING_LEFT, has_run=False)


@dataclass(frozen=True, kw_only=True)
class Reconciler:
    client: Client
    launcher: Launcher
    proxy: Proxy
    recorder: Recorder
    artifacts: Artifacts
    triggers: Triggers
    echoes: Echoes
    settings: Settings
    allowed: Callable[[], bool]
    """False once this process may no longer act: runs are killed, and write nothing more."""

    def reconcile(self, watch: Watch, work: Work) -> Result:
        obj = self.client.get(*work.target) if self.triggers.is_watched(work.target) else None
        if obj is None or not self.allowed():
            return _NO_RUN
        writer = ObjectWriter(self.client, obj)
        try:
            prepared = self._prepare(watch, work, obj, writer)
        except ApiError as error:
            self.recorder.warning(obj, "Failed", one_line(f"Could not start a run: {error}"))
            raise
        return self._run_and_report(watch, work, prepared, writer) if prepared else _NO_RUN

    def _prepare(self, watch: Watch, work: Work, obj: Object, writer: ObjectWriter) -> Object | None:
        """The object as the run will see it, if there is to be a run."""
        current: Object | None = obj
        if watch.finalizer and _has_finalizer(watch, obj) != needs_finalizer(watch.finalizer, obj):
            current = writer.set_finalizer(watch.finalizer.name, partial(needs_finalizer, watch.finalizer))
        announce = watch.manage_status and not watch.condition and work.causes not in _QUIET_CAUSES
        if announce and _is_to_run(watch, current):
            current = writer.edit_conditions(classic.at_start)
        return current if _is_to_run(watch, current) else None

    def _run_and_report(self, watch: Watch, work: Work, obj: Object, writer: ObjectWriter) -> Result:
        target, started = work.target, time.monotonic()
        log.info(
            "%s: %s started (%s)", target, "finalizer" if is_deleting(obj) else "run", "; ".join(work.causes)
        )
        overrides = Overrides.of(obj, watch, self.settings)
        outcome, problem = (
            (Outcome(), Problem(overrides.mistake))
            if overrides.mistake
            else self._run(watch, target, obj, overrides.output)
        )
        if not self.allowed():
            log.info("%s: run stopped after %.1f s", target, time.monotonic() - started)
            return _NO_RUN
        if problem and self._was_deleted_meanwhile(obj):
            log.info("%s: run stopped after %.1f s: it is deleted", target, time.monotonic() - started)
            return _NO_RUN
        problem = problem or _check_requeue(outcome)
        if problem is None and outcome.pause is None and not is_deleting(obj):
            problem = _publish(watch, writer, outcome)
        summary = f"{outcome.counts.changed} changed, {time.monotonic() - started:.1f} s"
        if problem:
            log.warning("%s: run failed (%s): %s", target, summary, problem.sentence)
            self.recorder.warning(obj, problem.reason, problem.sentence)
        elif outcome.pause is not None:
            log.info("%s: run ended at requeue_after (%s)", target, outcome.pause)
        else:
            log.info("%s: run succeeded (%s)", target, summary)
        if overrides.artifacts:
            self._keep(target, outcome, problem, overrides.artifacts)
        if outcome.pause is not None and not problem:
            return _pause(watch, obj, writer, outcome.pause)
        return _conclude(watch, obj, writer, outcome, problem)._replace(period=overrides.period)

    def _was_deleted_meanwhile(self, obj: Object) -> bool:
        """Whether a run's failure concerns nobody. A finalizer or a successor gets a run of its own."""
        return not is_deleting(obj) and self.client.is_deleted(obj)

    def _keep(self, target: Target, outcome: Outcome, problem: Problem | None, limit: int) -> None:
        text = outcome.transcript or "".join(f"{task}\n" for task in outcome.tasks)
        try:
            self.artifacts.keep(
                target, f"{text}{problem.sentence if problem else 'Succeeded.'}\n", limit=limit
            )
        except OSError as error:
            log.warning("%s: could not keep a record of the run: %s", target, error)

    def _run(
        self, watch: Watch, target: Target, obj: Object, output: Output
    ) -> tuple[Outcome, Problem | None]:
        session = Session(
            self.client,
            obj,
            allowed=self.allowed,
            on_write=partial(self.echoes.wrote, target),
            on_dependent=partial(self.triggers.learn, watch),
            injects_owner=self.settings.injects_owners,
        )
        with self.proxy.admit(session) as kubeconfig:
            job = Job(
                content=watch.finalizer.content if watch.finalizer and is_deleting(obj) else watch.content,
                variables=extra_vars(watch, obj, finalizing=is_deleting(obj)),
                kubeconfig=kubeconfig,
                timeout=watch.timeout or self.settings.run_timeout,
                arguments=tuple(self.settings.ansible_arguments),
                output=output,
            )
            outcome = self.launcher.run(job, allowed=self.allowed, tell=partial(log.info, "%s: %s", target))
        for task in outcome.tasks:
            log.debug("%s: %s", target, task)
        return outcome, explain(outcome.failure, session.refusals) if outcome.failure else None


def _has_finalizer(watch: Watch, obj: Object) -> bool:
    return watch.finalizer is not None and watch.finalizer.name in dig(obj, "metadata.finalizers", [])


def _is_to_run(watch: Watch, obj: Object | None) -> bool:
    if obj is None:
        return False
    return not is_deleting(obj) or (_has_finalizer(watch, obj) and needs_finalizer(watch.finalizer, obj))


def _check_requeue(outcome: Outcome) -> Problem | None:
    try:
        parse_duration("0" if outcome.pause is None else outcome.pause)
    except ValueError as error:
        return Problem(f"In requeue_after, {error}.")
    value = outcome.requeue_after
    if value is None or (type(value) in (int, float) and value > 0):
        return None
    return Problem(
        f"The requeueAfter given to set_stats must be a number of seconds above zero, not {value!r:.40}."
    )


def _publish(watch: Watch, writer: ObjectWriter, outcome: Outcome) -> Problem | None:
    if not isinstance(outcome.status, dict):
        return Problem("The status given to set_stats must be a mapping.")
    try:
        if watch.manage_status or outcome.status:
            writer.publish(outcome.status)
    except ApiError as error:
        return Problem(one_line(f"Could not publish the status fields: {error}"))
    return None


def _pause(watch: Watch, obj: Object, writer: ObjectWriter, duration: str) -> Result:
    """The run has not reached its end, so it has not succeeded, and a finalizer stays."""
    if watch.condition:
        waiting = Problem(f"The playbook goes on in {duration}.", "Requeued")
        generation = dig(obj, "metadata.generation")
        writer.set_condition(watch.condition, waiting, generation, observed=watch.observed_generation)
    return Result(Ending.SUCCEEDED, requeue_after=parse_duration(duration) or None)


def _conclude(
    watch: Watch, obj: Object, writer: ObjectWriter, outcome: Outcome, problem: Problem | None
) -> Result:
    # `obj` is as the run saw it, so a run that began before the deletion never removes the finalizer.
    if watch.finalizer and is_deleting(obj) and not problem:
        writer.set_finalizer(watch.finalizer.name, lambda _: False)
        return Result(Ending.NOTHING_LEFT)
    if watch.condition:
        generation = dig(obj, "metadata.generation")
        writer.set_condition(watch.condition, problem, generation, observed=watch.observed_generation)
    elif watch.manage_status:
        writer.edit_conditions(lambda conditions: classic.at_end(conditions, problem, outcome.counts))
    if problem:
        return Result(Ending.FAILED)
    return Result(
        Ending.SUCCEEDED, requeue_after=outcome.requeue_after and min(outcome.requeue_after, LONGEST)
    )
