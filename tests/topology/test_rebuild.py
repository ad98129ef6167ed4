from dataclasses import replace

import pytest

from operator_py.api.names import FORCE_PRIMARY_ANNOTATION, REBUILD_MEMBER_ANNOTATION
from operator_py.api.record import Rebuild, Rebuilt
from operator_py.engines.history import History
from operator_py.topology.snapshot import Pod
from operator_py.topology.steps import Dismiss, Follow, PurgeShared, RequestRebuild, Restart, Save
from tests.topology.snapshots import (
    NOW,
    at,
    healthy,
    replicating,
    saved,
    saying,
    silent,
    steps,
    upto,
    with_member,
    with_record,
    without_primary,
)


def emptied(cluster, ordinal):
    return saying(cluster, ordinal, **at(0), source=None, relay_log=None, acknowledges=False)


def rebuilding(cluster, ordinal, donor="db-1"):
    rebuild = Rebuild(volume="volume", boot="boot", donor=donor, keep=False)
    cluster = with_record(emptied(cluster, ordinal), rebuilds={f"db-{ordinal}": rebuild})
    return with_member(cluster, ordinal, pod=Pod("uid", role="replica", rebuild_request=rebuild.request))


def test_a_new_member_is_copied_from_a_replica_and_its_pod_is_asked_only_once_that_is_recorded():
    cluster = emptied(healthy(4), 3)
    record = saved(cluster)
    assert record.rebuilds == {"db-3": Rebuild(volume="volume", boot="boot", donor="db-1", keep=False)}
    assert steps(replace(cluster, record=record)) == [RequestRebuild("db-3", "volume db-1")]


def test_the_members_of_a_new_server_need_no_copy():
    cluster = with_record(emptied(healthy(4), 3), accounts="")
    assert Follow("db-3", "db-0", False) in steps(cluster)


@pytest.mark.parametrize(
    "cluster",
    [
        saying(healthy(4), 3, **at(11), source=None),
        replicating(healthy(4), 3, beyond_repair=True, receiving=False),
    ],
    ids=["diverged", "behind the binlogs"],
)
def test_a_member_with_transactions_is_rebuilt_only_after_those_that_it_alone_has_are_singled_out(cluster):
    [step] = steps(cluster)
    assert (type(step), step.shared, step.then.record.rebuilds["db-3"].keep) == (PurgeShared, upto(10), True)


def test_members_are_rebuilt_one_at_a_time_until_one_has_long_been_silent():
    cluster = emptied(rebuilding(healthy(5), 3), 4)
    assert steps(cluster) == steps(silent(cluster, 3, seconds=60)) == []
    assert set(saved(silent(cluster, 3, seconds=301)).rebuilds) == {"db-3", "db-4"}


def test_no_data_is_replaced_while_another_member_has_none():
    cluster = saying(emptied(healthy(5), 4), 3, **at(11), source=None)
    assert list(saved(cluster).rebuilds) == ["db-4"]
    assert steps(with_record(cluster, rebuilt={"db-4": Rebuilt(at=NOW, times=3)})) == []


def test_a_request_is_withdrawn_while_the_primary_is_lost():
    cluster = silent(silent(silent(rebuilding(healthy(4), 3), 0), 1), 2)
    assert steps(cluster) == [RequestRebuild("db-3", "")]


@pytest.mark.parametrize(("failed", "next_donor"), [("db-1", "db-2"), ("db-2", "db-0"), ("db-0", "db-1")])
def test_after_a_failed_copy_the_donors_take_turns(failed, next_donor):
    cluster = saying(rebuilding(healthy(4), 3, donor=failed), 3, boot="again")
    assert saved(cluster).rebuilds["db-3"].donor == next_donor


@pytest.mark.parametrize(
    ("times", "ago", "promoted", "begins"),
    [
        (1, 0, 0, True),
        (2, 29, 0, False),
        (2, 31, 0, True),
        (4, 119, 0, False),
        (99, 500, 0, False),
        (9, 9, NOW - 8, True),
    ],
)
def test_a_member_that_keeps_breaking_waits_longer_unless_a_promotion_explains_it(
    times, ago, promoted, begins
):
    rebuilt = {"db-3": Rebuilt(at=NOW - ago, times=times)}
    assert (
        bool(steps(with_record(emptied(healthy(4), 3), rebuilt=rebuilt, last_promotion=promoted))) == begins
    )


def test_a_donor_that_fails_is_replaced():
    assert (
        saved(replicating(rebuilding(healthy(5), 3, donor="db-4"), 4, lag_seconds=99)).rebuilds["db-3"].donor
        == "db-1"
    )


def test_a_rebuilt_member_must_reach_the_primary_of_that_moment():
    record = saved(saying(rebuilding(healthy(4), 3), 3, volume="new", **at(7)))
    assert (record.rebuilds, record.floor, record.rebuilt["db-3"].times) == ({}, "0-1-10", 1)


def test_a_replica_gets_no_vote_until_it_has_caught_up():
    cluster = with_record(saying(healthy(), 2, acknowledges=False), acknowledgers={"db-1": "relay"})
    assert steps(saying(cluster, 2, **at(4))) == []
    assert set(saved(saying(cluster, 2, **at(5))).acknowledgers) == {"db-1", "db-2"}


def test_a_donor_is_asked_for_one_copy_at_a_time():
    rebuild = Rebuild(volume="volume", boot="boot", donor="db-0", keep=False)
    cluster = with_record(emptied(emptied(healthy(), 1), 2), rebuilds={"db-1": rebuild, "db-2": rebuild})

    def asked_members(cluster):
        return [step.member for step in steps(cluster) if isinstance(step, RequestRebuild) and step.request]

    assert asked_members(cluster) == ["db-1"]
    assert asked_members(with_record(cluster, rebuilds={"db-2": rebuild})) == ["db-2"]
    assert asked_members(silent(cluster, 1, seconds=301)) == ["db-1", "db-2"]


def test_a_member_whose_data_may_be_replaced_is_not_elected():
    cluster = with_record(
        saying(healthy(4), 3, **at(12)),
        rebuilds={"db-3": Rebuild(volume="volume", boot="boot", donor="db-1", keep=True)},
    )
    cluster = replicating(without_primary(cluster), 1, 2, 3, receiving=False)
    assert saved(replace(cluster, record=saved(cluster))).primary.member == "db-1"


def test_commits_that_only_the_copy_could_acknowledge_are_ended_so_that_it_can_be_taken():
    cluster = saying(rebuilding(healthy(2), 1, donor="db-0"), 0, waiters=1, acknowledgers=0)
    assert steps(cluster) == []
    assert [(type(step), step.member) for step in steps(replace(cluster, stalled_for=5))] == [
        (Restart, "db-0")
    ]


def test_an_empty_member_cannot_be_forced_on_members_that_may_have_data():
    cluster = replace(emptied(without_primary(healthy()), 1), force_primary="db-1")
    [step] = steps(cluster)
    assert (type(step), step.annotation) == (Dismiss, FORCE_PRIMARY_ANNOTATION)
    assert "db-0, db-2 may have" in step.news.message
    alone = emptied(with_member(cluster, 0, has_volume=False), 2)
    assert [type(step) for step in steps(alone)] == [Save]


def truncated(executed):
    """`db-3` wrote up to 10 as the primary, and crash recovery has left it less. `db-0` has gone on to 20."""
    history = History.parse("0-1-10,0-2-20")
    cluster = saying(healthy(4), 0, executed=history, received=history)
    own = History.parse(executed)
    return saying(cluster, 3, executed=own, received=own, own_origin="-1", source=None, relay_log=None)


def test_a_former_primary_acknowledges_until_it_has_its_own_transactions_back():
    cluster = truncated("0-1-8")
    cluster = replace(cluster, record=saved(cluster))
    assert steps(cluster) == [Follow("db-3", "db-0", True)]
    assert steps(truncated("0-1-10")) == [Follow("db-3", "db-0", False)]


def test_a_member_that_has_skipped_its_own_transactions_is_rebuilt():
    [step] = steps(truncated("0-1-8,0-2-15"))
    assert "has skipped transactions" in step.then.news.message


def asked(cluster, name):
    return replace(cluster, rebuild_member=name)


def test_a_sound_replica_is_rebuilt_on_request_from_another_and_the_request_goes_once_that_is_recorded():
    [purge] = steps(asked(healthy(), "db-1"))
    assert purge.then.record.rebuilds == {
        "db-1": Rebuild(volume="volume", boot="boot", donor="db-2", keep=True)
    }
    recorded = with_record(asked(healthy(), "db-1"), rebuilds=purge.then.record.rebuilds)
    assert Dismiss(REBUILD_MEMBER_ANNOTATION) in steps(recorded)


@pytest.mark.parametrize(
    ("cluster", "name", "why"),
    [
        (healthy(), "db-0", "is the primary"),
        (healthy(), "db-9", "is not a member"),
        (silent(healthy(), 2, seconds=1), "db-2", "does not answer"),
        (healthy(2), "db-1", "writes would stop"),
        (rebuilding(healthy(4), 3), "db-2", "must wait until db-3"),
    ],
)
def test_a_request_that_would_do_harm_is_refused_and_never_lies_in_wait(cluster, name, why):
    [refusal] = [step for step in steps(asked(cluster, name)) if isinstance(step, Dismiss | PurgeShared)]
    assert (refusal.annotation, refusal.news.reason) == (REBUILD_MEMBER_ANNOTATION, "RebuildRefused")
    assert why in refusal.news.message
