"""Checks the server at the source's address, and asks how far it has come, in a thread of its own.

An answer counts only for the endpoint, and the waiting feed, that were there from before it was asked for
until now. Nothing here outlives the operator's process: a new one follows nothing until it has asked.
"""

import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace

from operator_py.api.external import Endpoint, Fingerprint
from operator_py.api.names import Names
from operator_py.engines.migration import lineage
from operator_py.engines.migration.fitness import Follower
from operator_py.engines.migration.source import UnfitError
from operator_py.engines.observation import Feed
from operator_py.topology.migration import checking, verdict
from operator_py.topology.migration.following import NO_PASSWORD
from operator_py.topology.snapshot import Sighting, Snapshot

_PERIOD_SECONDS = 2.0
_EAGER_PERIOD_SECONDS = 0.1

Examine = Callable[[Endpoint, Follower, Fingerprint | None, Feed | None], lineage.Answer]


class SourceWatch:
    def __init__(
        self,
        names: Names,
        *,
        examine: Examine = lineage.examine,
        thread: Executor | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._names, self._examine, self._clock = names, examine, clock
        self._thread = thread or ThreadPoolExecutor(1, thread_name_prefix="source-watch")
        self._work: Future[Sighting] | None = None
        self._last: Sighting | None = None
        self._subject: object = None
        """The endpoint, and the copy that it is compared with."""
        self._wait: object = None
        """Which feed waits for its check, and where."""
        self._is_outdated = self._is_work_outdated = self._was_misled = False
        self._caught_up: float | None = None
        """The time of the source's commit that the feed had reached when it last applied."""

    def look(self, cluster: Snapshot, entries: dict[str, str]) -> Snapshot:
        """Adds the endpoint, from the entries of `N-migration`, and what it last said. It does not wait."""
        migration, move = cluster.settings.migration, cluster.record.move
        if migration is None or not cluster.follows_source or cluster.settings.hibernates:
            self._subject = None
            return cluster
        endpoint = Endpoint.read(migration.source, self._names.namespace, entries)
        cluster = replace(cluster, endpoint=endpoint)
        self._forget_outdated(cluster)
        if endpoint is None:
            return replace(cluster, sighting=Sighting(cluster.now, trouble=NO_PASSWORD))
        self._collect()
        period = _EAGER_PERIOD_SECONDS if move and move.stage == "Draining" else _PERIOD_SECONDS
        is_due = self._last is None or self._is_outdated or self._clock() > self._last.at + period
        if self._work is None and is_due:
            question = verdict.Question.of(cluster, endpoint)
            follower = Follower.of(self._names, cluster.settings)
            self._work = self._thread.submit(self._ask, question, follower, self._last)
            self._is_outdated = self._is_work_outdated = False
        lag = self._lag(cluster)
        return replace(
            cluster, sighting=self._last and replace(self._last, was_misled=self._was_misled, lag=lag)
        )

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    def _forget_outdated(self, cluster: Snapshot) -> None:
        subject = (cluster.endpoint, cluster.settings.migration)
        if subject != self._subject:
            if self._work:
                self._work.cancel()
            self._subject, self._work, self._last, self._was_misled = subject, None, None, False
        feed, term = checking.unchecked_feed(cluster), cluster.record.primary
        wait = (term, feed.next_stop) if feed else None
        if wait != self._wait:
            self._wait, self._is_outdated, self._is_work_outdated = wait, wait is not None, True
            self._last = self._last and replace(self._last, has_sent_feed=None)

    def _collect(self) -> None:
        if self._work is None or not self._work.done():
            return
        work, self._work = self._work, None
        self._last = replace(work.result(), has_sent_feed=None) if self._is_work_outdated else work.result()
        if self._last.has_sent_feed is not None:
            self._was_misled = not self._last.has_sent_feed

    def _lag(self, cluster: Snapshot) -> int | None:
        feed = cluster.serving.seen.feed if cluster.serving and cluster.serving.seen else None
        if feed is None or not feed.state.connected or feed.state.error:
            self._caught_up = None
        elif feed.state.lag_seconds is not None:
            self._caught_up = cluster.now - feed.state.lag_seconds
        return None if self._caught_up is None else round(cluster.now - self._caught_up)

    def _ask(self, question: verdict.Question, follower: Follower, last: Sighting | None) -> Sighting:
        began = self._clock()
        try:
            answer = self._examine(question.endpoint, follower, question.known, question.feed)
        except UnfitError as unfit:
            return Sighting(began, trouble=str(unfit))
        if (why := verdict.why_wrong(question, answer)) is not None:
            return Sighting(began, trouble=why, is_wrong=True)
        state = (True, answer.position, answer.fingerprint)
        is_same = last and (last.is_read_only, last.position, last.fingerprint) == state
        return Sighting(
            began,
            position=answer.position,
            is_read_only=answer.is_read_only,
            is_fed=answer.is_fed,
            still_since=last.still_since if last and is_same else self._clock(),
            fingerprint=answer.fingerprint,
            origins=frozenset(checking.origins_of(answer.history)),
            has_sent_feed=verdict.has_sent_feed(question, answer),
        )
