"""Asks every member of a server how it is, all at once and within a deadline."""

import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import wait
from dataclasses import replace

from operator_py.api.settings import Settings
from operator_py.engines.access import Access
from operator_py.engines.engine import Engine
from operator_py.engines.history import History
from operator_py.engines.observation import Observation
from operator_py.topology.link import Link
from operator_py.topology.snapshot import Member

_ROUND_SECONDS = 1.5


class Observer:
    def __init__(self, engine: Engine, is_leader: Callable[[], bool]) -> None:
        self._engine = engine
        self._is_leader = is_leader
        self._links: dict[str, Link] = {}
        self._pods: dict[str, tuple[str, str]] = {}
        self._progress = History()
        self._progressed = time.monotonic()

    @property
    def links(self) -> Mapping[str, Link]:
        return self._links

    @property
    def stalled_for(self) -> float:
        return time.monotonic() - self._progressed

    def observe(
        self,
        members: list[Member],
        access: Access,
        primary: str | None,
        *,
        hands_off: bool,
        inspecting: Settings | None = None,
    ) -> list[Member]:
        """The primary is asked last, so whatever a replica got from it is in its answer too."""
        if any(link.only_looks != hands_off for link in self._links.values()):
            self.close()
        self._relink(members, hands_off=hands_off)
        links = self._links.values()
        answers = self._ask((link for link in links if link.name != primary), access, inspecting)
        answers |= self._ask((link for link in links if link.name == primary), access, inspecting)
        self._note_progress(answers.get(primary or ""))
        return [self._with_answer(member, answers.get(member.name)) for member in members]

    def close(self) -> None:
        self._relink([])

    def _relink(self, members: list[Member], *, hands_off: bool = False) -> None:
        pods = {m.name: (m.pod.uid, m.pod.address) for m in members if m.pod and m.pod.address}
        for name in [name for name in self._links if pods.get(name) != self._pods[name]]:
            self._links.pop(name).close()
        for name in pods.keys() - self._links.keys():
            self._links[name] = Link(name, pods[name][1], self._engine, self._is_leader, only_looks=hands_off)
        self._pods = pods

    def _ask(
        self, links: Iterable[Link], access: Access, inspecting: Settings | None
    ) -> dict[str, Observation]:
        """Only answers to this round's question count. A member known to be silent is not waited for."""
        asked = [(link, link.is_prompt, link.observe(access, inspecting)) for link in links if link.is_idle]
        wait([answer for _, is_prompt, answer in asked if is_prompt], timeout=_ROUND_SECONDS)
        return {link.name: seen for link, _, answer in asked if answer.done() and (seen := answer.result())}

    def _note_progress(self, primary: Observation | None) -> None:
        """A primary keeps counting a replica whose node is lost, so commits that stand still count too."""
        if primary and primary.awaits_acknowledgement:
            is_stuck = primary.waiters > 0 and primary.executed == self._progress
            self._progress = primary.executed
            if is_stuck or not primary.acknowledgers:
                return
        self._progressed = time.monotonic()

    def _with_answer(self, member: Member, seen: Observation | None) -> Member:
        link = self._links.get(member.name)
        if link is None:
            return replace(member, gone=True)
        if seen:
            return replace(member, seen=seen)
        return replace(
            member, gone=link.refused, silent_for=link.silent_for, trouble=link.trouble or "timed out"
        )
