from dataclasses import replace

import pytest

from operator_py.api.names import CONTAINER, MY_CNF_ANNOTATION, TUNED_ANNOTATION
from operator_py.api.record import TOO_NEW
from operator_py.topology import rollout, tuning, update_report
from operator_py.topology.pods import read_pod
from operator_py.topology.snapshot import Template, Tuned
from operator_py.topology.steps import Restart, Save, Tune
from tests.topology.snapshots import (
    at,
    healthy,
    replicating,
    saved,
    saying,
    silent,
    steps,
    with_member,
    with_pod,
    with_settings,
    without_primary,
)

CRASHING = {"trouble": "has stopped with status 7: unknown variable", "has_crashed": True, "is_stuck": True}


def edited(*done, size=3, **template):
    """Those members have the new template already."""
    template = template or {"revision": "new"}
    return with_pod(replace(healthy(size), template=Template(**template)), *done, **template)


def restarted(cluster):
    return [step.member for step in steps(cluster) if isinstance(step, Restart)]


def shown(cluster):
    return update_report.verdict({}, cluster)[1:]


def on_versions(cluster, *versions):
    for ordinal, version in enumerate(versions):
        cluster = saying(cluster, ordinal, version=version)
    return cluster


@pytest.mark.parametrize(("done", "next_"), [((), "db-2"), ((2,), "db-1"), ((1,), "db-2")])
def test_replicas_restart_one_at_a_time(done, next_):
    assert restarted(edited(*done)) == [next_]


def test_the_primary_hands_over_and_is_not_restarted_in_office():
    assert saved(edited(1, 2)).promotion.target == "db-1"


def test_a_lone_member_restarts():
    assert restarted(edited(size=1)) == ["db-0"]


def test_nothing_restarts_once_all_have_the_template_or_while_it_is_on_its_way():
    assert steps(edited(0, 1, 2)) == steps(replace(edited(), template=None)) == []
    assert shown(edited(0, 1, 2))[0] == "Current"


@pytest.mark.parametrize(
    ("cluster", "reason", "words"),
    [
        (silent(edited(), 1), "RolloutWaiting", "db-1 does not answer"),
        (with_member(edited(), 1, pod=None, seen=None), "RollingOut", "db-1 has no pod"),
        (replicating(edited(2), 2, lag_seconds=5), "RollingOut", "db-2 is catching up"),
        (with_pod(edited(), 2, terminating=True), "RollingOut", "db-2 is stopping"),
        (with_pod(silent(edited(2), 2), 2, **CRASHING), "RolloutHalted", "unknown variable"),
        (without_primary(edited()), "RolloutWaiting", "no working primary"),
        (replace(edited(), running_job="db-backup-1"), "RolloutWaiting", "db-backup-1"),
        (with_settings(edited(1, 2), needs_approval=True), "AwaitingApproval", "dba approve"),
    ],
)
def test_a_rollout_waits_and_says_why(cluster, reason, words):
    assert restarted(cluster) == []
    assert all(not s.record.promotion or s.record.promotion.cause == "Failover" for s in saves(cluster))
    assert shown(cluster)[0] == reason
    assert words in shown(cluster)[1]


def saves(cluster):
    return [step for step in steps(cluster) if isinstance(step, Save)]


def test_an_approval_is_for_one_rollout():
    cluster = with_settings(edited(1, 2), needs_approval=True)
    assert steps(replace(cluster, approved=Template("earlier").name)) == []
    assert saved(replace(cluster, approved=update_report.awaiting_approval(cluster))).promotion


def test_a_revert_replaces_only_the_member_that_does_not_start():
    assert restarted(with_pod(silent(healthy(), 2), 2, revision="bad", **CRASHING)) == ["db-2"]


def test_a_member_that_does_not_start_is_not_given_a_template_that_fails_too():
    cluster = with_pod(silent(silent(edited(2), 2), 1), 1, 2, **CRASHING)
    assert restarted(cluster) == []


@pytest.mark.parametrize(
    ("container", "is_stuck"),
    [
        ({"state": {"waiting": {"reason": "ContainerCreating"}}}, True),
        ({"state": {"waiting": {"reason": "ErrImagePull"}}}, True),
        ({"state": {"terminated": {"exitCode": 1}}}, False),
        ({"state": {"terminated": {"exitCode": 1}}, "restartCount": 1}, True),
        ({"state": {"running": {}}, "restartCount": 3}, False),
    ],
)
def test_a_pod_is_stuck_if_it_never_started_or_keeps_ending(container, is_stuck):
    pod = {"metadata": {"uid": "u"}, "status": {"containerStatuses": [{"name": CONTAINER, **container}]}}
    assert read_pod(pod).is_stuck == is_stuck


def test_a_revert_replaces_a_replica_that_hangs():
    assert restarted(with_pod(silent(healthy(), 2, rollout.HUNG_SECONDS + 1), 2, revision="bad")) == ["db-2"]


def test_a_primary_that_does_not_start_still_needs_a_replica_to_go_first_and_its_approval():
    def stuck(cluster, **settings):
        return with_settings(with_pod(without_primary(cluster), 0, **CRASHING), **settings)

    assert restarted(stuck(edited())) == []
    assert "delete its pod to go on regardless" in shown(stuck(edited()))[1]
    assert restarted(stuck(edited(2))) == restarted(stuck(edited(size=1))) == ["db-0"]
    gated = stuck(edited(2), needs_approval=True)
    assert restarted(gated) == []
    assert restarted(replace(gated, approved=update_report.awaiting_approval(gated))) == ["db-0"]


def test_replicas_that_cannot_replicate_restart_one_at_a_time():
    cluster = replicating(edited(), 1, 2, applying=False, error="no such collation")
    assert restarted(cluster) == ["db-1"]
    assert restarted(with_pod(cluster, 1, terminating=True)) == []


def test_old_replicas_that_both_need_a_copy_do_not_wait_for_each_other():
    cluster = on_versions(edited(0), "11.8.3", "10.11.9", "10.11.9")
    cluster = saying(saying(cluster, 1, **at(12)), 2, **at(12))
    assert rollout.next_move(cluster, cluster.primary).member == "db-1"


@pytest.mark.parametrize(
    "before", ["NotReconciled", "Pending", "RolloutWaiting", "RollingOut", "RolloutHalted", "Current"]
)
def test_the_last_member_of_a_rollout_halts_it_too_but_a_later_crash_is_no_rollout(before):
    cluster = with_pod(silent(edited(0, size=1), 0), 0, ready=False, **CRASHING)
    resource = {"status": {"conditions": [{"type": "UpToDate", "reason": before}]}}
    after = "Current" if before == "Current" else "RolloutHalted"
    assert update_report.verdict(resource, cluster)[1] == after


def test_a_replica_with_data_of_an_upgrade_that_was_called_off_is_rebuilt():
    cluster = on_versions(with_settings(healthy(), version="10.11"), "10.11.9", "10.11.9", "10.11.9")
    cluster = with_pod(silent(cluster, 2), 2, has_newer_data=True, **CRASHING)
    assert [s.record.rebuilds["db-2"].volume for s in saves(cluster)] == [TOO_NEW]


def test_no_replica_is_given_an_earlier_series_than_the_primary_runs():
    cluster = on_versions(with_settings(edited(), version="10.11"), "11.8.3", "11.8.3", "11.8.3")
    assert (steps(cluster), shown(cluster)[0]) == ([], "RolloutHalted")


def test_of_equal_replicas_a_failover_elects_the_earlier_version():
    cluster = without_primary(on_versions(edited(1), "10.11.9", "11.8.3", "10.11.9"))
    cluster = replicating(replace(cluster, record=saved(cluster)), 1, 2, receiving=False)
    assert saved(cluster).primary.member == "db-2"


def tuned(cluster, ordinal, live):
    notes = tuning.annotations_after(cluster.members[ordinal], cluster.template, live)
    boot, target, *names = notes[TUNED_ANNOTATION].split()
    return with_pod(
        cluster, ordinal, my_cnf=notes[MY_CNF_ANNOTATION], tuned=Tuned(boot, target, tuple(names))
    )


def test_a_dynamic_option_reaches_the_replicas_and_then_the_primary_with_no_restart():
    cluster = edited(my_cnf="max_connections = 55")
    for ordinal in (1, 2, 0):
        assert steps(cluster) == [Tune(f"db-{ordinal}", (("max_connections", "55"),))]
        cluster = tuned(cluster, ordinal, ["max_connections"])
    assert steps(cluster) == []
    report = update_report.configuration({}, cluster)
    assert (report.live, report.restart) == (["max_connections"], [])


def test_what_the_servers_did_not_take_rolls():
    cluster = edited(my_cnf="max_connections = 55\nback_log = 99")
    for ordinal in (1, 2, 0):
        cluster = tuned(cluster, ordinal, ["max_connections"])
    assert restarted(cluster) == ["db-2"]
    assert "back_log" not in cluster.members[0].pod.my_cnf
    report = update_report.configuration({}, cluster)
    assert (report.live, report.restart) == (["max_connections"], ["back_log"])


def test_options_that_come_with_new_resources_are_not_set_under_the_old_ones():
    assert restarted(edited(revision="new", my_cnf="innodb_buffer_pool_size = 8G")) == ["db-2"]


def test_a_server_that_started_with_an_earlier_text_than_its_pod_shows_is_restarted():
    assert restarted(saying(edited(0, 1, 2, my_cnf="back_log = 9"), 1, started_with="earlier")) == ["db-1"]
