"""What the topology loop does while the roles ask whether `bootstrapFrom` may be restored."""

import itertools
from dataclasses import replace

import pytest

from operator_py.api.record import Finding, Record
from operator_py.api.settings import Inspection
from operator_py.engines.observation import UserData
from operator_py.topology.decide import decide
from operator_py.topology.steps import Close, Reset, Save
from tests.topology.snapshots import at, healthy, saved, saying, silent, steps, with_record, with_settings

NEW, USED, DATA = UserData(), UserData(admits_clients=True), UserData("data in the schema a", True)


def asked(*held, **settings):
    """Members that have just started, beside the record of the server that they were."""
    cluster = with_settings(
        healthy(len(held)), inspection=Inspection(id="i"), bootstrap_source="b", **settings
    )
    for ordinal, user_data in enumerate(held):
        started = {"writable": False, "source": None, "starts_writable": False, "user_data": user_data}
        cluster = saying(cluster, ordinal, **started, **at(0 if user_data == NEW else 10))
        cluster = cluster if user_data else silent(cluster, ordinal)
    return cluster


def without_record(cluster):
    return replace(cluster, record=Record())


@pytest.mark.parametrize("has_record", [True, False])
@pytest.mark.parametrize("awaits_data", [True, False])
def test_one_member_with_data_settles_it_and_a_silent_one_holds_it_up(has_record, awaits_data):
    for held in itertools.product([NEW, USED, DATA, None], repeat=3):
        cluster = asked(*held, awaits_data=awaits_data)
        todo = steps(cluster if has_record else without_record(cluster))
        if DATA in held:
            [save] = todo
            assert (save.record.finding.is_empty, save.news.reason) == (False, "BootstrapSkipped")
            assert f"db-{held.index(DATA)} has data in the schema a" in save.news.message
            assert bool(save.record.primary) == has_record
        elif None in held:
            assert todo == []


def test_members_without_data_are_closed_forgotten_and_reset_before_they_count_as_empty():
    cluster = asked(USED, NEW, USED)
    assert steps(saying(cluster, 0, writable=True)) == [Close("db-0")]
    assert steps(cluster) == [Save(Record())]
    assert steps(without_record(cluster)) == [Reset("db-0"), Reset("db-2")]
    assert saved(without_record(asked(NEW, NEW, NEW))).finding == Finding(inspection="i", is_empty=True)


def test_empty_members_stay_closed_until_the_roles_await_the_data():
    cluster = with_record(without_record(asked(NEW)), finding=Finding(inspection="i", is_empty=True))
    assert decide(cluster).steps == ()
    assert saved(with_settings(cluster, awaits_data=True)).primary.member == "db-0"


def test_the_member_with_data_becomes_the_primary_even_without_gtids():
    cluster = saying(without_record(asked(NEW, DATA)), 1, **at(0))
    assert saved(replace(cluster, record=saved(cluster))).primary.member == "db-1"


def test_data_that_came_from_this_source_needs_no_event():
    [save] = steps(asked(DATA, restored_from="b"))
    assert (save.record.finding.is_empty, save.news) == (False, None)


def test_only_the_volume_of_a_bootstrap_that_was_cut_short_is_restored_again():
    cluster = with_record(asked(UserData("data in the schema a"), awaits_data=True), accounts="")
    assert saved(cluster).finding.is_empty
    assert not saved(saying(cluster, 0, volume="another")).finding.is_empty
    assert not saved(saying(cluster, 0, user_data=DATA)).finding.is_empty


def test_a_bootstrap_that_comes_too_late_is_only_told_of():
    [save] = steps(with_settings(asked(USED), inspection=Inspection(id="i", may_restore=False)))
    assert (save.record.finding.is_empty, save.news.reason) == (False, "BootstrapSkipped")
