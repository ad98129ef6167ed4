"""Asks OLM not to replace the operator in the middle of a promotion.

Any leader can finish a promotion, so this only spares clients a longer pause. OLM v1 has no such condition.
"""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from operator_py.kube.client import ApiError, Client
from operator_py.kube.conditions import condition, find
from operator_py.kube.objects import Key, Kind, dig
from operator_py.topology.record import Promotion
from operator_py.topology.state import MANAGER

log = logging.getLogger(__name__)

OPERATOR_CONDITION = Kind("operators.coreos.com", "v2", "OperatorCondition")
NAME_VARIABLE = "OPERATOR_CONDITION_NAME"

_RETRY_SECONDS = 5.0
_LONGEST_WAIT = 300.0


def is_worth_waiting_for(promotion: Promotion | None, now: float) -> bool:
    """One that is stuck must not keep out the release that mends it."""
    return promotion is not None and now < promotion.started + _LONGEST_WAIT


class UpgradeGate:
    def __init__(self, client: Client, key: Key) -> None:
        self._client, self._key = client, key
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="upgrade-gate")
        self._work: Future[None] | None = None
        self._written: Sequence[Key] | None = None
        self._retry_at = 0.0

    def report(self, promoting: Sequence[Key]) -> None:
        """Call it again and again. It does not wait for the write."""
        is_idle = self._work is None or self._work.done()
        if is_idle and promoting != self._written and time.monotonic() >= self._retry_at:
            self._work = self._thread.submit(self._try_to_write, promoting)

    def forget(self) -> None:
        """Another leader may write it from now on."""
        if self._work:
            self._work.result()
        self._written = None

    def _try_to_write(self, promoting: Sequence[Key]) -> None:
        try:
            self._write(promoting)
            self._written = promoting
        except ApiError as error:
            log.warning("Could not tell OLM whether an upgrade is safe: %s", error)
            self._written, self._retry_at = None, time.monotonic() + _RETRY_SECONDS

    def _write(self, promoting: Sequence[Key]) -> None:
        reason, message = "NoPromotion", "No primary is being replaced."
        if promoting:
            reason, message = (
                "Promoting",
                f"The primary of {', '.join(map(str, promoting))} is being replaced.",
            )
        before = dig(self._client.get(OPERATOR_CONDITION, self._key), "spec.conditions", [])
        upgradeable = condition(before, "Upgradeable", not promoting, reason, message, None)
        if upgradeable != find({"status": {"conditions": before}}, "Upgradeable"):
            # In the spec, which is the operator's side of this object. OLM copies it to the status.
            patch = {"spec": {"conditions": [upgradeable]}}
            self._client.patch(OPERATOR_CONDITION, self._key, patch, manager=MANAGER)
