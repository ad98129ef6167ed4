"""One real fault of each main kind, under the ledger of `make chaos`."""

from random import Random

import pytest

from operator_py.api.names import FORCE_PRIMARY_ANNOTATION
from tests.chaos.faults import network, processes
from tests.chaos.ledger import Ledger
from tests.chaos.stage import Stage
from tests.e2e.server import Server
from tests.kube.cluster import eventually

pytestmark = [pytest.mark.cluster, pytest.mark.local]


def survive(server, *chosen):
    with Ledger(server) as ledger:
        stage = Stage(server, ledger, Random(1))
        for fault in chosen:
            outcome = stage.run(fault)
            assert outcome.is_safe, (fault.__name__, outcome)


@pytest.mark.parametrize(
    ("series", "chosen"),
    [
        (("MariaDB", "10.11"), [processes.primary_killed, network.cut_from_replicas]),
        (("MariaDB", "11.8"), [network.only_in_one_relay_log, processes.all_killed]),
        pytest.param(("MySQL", "8.4"), [network.fenced_primary_evicted], marks=pytest.mark.long),
    ],
    ids=lambda value: "-".join(getattr(part, "__name__", part) for part in value),
)
def test_no_acknowledged_write_is_lost(trio, chosen):
    survive(trio, *chosen)


@pytest.mark.smoke
@pytest.mark.parametrize("series", [("MySQL", "8.4")], ids="-".join)
def test_a_frozen_primary_is_replaced_and_the_events_tell_the_story(trio):
    old = trio.primary
    survive(trio, processes.primary_frozen)
    story = "\n".join(f"{reason}: {text}" for reason, text in trio.events())
    assert f"FailoverStarted: The primary {old} answers neither the operator nor its replicas." in story
    assert f"FailoverCompleted: {trio.primary} replaces {old} as the primary, at " in story


@pytest.mark.parametrize("series", [("MariaDB", "11.8")], ids="-".join)
def test_the_ledger_finds_a_loss_without_semi_sync_and_the_lost_rows_stay_readable(trio):
    old = trio.primary
    with Ledger(trio) as ledger:
        assert Stage(trio, ledger, Random(1)).run(network.without_semi_sync).lost
        lost = ledger.lost()
    kept = trio.shell(old, "zstd -dc /var/lib/mysql/replaced/*/*.txt.zst").stdout
    assert [write for write in lost if write.token not in kept] == []


@pytest.mark.parametrize("series", [("MariaDB", "11.8")], ids="-".join)
def test_where_no_promotion_is_safe_status_says_so_and_only_an_override_goes_on(trio, table):
    stage, old, (absent, chosen) = Stage(trio, None, None), trio.primary, trio.replicas
    trio.sql(f"CREATE TABLE {table} (id INT PRIMARY KEY)")
    trio.await_rows(f"SELECT id FROM {table}", [])
    for member in (old, absent):
        stage.signal(member, "STOP")
    try:
        eventually(lambda: FORCE_PRIMARY_ANNOTATION in trio.condition("Ready", "False")["message"])
        assert absent in trio.condition("Ready", "False")["message"]
        assert trio.sql("SELECT @@read_only", on=chosen) == [(1,)]
        trio.annotate(FORCE_PRIMARY_ANNOTATION, chosen)
        eventually(
            lambda: any(reason == "PrimaryForced" and "lost" in text for reason, text in trio.events())
        )
    finally:
        for member in (old, absent):
            stage.signal(member, "CONT")
    stage.recover()
    assert trio.primary == chosen
    trio.sql(f"INSERT INTO {table} VALUES (1)")
    trio.await_rows(f"SELECT id FROM {table}", [(1,)])


@pytest.mark.disruptive
def test_the_loss_of_the_node_with_the_primary_and_the_operators_leader(client, namespace):
    survive(
        Server(client, "MariaDB", namespace, "db", replicas=3).apply().healthy(),
        network.node_lost_with_leader,
    )
