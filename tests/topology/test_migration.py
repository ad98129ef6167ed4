"""Following a source, and cutting over."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from operator_py.api.external import Endpoint, External, Fingerprint, Migration
from operator_py.api.names import PROMOTE_ANNOTATION, Names
from operator_py.api.record import Move, Promotion, Sleep
from operator_py.engines.history import History
from operator_py.engines.migration.lineage import Answer
from operator_py.engines.observation import Feed, Source
from operator_py.topology import report
from operator_py.topology.migration import checking, verdict
from operator_py.topology.snapshot import Sighting
from operator_py.topology.steps import (
    AdmitReaders,
    ApplyFeed,
    Close,
    Dismiss,
    DropFeed,
    FollowSource,
    MarkLone,
    Open,
    OpenForCopy,
    Restart,
    Save,
)
from tests.topology.snapshots import (
    NOW,
    at,
    healthy,
    saved,
    saying,
    silent,
    steps,
    upto,
    with_record,
    with_settings,
)

SOURCE = External(host="old", username="mover", password_secret_key_ref={"name": "s", "key": "k"})
ENDPOINT = Endpoint(SOURCE, "shop", "secret")
FOLLOW = FollowSource("db-0", ENDPOINT)
STILL = Sighting(NOW, position=upto(10), is_read_only=True, still_since=NOW - 2)


def feed(*, applied=10, received=10, target=SOURCE.target, **state):
    running = Source("old", receiving=True, connected=True, applying=True, lag_seconds=0)
    return Feed(target, replace(running, **state), upto(received), upto(applied))


def following(size=3, **fed):
    cluster = with_settings(healthy(size), migration=Migration(source=SOURCE, copied_at=str(upto(5))))
    cluster = saying(cluster, 0, writable=False, starts_writable=False, feed=feed(**fed))
    return replace(with_record(cluster, move=Move(stage="Following")), endpoint=ENDPOINT, sighting=STILL)


def draining(request="true", *, goal=None, since=NOW - 1, fed=None, **sighting):
    move = Move(stage="Draining", since=since, is_forced=request == "force", goal=goal)
    cluster = with_record(following(**fed or {}), move=move)
    return replace(cluster, promote=request, sighting=replace(STILL, **sighting))


def unfed(cluster):
    return saying(cluster, 0, feed=None)


def refusal(cluster):
    (step,) = steps(cluster)
    assert (type(step), step.annotation, step.news.reason) == (Dismiss, PROMOTE_ANNOTATION, "CutOverRefused")
    return step.news.message


def status(cluster):
    found = report.status({}, Names("MariaDB", "shop", "db"), cluster, waiting="")
    return found | {each["type"]: (each["status"], each["reason"]) for each in found["conditions"]}


def test_the_primary_is_open_for_the_copy_and_closed_as_clients_get_their_accounts():
    new = with_record(unfed(following()), move=None, accounts="")
    assert steps(with_settings(new, awaits_data=True)) == [OpenForCopy("db-0")]
    (step,) = steps(saying(new, 0, writable=True))
    assert (type(step), step.then.record.accounts) == (AdmitReaders, "applied")


def test_the_feed_waits_until_every_member_has_the_copy():
    copied = with_record(unfed(following()), move=None)
    assert steps(saying(copied, 2, **at(9))) == []
    assert "db-2" in status(saying(copied, 2, **at(9)))["migration"]["error"]
    assert (saved(copied).move.stage, saved(copied).floor) == ("Following", str(upto(10)))


def test_a_primary_without_the_copys_gtids_gets_no_feed():
    cluster = with_settings(unfed(following()), migration=Migration(source=SOURCE, copied_at=str(upto(11))))
    assert steps(cluster) == []
    assert status(cluster)["Healthy"] == ("False", "NotFollowing")


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [
        (following(), []),
        (following(1), []),
        (unfed(following()), [FOLLOW]),
        (saying(following(), 0, writable=True), [Close("db-0")]),
        (following(connected=False), []),
        (following(receiving=False, connected=False, applying=False), [FOLLOW]),
        (following(connected=False, is_denied=True), [FOLLOW]),
        (following(connected=False, is_denied=True, applied=9), []),
        (following(applying=False, beyond_repair=True, applied=9), []),
        (following(target=SOURCE.target._replace(host="earlier")), [FOLLOW]),
        (replace(unfed(following()), endpoint=None), []),
        (saying(following(), 1, feed=feed(), source=None), [DropFeed("db-1")]),
        (with_record(following(), move=Move(stage="Promoted")), [DropFeed("db-0")]),
        (with_record(unfed(following()), move=Move(stage="Promoted")), [Open("db-0")]),
    ],
)
def test_only_the_primary_is_fed_and_nothing_that_was_received_is_discarded(cluster, expected):
    assert steps(cluster) == expected


WRONG = Sighting(NOW, trouble="It is another server.", is_wrong=True)
KNOWN = Fingerprint(server="1", boot="a@1", binlog="binlog.000001", offset=900, least=9, most=10)


def waiting(cluster=None, *, server="1", **sighting):
    """The feed has received a commit from a new connection, and its applier has stopped."""
    cluster = with_record(cluster or following(), source=KNOWN)
    fed = feed(received=11, applying=False, lag_seconds=None, connected="trouble" not in sighting)
    fed = replace(fed, server=server, binlog="binlog.000001", next_stop="relay.000003")
    return replace(saying(cluster, 0, feed=fed), sighting=replace(STILL, fingerprint=KNOWN, **sighting))


@pytest.mark.parametrize("sighting", [None, WRONG, Sighting(NOW, trouble="It cannot be reached.")])
@pytest.mark.parametrize(
    "cluster", [unfed(following()), following(target=SOURCE.target._replace(host="earlier")), waiting()]
)
def test_an_endpoint_that_has_not_passed_its_check_is_not_followed(cluster, sighting):
    cluster = replace(cluster, sighting=sighting)
    assert set(steps(cluster)) <= ({DropFeed("db-0")} if sighting is WRONG else set())
    assert status(cluster)["Healthy"] == ("False", "NotFollowing")
    assert status(cluster)["migration"]["error"] == (
        sighting.trouble if sighting else "The source is being checked."
    )


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [
        (waiting(), []),
        (waiting(has_sent_feed=True), [ApplyFeed("db-0", "relay.000003")]),
        (waiting(has_sent_feed=False), [DropFeed("db-0")]),
        (waiting(draining("force", goal=""), trouble="Gone."), [ApplyFeed("db-0", "relay.000003")]),
    ],
)
def test_what_a_new_connection_has_sent_is_applied_once_it_is_known_to_be_the_sources(cluster, expected):
    assert steps(cluster) == expected


def test_a_forced_cut_over_leaves_what_another_server_has_sent():
    assert saved(waiting(draining("force", goal=""), server="2", trouble="Gone.")).move.stage == "Leaving"


def test_a_cut_over_is_not_judged_on_another_server_than_the_feeds():
    cluster = with_record(draining(fingerprint=KNOWN), source=KNOWN)
    assert steps(saying(cluster, 0, feed=replace(feed(), server="2"))) == [FOLLOW]
    assert saved(saying(cluster, 0, feed=replace(feed(), server="1"))).move.stage == "Leaving"


def test_a_wait_for_a_check_is_healthy_only_as_long_as_the_lag_allows():
    assert [status(waiting(lag=lag))["Healthy"][0] for lag in (None, 1, 31)] == ["False", "True", "False"]


@pytest.mark.parametrize(
    ("gtids", "changes", "at_known", "words"),
    [
        ("0-1-10", {}, None, None),
        ("0-1-12", {"boot": "b@2"}, "0-1-10", None),
        ("0-1-10,0-2-12", {"server": "2"}, None, None),
        ("0-1-9,0-2-12", {"server": "2"}, None, "lacks transactions"),
        ("0-2-99", {"server": "2"}, None, "lacks transactions"),
        ("0-1-99", {"boot": "b@2"}, None, "not its binlog"),
        ("0-1-99", {"boot": "b@2"}, "0-1-4", "not its binlog"),
    ],
)
def test_the_source_has_all_that_was_applied_and_under_its_server_id_its_binlog(
    gtids, changes, at_known, words
):
    question, history = verdict.Question.of(waiting(), ENDPOINT), History.parse(gtids)
    found = KNOWN.model_copy(update=changes)
    why = verdict.why_wrong(
        question, Answer(found, history, history, True, False, at_known and History.parse(at_known))
    )
    assert why is None if words is None else words in why


def test_gtids_that_were_cut_short_are_required_as_far_as_they_are_whole():
    cluster = with_settings(following(), migration=Migration(source=SOURCE, copied_at="0-1-5,7-1-31..."))
    assert checking.required_gtids(cluster) == upto(10)


def test_a_former_primary_whose_feed_waits_for_a_replica_is_restarted():
    assert Restart in map(type, steps(saying(following(), 1, feed=feed(), source=None, waiters=1)))


@pytest.mark.parametrize(
    "cluster",
    [
        with_record(following(), promotion=Promotion(cause="Switchover", started=NOW, target="db-1")),
        with_settings(with_record(following(), sleep=Sleep(stage="Closing", since=NOW)), hibernates=True),
    ],
)
def test_the_feed_goes_before_the_primary_hands_over_or_sleeps(cluster):
    assert steps(saying(cluster, 0, waiters=1)) == [DropFeed("db-0")]


@pytest.mark.parametrize(
    ("cluster", "words"),
    [
        (draining(is_read_only=False), "still takes writes"),
        (draining(trouble="It cannot be reached."), "--force"),
        (draining(is_fed=True), "another server's commits"),
        (draining(since=NOW - 11, still_since=NOW), "still commits"),
        (draining(fed={"applying": False, "error": "no such row"}), "no such row"),
        (silent(draining(), 2), "db-2 does not answer"),
        (replace(following(), promote="yes"), '"true" or "force"'),
        (replace(with_record(following(), move=None), promote="force"), "not complete"),
    ],
)
def test_a_cut_over_that_could_lose_a_commit_is_refused_and_does_not_lie_in_wait(cluster, words):
    assert words in refusal(cluster)


@pytest.mark.parametrize(
    "cluster",
    [
        draining(since=NOW),
        draining(still_since=NOW - 0.5),
        draining(position=upto(11)),
        draining("force", goal=str(upto(11))),
        draining("force", goal="", trouble="Gone.", fed={"connected": False, "applied": 9}),
    ],
)
def test_a_cut_over_waits_for_a_fresh_look_and_for_all_that_can_be_had(cluster):
    assert steps(cluster) == []


@pytest.mark.parametrize(
    "cluster",
    [
        draining(),
        draining("force", goal=str(upto(10)), is_read_only=False, position=upto(12)),
        draining("force", goal="", trouble="Gone.", fed={"connected": False}),
        draining("force", goal=str(upto(11)), fed={"applying": False, "error": "no such row"}),
    ],
)
def test_a_cut_over_goes_on(cluster):
    assert saved(cluster).move.stage == "Leaving"


def test_a_request_can_be_withdrawn_until_the_source_is_left():
    assert saved(replace(draining(), promote=None)).move == Move(stage="Following")
    leaving = with_record(following(), move=Move(stage="Leaving"))
    assert steps(leaving) == [DropFeed("db-0")]
    assert steps(saying(unfed(leaving), 2, **at(9))) == []
    assert (saved(unfed(leaving)).is_promoted, saved(unfed(leaving)).floor) == (True, str(upto(10)))


def test_status_is_healthy_but_not_ready_and_has_the_lag():
    found = status(following(lag_seconds=3))
    assert (found["phase"], found["Ready"], found["Healthy"][0]) == (
        "Following",
        ("False", "Following"),
        "True",
    )
    assert found["migration"] == {
        "phase": "Following",
        "source": "old:3306",
        "lagSeconds": 3,
        "sourceIsReadOnly": True,
    }
    assert report.without_progress(found) == report.without_progress(status(following(lag_seconds=4)))
    assert status(following(lag_seconds=31))["Healthy"] == ("False", "NotFollowing")


@given(
    size=st.sampled_from([1, 3]),
    stage=st.sampled_from(["Following", "Draining"]),
    request=st.sampled_from([None, "true", "", "force "]),
    fed=st.none()
    | st.builds(feed, applied=st.integers(9, 11), connected=st.booleans(), applying=st.booleans()),
    is_writable=st.booleans(),
    sighting=st.builds(
        Sighting,
        at=st.sampled_from([NOW - 2, NOW]),
        position=st.integers(9, 11).map(upto),
        is_read_only=st.booleans(),
        is_fed=st.booleans(),
        still_since=st.sampled_from([NOW - 5, NOW]),
        trouble=st.sampled_from(["", "Gone."]),
    ),
)
@settings(max_examples=1000)
def test_without_force_nothing_opens_and_only_a_still_source_that_was_applied_is_left(
    size, stage, request, fed, is_writable, sighting
):
    cluster = with_record(following(size), move=Move(stage=stage, since=NOW - 1))
    cluster = replace(saying(cluster, 0, feed=fed, writable=is_writable), promote=request, sighting=sighting)
    for step in steps(cluster):
        assert not isinstance(step, Open | OpenForCopy | MarkLone | DropFeed)
        if isinstance(step, Save) and step.record.move.stage not in ("Following", "Draining"):
            assert (request, sighting.is_read_only, sighting.is_fed, sighting.trouble) == (
                "true",
                True,
                False,
                "",
            )
            assert sighting.still_since < cluster.record.move.since < sighting.at
            assert fed.applied.contains(sighting.position)
