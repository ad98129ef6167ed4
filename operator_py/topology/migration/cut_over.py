"""Ends a migration: see the source stand still, apply the rest, drop the feed, let the replicas draw level.

Until the stage Leaving nothing has changed, so calling it off is forgetting it. Upkeep then opens the primary
as it would any other.
"""

from operator_py.api.names import FORCED, PROMOTE_ANNOTATION
from operator_py.api.record import Move
from operator_py.engines.history import History
from operator_py.topology.migration import checking, following
from operator_py.topology.placement import fault_of_replica
from operator_py.topology.snapshot import Member, Sighting, Snapshot
from operator_py.topology.steps import Decision, Dismiss, News, Save, do

STILL_SECONDS = 1.0
"""`read_only` binds neither administrators nor a commit in flight, so the GTIDs must stand still too."""
SETTLING_SECONDS = 10.0


def step(cluster: Snapshot, primary: Member) -> Decision | None:
    """None leaves the round to upkeep."""
    move, request = cluster.record.move, cluster.promote
    if not cluster.is_migrating:
        return None
    if move and move.stage == "Leaving":
        return _finish(cluster, primary, move)
    if move and move.stage == "Draining":
        is_withdrawn = request != (FORCED if move.is_forced else "true")
        return _enter(cluster, Move(stage="Following")) if is_withdrawn else _drain(cluster, primary, move)
    if request is None:
        return None
    if request not in ("true", FORCED):
        return _refuse(f'{PROMOTE_ANNOTATION} takes "true" or "{FORCED}".')
    if move is None:
        return _refuse("The copy is not complete yet.")
    return _enter(cluster, Move(stage="Draining", since=cluster.now, is_forced=request == FORCED))


def _drain(cluster: Snapshot, primary: Member, move: Move) -> Decision | None:
    sighting, feed = cluster.sighting, primary.seen.feed if primary.seen else None
    if sighting is None or sighting.at <= move.since:
        return None
    if move.is_forced:
        return _drain_regardless(cluster, primary, move, sighting)
    if objection := _objection(cluster, primary, move, sighting):
        return _refuse(objection)
    is_still = sighting.at >= sighting.still_since + STILL_SECONDS
    is_followed = feed and following.is_at(feed, cluster.endpoint, sighting)
    if is_still and is_followed and feed and feed.applied.reaches(sighting.position):
        news = News("CutOverStarted", f"{primary.name} has all that the read-only source has.")
        return _enter(cluster, move.but(stage="Leaving"), news)
    return None


def _objection(cluster: Snapshot, primary: Member, move: Move, sighting: Sighting) -> str:
    """None of these is waited out: a request must not lie in wait for the source's own next switchover."""
    feed = primary.seen.feed if primary.seen else None
    if sighting.was_misled and not sighting.trouble:
        return following.misled(cluster, primary)
    if sighting.trouble:
        return (
            f"{sighting.trouble} If the source is gone for good, add --force, and lose what was not received."
        )
    if not sighting.is_read_only:
        return "The source still takes writes; run SET GLOBAL read_only = ON there first."
    if sighting.is_fed:
        return (
            "The source takes another server's commits; "
            "make that one read-only, and part them once they are level."
        )
    if sighting.still_since > move.since + SETTLING_SECONDS:
        return "The source is read-only, yet still commits; stop the clients whose privileges bypass that."
    if feed and feed.state.error:
        return f"{primary.name} cannot replicate from the source: {feed.state.error.rstrip('.')}."
    for member in cluster.others(primary):
        if not member.is_slow and (fault := fault_of_replica(cluster, member, primary)):
            return f"{member.name} {fault.rstrip('.')}; try again when it is in its place."
    return ""


def _drain_regardless(cluster: Snapshot, primary: Member, move: Move, sighting: Sighting) -> Decision | None:
    """It still applies what it can of all that the source had when it was asked."""
    feed = primary.seen.feed if primary.seen else None
    if move.goal is None:
        return _enter(cluster, move.but(goal=str(sighting.position)))
    is_connecting = not (sighting.trouble or (feed and (feed.state.connected or feed.state.error)))
    if is_connecting and cluster.now < move.since + SETTLING_SECONDS:
        return None
    is_checked_soon = checking.unchecked_feed(cluster) and not (sighting.trouble or sighting.was_misled)
    will_apply = feed and (is_checked_soon or following.is_salvageable(cluster, primary, feed))
    if feed and (feed.state.applying or (will_apply and not primary.trouble)):
        has_all = feed.applied.reaches(History.parse(move.goal)) and bool(move.goal)
        is_dry = feed.is_drained and not (feed.state.connected and move.goal)
        if not (has_all or is_dry):
            return None
    news = News("CutOverForced", "Whatever the source has not sent by now is left behind.", warning=True)
    return _enter(cluster, move.but(stage="Leaving"), news)


def _finish(cluster: Snapshot, primary: Member, move: Move) -> Decision | None:
    """Clients' commits must not overtake the source's last on a replica, as those of another domain could."""
    is_fed = primary.seen is None or primary.seen.feed is not None
    applying = [
        m for m in cluster.others(primary) if m.is_connected_to(primary) and m.source and m.source.applying
    ]
    if is_fed or not all(member.executed.contains(primary.executed) for member in applying):
        return None
    news = News("CutOverCompleted", f"{primary.name} has left the source at {primary.executed}, and opens.")
    return do(Save(cluster.record.but(move=move.but(stage="Promoted"), floor=str(primary.executed)), news))


def _enter(cluster: Snapshot, move: Move, news: News | None = None) -> Decision:
    return do(Save(cluster.record.but(move=move), news))


def _refuse(why: str) -> Decision:
    return do(Dismiss(PROMOTE_ANNOTATION, News("CutOverRefused", why, warning=True)))
