"""Seeded migrations. `SIMULATION_SEEDS=0:5000` makes a long run."""

import os
from dataclasses import replace

import pytest

from operator_py.engines.history import History
from operator_py.topology.migration import following, verdict
from operator_py.topology.steps import ApplyFeed, FollowSource
from tests.topology.simulation import faults
from tests.topology.simulation.engines import ENGINES
from tests.topology.simulation.invariants import ViolationError
from tests.topology.simulation.migration import faults as of_source
from tests.topology.simulation.migration.feed import Fed
from tests.topology.simulation.migration.scenario import Migration
from tests.topology.simulation.scenario import run

SEEDS = range(*map(int, os.environ.get("SIMULATION_SEEDS", "0:20").split(":")))
WRONG_COMMIT = r"has applied a wrong source's commit\n.*, seed \d+\n"
FAILOVERS = (
    faults.kill,
    faults.partition,
    faults.delete_pod,
    faults.ask_for_switchover,
    faults.kill_operator,
)
MIXES = {
    "sources": (*of_source.WRONG, *of_source.LEGITIMATE, faults.kill_operator, faults.stall_applier),
    "failovers": (*of_source.WRONG, *FAILOVERS, faults.scale, faults.hibernate, of_source.restart_the_source),
    "cut-overs": (*of_source.WRONG, *of_source.REQUESTS * 2, *of_source.LEGITIMATE, *FAILOVERS),
}
every_engine = pytest.mark.parametrize("engine", ENGINES)


def search(engine, kinds):
    for seed in range(300):
        run(seed, engine, kinds, scenario_class=Migration)


@every_engine
@pytest.mark.parametrize("mix", MIXES)
def test_only_the_source_is_followed_and_a_cut_over_loses_none_of_its_commits(engine, mix):
    for seed in SEEDS:
        assert run(seed, engine, MIXES[mix], scenario_class=Migration).world.record.is_promoted


@every_engine
def test_a_wrong_commit_is_found_if_any_host_is_followed(engine, monkeypatch):
    def unchecked(cluster, primary, feed):
        if feed is None or feed.target != cluster.endpoint.source.target or not feed.state.receiving:
            return FollowSource(primary.name, cluster.endpoint)
        return ApplyFeed(primary.name, feed.next_stop) if feed.next_stop else None

    monkeypatch.setattr(following, "_for_feed", unchecked)
    with pytest.raises(ViolationError, match=WRONG_COMMIT):
        search(engine, [of_source.name_a_wrong_host])


@every_engine
def test_a_wrong_commit_is_found_if_the_applier_runs_on_into_a_new_connection(engine, monkeypatch):
    apply_until = Fed.apply_until
    monkeypatch.setattr(Fed, "apply_until", lambda server, relay_log: apply_until(server, 1_000_000))
    with pytest.raises(ViolationError, match=WRONG_COMMIT):
        search(engine, [of_source.repoint_the_service])


def test_a_wrong_commit_is_found_if_mariadb_is_known_by_its_gtids_alone(monkeypatch):
    why_wrong = verdict.why_wrong
    monkeypatch.setattr(
        verdict, "why_wrong", lambda asked, answer: why_wrong(replace(asked, known=None), answer)
    )
    with pytest.raises(ViolationError, match=WRONG_COMMIT):
        search("MariaDB", [of_source.name_a_wrong_host])


@every_engine
def test_a_loss_is_found_if_a_cut_over_does_not_wait_for_the_last_commits(engine, monkeypatch):
    monkeypatch.setattr(History, "reaches", lambda gtids, other: True)
    with pytest.raises(ViolationError, match=r"has lost the rows .*\n.*, seed \d+\n"):
        search(engine, [of_source.ask_for_cut_over, faults.stall_applier])
