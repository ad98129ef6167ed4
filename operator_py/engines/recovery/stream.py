"""A member's binlog, read as a replica would read it. MySQL's image has no program for that."""

import time
from collections.abc import Iterator

from operator_py.engines.history import History
from operator_py.engines.recovery import events
from operator_py.engines.recovery.toolkit import Coordinates, Mark, Toolkit
from operator_py.engines.session import Session

_CHUNK = 1 << 20


class BinlogStream:
    def __init__(self, toolkit: Toolkit, session: Session, after: History) -> None:
        """Takes the session over."""
        self.position = after
        self._session = session
        self._coordinates: Coordinates = (0, 0)
        self._preamble: dict[int, bytes] = {}
        toolkit.request_binlog(session, after)
        self._next = session.packet()

    def has_reached(self, mark: Mark) -> bool:
        return self._coordinates >= mark.coordinates and self.position.contains(mark.history)

    def has_news(self, mark: Mark) -> bool:
        """Reads on to the mark, or to the first transaction before it."""
        while events.kind(self._next) not in events.BEGINNINGS:
            if self.has_reached(mark) and self._preamble:
                return False
            self._take()
        return not self.has_reached(mark)

    def rest(self, seconds: float) -> None:
        """Passes the time, without letting heartbeats pile up."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and events.kind(self._next) not in events.BEGINNINGS:
            self._take()
        time.sleep(max(0, deadline - time.monotonic()))

    def file(self, mark: Mark, *, limit: float = float("inf")) -> Iterator[bytes]:
        """A binlog file of whole transactions: those up to the mark, or until it has `limit` bytes."""
        has_more, size = self.has_news(mark), 0
        buffer, described = bytearray(events.MAGIC), self._describe()
        buffer += described
        while has_more and size + len(buffer) < limit:
            if described != self._describe():
                described = self._describe()
                buffer += self._preamble[events.FORMAT]
            gtid = events.beginning(self._next).gtid
            buffer += self._take()
            while events.kind(self._next) not in _ENDS_A_TRANSACTION:
                buffer += self._take()
                if len(buffer) >= _CHUNK:
                    size += len(buffer)
                    yield bytes(buffer)
                    buffer.clear()
            self.position |= gtid
            has_more = self.has_news(mark)
        yield bytes(buffer)

    def _describe(self) -> bytes:
        return b"".join(self._preamble.values())

    def _take(self) -> bytes:
        event, self._next = self._next, self._session.packet()
        kind = events.kind(event)
        if kind == events.ROTATE:
            self._coordinates = events.rotation(event)
        else:
            self._coordinates = max(self._coordinates, (self._coordinates[0], events.end_offset(event)))
        if kind in events.PREAMBLE:
            self._preamble[kind] = event
        return event


_ENDS_A_TRANSACTION = events.BEGINNINGS | events.BETWEEN_TRANSACTIONS
