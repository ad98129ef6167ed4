"""Keeps the feed on the primary and on no other member, and every member closed to writes."""

from operator_py.api.external import FIELD, Endpoint
from operator_py.api.record import Move
from operator_py.engines.observation import Feed, Observation
from operator_py.topology.migration import checking
from operator_py.topology.snapshot import Member, Sighting, Snapshot
from operator_py.topology.steps import (
    AdmitReaders,
    ApplyFeed,
    Close,
    Decision,
    DropFeed,
    FollowSource,
    News,
    OpenForCopy,
    Save,
    SqlStep,
    Step,
    do,
)

NO_PASSWORD = f"The source's password is not known; put {FIELD} back."


def for_primary(cluster: Snapshot, primary: Member, seen: Observation) -> Step | None:
    """In place of opening it, once it can commit."""
    record = cluster.record
    if seen.stopping:
        return None
    if cluster.settings.awaits_data:  # no client has an account yet
        return None if seen.writable else OpenForCopy(primary.name)
    if not record.accounts:
        applied = record.but(accounts=cluster.accounts, replication_login=cluster.replication_login)
        return AdmitReaders(primary.name, then=Save(applied))
    if seen.writable:
        return Close(primary.name)
    if obstacle(cluster, primary):
        return None
    if record.move is None:
        news = News("Following", f"Every member has the copy, and {primary.name} now follows the source.")
        return Save(record.but(move=Move(stage="Following"), floor=str(primary.executed)), news)
    return _for_feed(cluster, primary, seen.feed) if _is_to_be_fed(cluster, primary) else None


def _for_feed(cluster: Snapshot, primary: Member, feed: Feed | None) -> Step | None:
    """Nothing is started without a sighting of the present endpoint that finds no fault."""
    endpoint, sighting, name = cluster.endpoint, cluster.sighting, primary.name
    if endpoint is None or sighting is None:
        return None
    if sighting.is_wrong:
        return DropFeed(name) if feed and (feed.next_stop or feed.is_drained) else None
    if sighting.trouble:
        return ApplyFeed(name, feed.next_stop) if feed and is_salvageable(cluster, primary, feed) else None
    if save := _note_source(cluster, sighting):
        return save
    if feed and checking.unchecked_feed(cluster):
        if sighting.has_sent_feed is None:
            return None
        return ApplyFeed(name, feed.next_stop) if sighting.has_sent_feed else DropFeed(name)
    return FollowSource(name, endpoint) if feed is None or _is_due(feed, endpoint, sighting) else None


def _note_source(cluster: Snapshot, sighting: Sighting) -> Save | None:
    """Records the source before anything of it is applied, and again whenever its binlog has doubled."""
    record, known, found = cluster.record, checking.known_source(cluster), sighting.fingerprint
    if found is None:
        return None
    origins = sorted(sighting.origins - checking.known_origins(cluster))
    is_same = known and (known.server, known.boot, known.binlog) == (found.server, found.boot, found.binlog)
    if known and is_same and found.offset <= 2 * known.offset and not origins:
        return None
    noted = record.but(source=found, source_origins=record.source_origins + origins)
    if known is None or known.server == found.server:
        return Save(noted)
    move = record.move and record.move.but(goal=None)  # the new one may never have what the old one had
    return Save(noted.but(move=move), News("SourceChanged", f"The server {found.server} is now the source."))


def is_salvageable(cluster: Snapshot, primary: Member, feed: Feed) -> bool:
    """Whether a forced cut-over may apply a waiting relay log, though the source cannot be asked."""
    move, known, sighting = cluster.record.move, checking.known_source(cluster), cluster.sighting
    if not (move and move.is_forced and known and sighting) or sighting.is_wrong or sighting.was_misled:
        return False
    origins = checking.origins_of(feed.received - primary.executed)
    is_the_sources = feed.server == known.server and origins <= checking.known_origins(cluster)
    is_cut_off = feed.state.receiving and not feed.state.connected
    return bool(feed.next_stop) and not feed.is_drained and is_cut_off and is_the_sources


def obstacle(cluster: Snapshot, primary: Member) -> str:
    """Why the primary is given no feed, in a sentence."""
    if not primary.executed.reaches(checking.copied_at(cluster.settings)):
        return f"{primary.name} lacks the copy's GTIDs; delete the server and its claims, and migrate again."
    # MariaDB applies GTID domains side by side, so the source's rows could overtake the copy's.
    lacking = [m.name for m in cluster.others(primary) if not m.executed.contains(primary.executed)]
    if cluster.record.move is None and lacking:
        return f"Waiting for {', '.join(lacking)} to have the copy too; if that lasts, see `dba rebuild`."
    if cluster.endpoint is None and not (primary.seen and primary.seen.feed):
        return NO_PASSWORD
    return ""


def misled(cluster: Snapshot, primary: Member) -> str:
    address = cluster.settings.migration.source.address if cluster.settings.migration else "the address"
    return (
        f"At {address}, {primary.name} has reached another server than the operator, "
        "and applies nothing of it; make that address lead to the source alone."
    )


def without_stray_feeds(cluster: Snapshot, decision: Decision) -> Decision:
    """A feed goes before anything else is done on its member."""
    stray = [member.name for member in cluster.members if _has_stray_feed(cluster, member)]
    others = (step for step in decision.steps if not (isinstance(step, SqlStep) and step.member in stray))
    return do(*others, *map(DropFeed, stray), waiting=decision.waiting)


def _has_stray_feed(cluster: Snapshot, member: Member) -> bool:
    """One whose commits wait for nobody cannot be stopped, and upkeep restarts its member."""
    seen = member.seen
    if seen is None or seen.feed is None or _is_to_be_fed(cluster, member):
        return False
    return not seen.waiters or (member is cluster.serving and seen.acknowledgers > 0)


def _is_to_be_fed(cluster: Snapshot, member: Member) -> bool:
    """A primary that hands over, or falls asleep, must stand still for a replica to draw level."""
    record = cluster.record
    is_handing_over = record.promotion is not None and record.promotion.cause == "Switchover"
    is_following = cluster.is_migrating and not (record.move and record.move.stage == "Leaving")
    return is_following and member is cluster.serving and not (is_handing_over or record.sleep)


def _is_due(feed: Feed, endpoint: Endpoint, sighting: Sighting) -> bool:
    """Starting anew discards the relay log, which may be all that is left of a source that has gone."""
    state, is_elsewhere = feed.state, not is_at(feed, endpoint, sighting)
    if state.applying:
        return feed.is_drained and (is_elsewhere or state.is_denied or not state.receiving)
    if state.receiving and not feed.binlog and not state.beyond_repair:  # it has yet to connect
        return feed.target != endpoint.source.target or state.is_denied
    return not (state.beyond_repair and state.receiving)


def is_at(feed: Feed, endpoint: Endpoint | None, sighting: Sighting) -> bool:
    """Whether the feed last connected to the server that was sighted, at the present endpoint."""
    server = sighting.fingerprint.server if sighting.fingerprint else ""
    return endpoint is not None and (feed.target, feed.server) == (endpoint.source.target, server)
