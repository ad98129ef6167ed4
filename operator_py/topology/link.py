"""The operator's line to one pod: one thread and one session, so that a sick member delays no other.

A leader that was paused must not wake and change a member. So every change goes through a session that holds
the member's control lock, and the Lease is confirmed after the lock is taken. A new leader ends that session
first, and a step never opens a new one.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any, TypeVar

from operator_py.api.settings import Settings
from operator_py.engines import member as member_sql
from operator_py.engines import user_data
from operator_py.engines.access import Access
from operator_py.engines.engine import Engine
from operator_py.engines.observation import Observation
from operator_py.engines.session import ACCESS_DENIED, Session, SqlError
from operator_py.kube.client import ApiError

FAILURES = (SqlError, OSError, ApiError)

_SLOW_SECONDS = 0.5
_DENIED = "it refuses the operator's password; delete its pod, and it takes the one in the Secret"
_DISTRUSTED = "its certificate is not the one in the Secret; if that lasts two minutes, delete its pod"

T = TypeVar("T")


class Link:
    def __init__(
        self, name: str, address: str, engine: Engine, is_leader: Callable[[], bool], *, only_looks: bool
    ) -> None:
        """A link that only looks takes no lock, so the member's own scripts find no operator there."""
        self.only_looks = only_looks
        self.name = name
        self.address = address
        self.refused = False
        """Nothing listened at the last attempt."""
        self.is_prompt = True
        """The last attempt ended in an answer, or ended soon: the next is worth waiting for."""
        self.trouble = ""
        self._engine = engine
        self._is_leader = is_leader
        self._session: Session | None = None
        self._has_control = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self._work: Future[Any] | None = None
        self._answered = time.monotonic()

    @property
    def silent_for(self) -> float:
        return time.monotonic() - self._answered

    @property
    def is_idle(self) -> bool:
        return self._work is None or self._work.done()

    def observe(self, access: Access, inspecting: Settings | None = None) -> Future[Observation | None]:
        """With `inspecting`, the member is also asked what it holds."""
        return self._submit(lambda: self._observe(access, inspecting))

    def change(self, action: Callable[[Session], None]) -> Future[None]:
        def run() -> None:
            if self._session is None or not (self._has_control and self._is_leader()):
                raise SqlError(0, "the session that observed the member has ended")
            action(self._session)

        return self._submit(run)

    def close(self) -> None:
        self._thread.submit(self._hang_up)
        self._thread.shutdown(wait=False)

    def _submit(self, work: Callable[[], T]) -> Future[T]:
        self._work = future = self._thread.submit(work)
        return future

    def _observe(self, access: Access, inspecting: Settings | None) -> Observation | None:
        started = time.monotonic()
        try:
            if self._session is None or not self._session.is_open:
                self._hang_up()
                self._session = access.log_in(self.name, self.address)
            self._has_control = self._has_control or self._take_control(self._session)
            seen = self._engine.observe(self._session)
            # A Galera member that is out of step with its cluster reads no table.
            if inspecting and not (seen.galera and seen.galera.state in ("Adrift", "Joining")):
                held = user_data.read(
                    self._session, database=inspecting.database, username=inspecting.username
                )
                seen = replace(seen, user_data=held)
            # An earlier session may be about to change what we saw, unless it is stuck behind commits
            # that wait. Then the member has to be seen, as only its restart may end them.
            if not (self._has_control or seen.waiters or self.only_looks):
                raise SqlError(0, "an earlier session of the operator has not ended yet")
        except FAILURES as error:
            self._hang_up()
            self.refused = isinstance(error, ConnectionRefusedError)
            self.is_prompt = time.monotonic() - started < _SLOW_SECONDS
            self.trouble = _explain(error)
            return None
        self.refused, self.is_prompt, self.trouble = False, True, ""
        self._answered = time.monotonic()
        return seen

    def _take_control(self, session: Session) -> bool:
        # Addresses are reused, and all members of a server present the same certificate.
        if (answerer := member_sql.name_of(session)) != self.name:
            raise SqlError(0, f"{answerer} answers at its address")
        if self.only_looks:
            return False
        self._confirm_lease()
        has_control = member_sql.take_control(self._engine, session)
        self._confirm_lease()
        return has_control

    def _confirm_lease(self) -> None:
        if not self._is_leader():
            raise SqlError(0, "this operator is no longer the leader")

    def _hang_up(self) -> None:
        if self._session:
            self._session.close()
        self._session, self._has_control = None, False


def _explain(error: Exception) -> str:
    if isinstance(error, SqlError) and error.code == ACCESS_DENIED:
        return _DENIED
    return _DISTRUSTED if "self-signed certificate" in str(error) else str(error)
