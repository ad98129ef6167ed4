"""Carries out a decision's steps: those on members all at once, and within a deadline."""

import logging
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import assert_never

from operator_py.api.names import (
    GALERA_ANNOTATION,
    IN_PLACE_LABEL,
    POD_NAME_LABEL,
    READS_LABEL,
    REBUILD_ANNOTATION,
    REFUSAL_ANNOTATION,
    ROLE_LABEL,
    Names,
)
from operator_py.engines import accounts, binlogs, cancel_guard, galera, member, user_data, variables
from operator_py.engines.access import Access
from operator_py.engines.engine import Engine
from operator_py.engines.migration import CHANNELS
from operator_py.engines.session import Session
from operator_py.kube.client import Client
from operator_py.kube.events import Recorder
from operator_py.kube.objects import POD, SERVICE, Key, Kind, Object
from operator_py.topology import steps, tuning
from operator_py.topology.link import FAILURES, Link
from operator_py.topology.migration import acting as migration
from operator_py.topology.snapshot import Snapshot
from operator_py.topology.state import MANAGER, State

log = logging.getLogger(__name__)

_STEP_SECONDS = 3.0


@dataclass(frozen=True)
class Actor:
    client: Client
    recorder: Recorder
    names: Names
    engine: Engine
    state: State
    access: Access
    links: Mapping[str, Link]
    resource: Object
    cluster: Snapshot

    def run(self, todo: Iterable[steps.Step]) -> list[tuple[steps.Step, str]]:
        """Each step with why it failed, or with nothing."""
        deadline = time.monotonic() + _STEP_SECONDS
        running: list[tuple[steps.SqlStep, Future[None]]] = []
        others: list[steps.KubernetesStep] = []
        for step in todo:
            if isinstance(step, steps.KubernetesStep):
                others.append(step)
            else:
                link = self.links[step.member]
                running.append((step, link.change(partial(self._on_member, step, link.address))))
        outcomes: list[tuple[steps.Step, str]] = [(step, self._try(step)) for step in others]
        wait([future for _, future in running], timeout=max(0, deadline - time.monotonic()))
        return outcomes + [(step, self._finish(step, future)) for step, future in running]

    def _finish(self, step: steps.SqlStep, future: Future[None]) -> str:
        if not future.done():
            return "it is taking long"
        try:
            future.result()
        except FAILURES as error:
            return str(error)
        then = step.then if isinstance(step, steps.StepThenSave) else None
        return self._try(then) if then else ""

    def _try(self, step: steps.KubernetesStep) -> str:
        try:
            self._in_kubernetes(step)
        except FAILURES as error:
            return str(error)
        if isinstance(step, steps.Save | steps.Restart | steps.Dismiss) and (news := step.news):
            log.info("%s: %s", Key.of(self.resource), news.message)
            report = self.recorder.warning if news.warning else self.recorder.normal
            report(self.resource, news.reason, news.message)
        return ""

    def _on_member(self, step: steps.SqlStep, address: str, session: Session) -> None:  # noqa: C901 - a table
        engine = self.engine
        match step:
            case (
                steps.OpenForCopy()
                | steps.AdmitReaders()
                | steps.FollowSource()
                | steps.ApplyFeed()
                | steps.DropFeed()
            ):
                migration.carry_out(step, session, self.access, address, self.cluster.settings)
            case steps.Follow():
                engine.follow(session, self.access.upstream(step.source), acknowledge=step.acknowledge)
            case steps.Resume():
                engine.resume(session, self.access.upstream(step.source), acknowledge=step.acknowledge)
            case steps.Fence():
                engine.fence(session)
            case steps.Detach():
                engine.detach(session)
            case steps.AwaitAcknowledgement():
                engine.await_acknowledgement(session, required=step.required)
            case steps.Open():
                engine.open_for_writes(session)
            case steps.Close():
                member.stop_writes(engine, session)
            case steps.CatchUp():
                galera.catch_up(session)
            case steps.SkipHistory():
                with closing(self.access.log_in(step.member, address)) as writer:  # which logs
                    galera.skip_history(writer)
            case steps.OpenInCluster():
                galera.open_for_writes(session)
            case steps.EndSessions():
                member.close_client_sessions(engine, session)
            case steps.StartCancelGuard():
                with closing(self.access.log_in(step.member, address)) as own:
                    cancel_guard.start(session, own)
            case steps.MarkLone():
                member.mark_lone(session, lone=step.lone)
            case steps.Reset():
                with CHANNELS[self.names.kind].letting_accounts_change(session):
                    user_data.reset(engine, session, username=self.cluster.settings.username)
            case steps.PurgeShared():
                binlogs.purge_shared(session, step.shared)
            case steps.Tune():
                self._note_tuned(step.member, variables.set_live(engine, session, step.values))
            case steps.ApplyAccounts():
                # These commits wait for a replica, and MySQL cannot kill one that does: in the control
                # session, it could hold the control lock for good.
                with closing(self.access.log_in(step.member, address)) as writer:
                    accounts.apply(engine, writer, self.access.accounts)
            case _:
                assert_never(step)

    def _in_kubernetes(self, step: steps.KubernetesStep) -> None:
        match step:
            case steps.Save():
                self.state.save(step.record)
            case steps.Route():
                selector = self.names.member_labels | {POD_NAME_LABEL: step.member}
                self._apply(SERVICE, {"name": self.names.of("primary")}, spec={"selector": selector})
            case steps.Label():
                labels = {
                    ROLE_LABEL: step.role,
                    READS_LABEL: str(step.serves_reads).lower(),
                    IN_PLACE_LABEL: str(step.serves_reads or step.role == "primary").lower(),
                }
                self._apply(POD, {"name": step.member, "uid": self._pod_uid(step.member), "labels": labels})
            case steps.RequestRebuild():
                self._annotate(step.member, {REBUILD_ANNOTATION: step.request or None})
            case steps.Order():
                self._annotate(step.member, {GALERA_ANNOTATION: step.order or None})
            case steps.Refuse():
                patch = {"metadata": {"annotations": {REFUSAL_ANNOTATION: step.cause}}}
                self.client.patch(POD, Key(self.names.namespace, step.pod), patch, manager=MANAGER)
            case steps.Restart():
                self.client.delete(
                    POD, Key(self.names.namespace, step.member), uid=self._pod_uid(step.member)
                )
            case steps.Dismiss():
                # With the version, so that a newer request is not removed unread.
                version = self.resource["metadata"]["resourceVersion"]
                removal = {"metadata": {"resourceVersion": version, "annotations": {step.annotation: None}}}
                self.client.patch(Kind.of(self.resource), Key.of(self.resource), removal, manager=MANAGER)
            case _:
                assert_never(step)

    def _note_tuned(self, name: str, live: list[str]) -> None:
        """In the member's own thread, so that it is noted however long the server took."""
        found, template = self.cluster.member(name), self.cluster.template
        if found and template:
            self._annotate(name, tuning.annotations_after(found, template, live))
        if live:
            self.recorder.normal(self.resource, "OptionsApplied", f"{name} took {', '.join(live)} live.")

    def _annotate(self, name: str, annotations: Mapping[str, str | None]) -> None:
        patch = {"metadata": {"uid": self._pod_uid(name), "annotations": dict(annotations)}}
        self.client.patch(POD, Key(self.names.namespace, name), patch, manager=MANAGER)

    def _apply(self, kind: Kind, metadata: Object, **rest: Object) -> None:
        head = {"apiVersion": kind.api_version, "kind": kind.kind}
        self.client.apply(
            head | {"metadata": metadata | {"namespace": self.names.namespace}} | rest, manager=MANAGER
        )

    def _pod_uid(self, name: str) -> str | None:
        found = self.cluster.member(name)
        return found.pod.uid if found and found.pod else None
