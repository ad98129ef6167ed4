"""What is known of a migration's source, to check the server at its address against. Pure.

The source is whichever server has every transaction that the members took from it, so it may move to another
address, and its replica may take over.
"""

from operator_py.api.external import Fingerprint
from operator_py.api.settings import Settings
from operator_py.engines.history import History
from operator_py.engines.observation import Feed
from operator_py.topology.snapshot import Snapshot


def copied_at(settings: Settings) -> History:
    """The source's GTIDs in the copy, or the first of them if they were too long for a Job's outcome."""
    text = settings.migration.copied_at if settings.migration else ""
    return History.parse(text.rpartition(",")[0] if text.endswith("...") else text)


def known_source(cluster: Snapshot) -> Fingerprint | None:
    """The server that last passed the check, or else the one that was copied."""
    migration = cluster.settings.migration
    return cluster.record.source or (migration.copied_from if migration else None)


def known_origins(cluster: Snapshot) -> set[str]:
    """The origins of the source's GTIDs. The members have others, of their own."""
    return origins_of(copied_at(cluster.settings)) | set(cluster.record.source_origins)


def origins_of(history: History) -> set[str]:
    return {origin for origin, _, _ in history.spans}


def required_gtids(cluster: Snapshot) -> History:
    """What a server must have to be the source."""
    held = copied_at(cluster.settings) | (cluster.serving.executed if cluster.serving else cluster.floor)
    origins = known_origins(cluster)
    return History.of(span for span in held.spans if span[0] in origins).position()


def unchecked_feed(cluster: Snapshot) -> Feed | None:
    """The primary's feed, if its applier waits for a check of what has come from the present endpoint."""
    feed = cluster.serving.seen.feed if cluster.serving and cluster.serving.seen else None
    if feed is None or cluster.endpoint is None or feed.target != cluster.endpoint.source.target:
        return None
    return feed if feed.next_stop and feed.state.receiving and not feed.state.is_denied else None
