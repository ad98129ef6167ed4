"""What status says of a migration. Pure."""

from operator_py.api.status import MigrationStatus
from operator_py.engines.observation import Feed
from operator_py.topology.migration import following
from operator_py.topology.snapshot import Snapshot

NOT_READY = (False, "Following", "It follows the source, and takes no writes until `dba promote`.")

_PHASES = {
    "Following": "Following",
    "Draining": "CuttingOver",
    "Leaving": "CuttingOver",
    "Promoted": "Promoted",
}


def status(cluster: Snapshot) -> MigrationStatus | None:
    move, migration = cluster.record.move, cluster.settings.migration
    phase = _PHASES[move.stage] if move else "Copying"
    if migration is None or not cluster.is_migrating:
        return MigrationStatus(phase=phase) if cluster.record.is_promoted else None
    feed = cluster.serving.seen.feed if cluster.serving and cluster.serving.seen else None
    sighting = cluster.sighting
    return MigrationStatus(
        phase=phase,
        source=migration.source.address,
        lag_seconds=_lag(cluster, feed),
        source_is_read_only=sighting.is_read_only if sighting and not sighting.trouble else None,
        error=fault(cluster) or None,
    )


def _lag(cluster: Snapshot, feed: Feed | None) -> int | None:
    """It goes on counting while the applier waits for a check, as it does at each of the source's binlogs."""
    if feed is None or not feed.state.connected:
        return None
    is_waiting = feed.next_stop and not feed.state.applying
    return cluster.sighting.lag if is_waiting and cluster.sighting else feed.state.lag_seconds


def fault(cluster: Snapshot) -> str:
    """Why the source's commits do not arrive as they should, in a sentence."""
    primary, move = cluster.serving, cluster.record.move
    if not cluster.follows_source or primary is None or primary.seen is None:
        return ""
    if (move and move.stage == "Leaving") or cluster.record.promotion or cluster.record.sleep:
        return ""
    if obstacle := following.obstacle(cluster, primary):
        return obstacle
    feed = primary.seen.feed
    state = feed.state if feed else None
    sighting = cluster.sighting
    if sighting and sighting.is_wrong:
        return sighting.trouble
    if state and state.error:
        return f"{primary.name} cannot replicate from the source: {state.error.rstrip('.')}."
    if sighting is None:
        return "The source is being checked."
    if sighting.trouble or sighting.was_misled:
        return sighting.trouble or following.misled(cluster, primary)
    lag = _lag(cluster, feed)
    if not (state and state.connected and (state.applying or lag is not None)):
        return f"{primary.name} is connecting to the source" + (
            f" ({primary.trouble})." if primary.trouble else "."
        )
    if (lag or 0) > cluster.settings.max_lag_seconds:
        return f"{primary.name} is further behind the source than replication.maxLagSeconds."
    return ""
