"""Kubernetes events, written by a thread of their own so that reporting never delays or fails the work.

Events are a courtesy: when the API server is away or the backlog is full, they are dropped.
"""

import logging
import threading
import time
from collections import OrderedDict, deque
from dataclasses import dataclass

from operator_py.kube.client import ApiError, Client
from operator_py.kube.conditions import timestamp
from operator_py.kube.objects import EVENT, Key, Kind, Object, dig

log = logging.getLogger(__name__)

_BACKLOG = 1000
_REMEMBERED = 4096
_MAX_MESSAGE_LENGTH = 1024


@dataclass(frozen=True)
class _Occurrence:
    kind: Kind
    key: Key
    uid: str
    type: str
    reason: str
    message: str


class Recorder:
    """A repeat of an event raises the first one's count instead of making another."""

    def __init__(self, client: Client, component: str) -> None:
        self._client = client
        self._component = component
        self._backlog: deque[_Occurrence] = deque(maxlen=_BACKLOG)
        self._written: OrderedDict[_Occurrence, tuple[Key, int]] = OrderedDict()
        self._state = threading.Condition()
        self._writing = False

    def normal(self, obj: Object, reason: str, message: str) -> None:
        self._record(obj, "Normal", reason, message)

    def warning(self, obj: Object, reason: str, message: str) -> None:
        self._record(obj, "Warning", reason, message)

    def flush(self, timeout: float) -> bool:
        """Wait for the backlog to be written, as before an exit."""
        with self._state:
            return self._state.wait_for(lambda: not self._writing, timeout)

    def _record(self, obj: Object, severity: str, reason: str, message: str) -> None:
        try:
            subject = Kind.of(obj), Key.of(obj), dig(obj, "metadata.uid", "")
        except KeyError as missing:
            log.warning("Dropped the event %s: its object has no %s", reason, missing)
            return
        with self._state:
            self._backlog.append(_Occurrence(*subject, severity, reason, message[:_MAX_MESSAGE_LENGTH]))
            if not self._writing:
                self._writing = True
                threading.Thread(target=self._drain, name="events", daemon=True).start()

    def _drain(self) -> None:
        while occurrence := self._next():
            try:
                self._write(occurrence)
            except ApiError as error:
                log.warning("Dropped the event %s of %s: %s", occurrence.reason, occurrence.key, error)
            except Exception:  # if this thread ended, no later event would be written
                log.exception("Dropped the event %s of %s", occurrence.reason, occurrence.key)

    def _next(self) -> _Occurrence | None:
        with self._state:
            if self._backlog:
                return self._backlog.popleft()
            self._writing = False
            self._state.notify_all()
            return None

    def _write(self, occurrence: _Occurrence) -> None:
        if dig(self._client.get(occurrence.kind, occurrence.key), "metadata.uid") != occurrence.uid:
            return  # its object is deleted
        key, count = self._written.get(occurrence, (None, 0))
        if key is None or not self._raise_count(key, count + 1):
            key, count = Key.of(self._client.create(self._event(occurrence))), 0
        self._written[occurrence] = key, count + 1
        self._written.move_to_end(occurrence)
        if len(self._written) > _REMEMBERED:
            self._written.popitem(last=False)

    def _raise_count(self, key: Key, count: int) -> bool:
        try:
            self._client.patch(
                EVENT, key, {"count": count, "lastTimestamp": timestamp()}, manager=self._component
            )
        except ApiError as error:
            if error.status == 404:  # events expire
                return False
            raise
        return True

    def _event(self, occurrence: _Occurrence) -> Object:
        namespace, name = occurrence.key
        now = timestamp()
        return {
            "apiVersion": EVENT.api_version,
            "kind": EVENT.kind,
            "metadata": {
                "name": f"{name[:200].rstrip('.-')}.{time.time_ns():x}",
                "namespace": namespace or "default",
            },
            "involvedObject": {
                "apiVersion": occurrence.kind.api_version,
                "kind": occurrence.kind.kind,
                "namespace": namespace,
                "name": name,
                "uid": occurrence.uid,
            },
            "type": occurrence.type,
            "reason": occurrence.reason,
            "message": occurrence.message,
            "source": {"component": self._component},
            "reportingComponent": self._component,
            "count": 1,
            "firstTimestamp": now,
            "lastTimestamp": now,
        }
