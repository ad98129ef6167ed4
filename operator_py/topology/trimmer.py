"""Keeps each member's binlogs within a size and an age, but purges nothing that is yet to be archived.

It has sessions and a thread of its own. Listing binlogs blocks behind a commit that waits for a replica, and
cannot be killed there; in a member's control session, that would blind the loop when it is needed most.
"""

import logging
import time
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from operator_py.engines import binlogs
from operator_py.engines.access import Access
from operator_py.engines.history import History
from operator_py.topology.link import FAILURES
from operator_py.topology.sessions import Address, Sessions
from operator_py.topology.snapshot import Snapshot

log = logging.getLogger(__name__)

_PERIOD_SECONDS = 5.0
_STALL_SECONDS = 0.5
_EXPIRY_PERIOD_SECONDS = 3600.0
_LONGEST_KEPT = timedelta(days=7)


class Trimmer:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="trimmer")
        self._work: Future[None] | None = None
        self._due = time.monotonic() + _PERIOD_SECONDS
        self._expiry_due = 0.0
        self._sessions = Sessions()

    def start_if_due(self, cluster: Snapshot, access: Access) -> None:
        """Only under a primary that commits: an election may need any member's binlogs."""
        is_idle = self._work is None or self._work.done()
        if (
            is_idle
            and time.monotonic() > self._due
            and cluster.serving
            and not cluster.is_hands_off
            and not cluster.settings.is_inspecting  # the archiver waits meanwhile
            and cluster.stalled_for < _STALL_SECONDS
        ):
            self._due = time.monotonic() + _PERIOD_SECONDS
            # A member outside replication may hold, in its binlogs, the only copy of its last transactions.
            members = [
                (each.name, each.pod.address)
                for each in cluster.members
                if each.pod
                and each.pod.address
                and (each is cluster.serving or each.is_connected_to(cluster.serving))
            ]
            self._work = self._thread.submit(self._trim, members, access, cluster)

    def close(self) -> None:
        self._thread.submit(self._sessions.keep_only, [])
        self._thread.shutdown(wait=False)

    def _trim(self, members: list[Address], access: Access, cluster: Snapshot) -> None:
        self._sessions.keep_only(members)
        archived = History.parse(cluster.archiving.gtid) if cluster.archiving else None
        expired = self._expired(cluster)
        for address in members:
            try:
                session = self._sessions.to(address, access)
                binlogs.trim(session, cluster.settings.binlog_bytes, archived)
                if expired:
                    binlogs.expire(session, expired)
            except FAILURES as error:
                if not self._sessions.was_cut(address):
                    log.info("%s: could not trim the binlogs: %s", address[0], error)

    def _expired(self, cluster: Snapshot) -> datetime | None:
        """Once an hour, the time before which files may go."""
        report = cluster.archiving and cluster.archiving.report
        if time.monotonic() < self._expiry_due or (cluster.archiving and not report):
            return None
        self._expiry_due = time.monotonic() + _EXPIRY_PERIOD_SECONDS
        old = datetime.fromtimestamp(cluster.now, UTC) - _LONGEST_KEPT
        return min(old, report.caught_up) if report and report.caught_up else old
