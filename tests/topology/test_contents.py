"""Tables without transactions, and members whose data differs."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from operator_py.api.names import CONVERT_TABLES_ANNOTATION, REBUILD_MEMBER_ANNOTATION
from operator_py.api.record import Drift, Rebuild, Rebuilt
from operator_py.engines.history import History
from operator_py.engines.storage_engines import AUTOMATIC_BYTES, Table
from operator_py.topology import roster
from operator_py.topology.contents import conversion, report
from operator_py.topology.contents.model import Contents, EventSummary, LockWaits, RowCounts, TableDifference
from operator_py.topology.decide import decide
from operator_py.topology.election import elect
from operator_py.topology.placement import fault_of_replica
from operator_py.topology.steps import Dismiss, PurgeShared, Restart, StartCancelGuard
from tests.topology import snapshots
from tests.topology.snapshots import (
    at,
    replicating,
    saved,
    saying,
    silent,
    steps,
    with_record,
    without_primary,
)

LEGACY, VOLATILE = Table("app", "legacy", "MYISAM"), Table("app", "volatile", "MEMORY")
FOREIGN = History.parse("7-7-5")


def healthy():
    """With a start of its own for each replica."""
    cluster = with_record(snapshots.healthy(), converts_tables=True)
    return saying(saying(cluster, 1, boot="one"), 2, boot="two")


def holding(table=LEGACY, rows=(3, 3, 3), *, size=1, cluster=None, **more):
    """A MySQL with that many rows of the table on each member."""
    cluster = cluster or healthy()
    counts = {(table, boot): RowCounts(rows[0], n) for boot, n in zip(("one", "two"), rows[1:], strict=True)}
    uncopyable = {member.name: (table,) for member in cluster.members}
    contents = Contents("boot", {table: size}, uncopyable=uncopyable, row_counts=counts)
    return replace(cluster, contents=replace(contents, **more))


def with_votes(cluster):
    """Once the replicas that are to acknowledge do, and no others."""
    for member in cluster.members[1:]:
        cluster = saying(
            cluster, member.ordinal, acknowledges=member in roster.wanted(cluster, cluster.primary)
        )
    return with_record(cluster, acknowledgers=roster.due(cluster, cluster.primary))


def converted(cluster):
    return replace(cluster, contents=Contents("boot"))


def recorded(cluster):
    drift = conversion.drift_to_record(cluster, cluster.primary)
    return with_record(cluster, drift=drift)


def due(cluster):
    return conversion.due(cluster, cluster.primary)


def rebuilt(cluster):
    return [step.member for step in steps(cluster) if isinstance(step, PurgeShared)]


def fault(cluster, ordinal):
    return fault_of_replica(cluster, cluster.members[ordinal], cluster.primary)


def test_a_small_table_with_the_same_rows_everywhere_is_converted_and_nothing_else_happens():
    assert (due(holding()), steps(holding()), report.verdicts({}, holding())) == ([LEGACY], [], {})


@pytest.mark.parametrize(
    ("cluster", "words"),
    [
        (holding(size=AUTOMATIC_BYTES + 1), "run `dba convert-tables` when writes to it can wait"),
        (holding(merge_tables=(Table("app", "all", "MRG_MYISAM"),)), "The MERGE table app.all"),
        (holding(failures={LEGACY: "Row size too large"}), "Row size too large; change the table"),
        (with_record(holding(), converts_tables=False), "check that it commits"),
        (silent(holding(), 2), "db-2 does not answer, and may have other rows"),
        (recorded(holding(rows=(0, 3, 0))), "db-1 has 3 rows in app.legacy, where the primary has 0"),
        (recorded(holding(VOLATILE, rows=(0, 2, 2))), "to keep its rows, run `dba switchover --to db-1`"),
        (recorded(holding(rows=(5, 2, 5))), "has 5; copy from it any rows that you need"),
        (holding(lock_waits={LEGACY: LockWaits(3, healthy().now)}), "is still open"),
        (
            with_record(
                holding(), rebuilds={"db-1": Rebuild(volume="v", boot="b", donor="db-0", keep=False)}
            ),
            "when db-1 has been rebuilt",
        ),
    ],
)
def test_a_table_that_is_not_converted_unasked_is_named_with_the_way_out(cluster, words):
    holds, reason, message = report.verdicts({}, cluster)["Transactional"]
    assert (due(cluster), holds, reason) == ([], False, "TablesNotConverted")
    assert str(*cluster.contents.tables) in message
    assert words in message


def test_a_locked_table_is_tried_three_times_and_then_once_a_minute():
    now = healthy().now
    assert due(holding(lock_waits={LEGACY: LockWaits(2, now)})) == [LEGACY]
    assert due(holding(lock_waits={LEGACY: LockWaits(3, now - 59)})) == []
    rested = holding(lock_waits={LEGACY: LockWaits(3, now - 61)})
    assert (due(rested), report.verdicts({}, rested)["Transactional"][0]) == ([LEGACY], False)


def test_a_copy_that_was_under_way_when_a_table_appeared_is_made_again_unasked():
    cluster = with_record(holding(rows=(5, 5, 2)), rebuilt={"db-2": Rebuilt(at=healthy().now, times=1)})
    assert due(recorded(cluster)) == [LEGACY]
    assert rebuilt(with_votes(converted(recorded(cluster)))) == ["db-2"]
    assert due(recorded(with_record(cluster, last_promotion=cluster.now + 1))) == []


def test_the_only_replica_that_acknowledges_is_not_rebuilt_unasked_where_writes_would_stop():
    cluster = with_record(snapshots.healthy(2), converts_tables=True)
    cluster = with_record(converted(cluster), drift={"db-1": {Drift.MISSING_ROWS: "lacks rows"}})
    assert rebuilt(cluster) == []
    assert "once another replica acknowledges" in fault(cluster, 1)
    assert rebuilt(replace(cluster, settings=cluster.settings.model_copy(update={"durability": "Preferred"})))


def test_a_large_table_is_converted_on_request_and_the_answered_request_is_removed():
    cluster = replace(holding(size=AUTOMATIC_BYTES + 1), convert_tables="true")
    assert due(cluster) == [LEGACY]
    answered = replace(cluster, contents=Contents("boot", answered=frozenset({CONVERT_TABLES_ANNOTATION})))
    assert steps(answered) == [Dismiss(CONVERT_TABLES_ANNOTATION)]


def test_no_member_is_copied_from_a_primary_that_could_not_give_every_row():
    cluster = recorded(saying(holding(), 2, **at(11), acknowledges=False, source=None))
    cluster = with_record(cluster, acknowledgers={"db-1": "relay"})
    assert rebuilt(cluster) == []
    assert "a copy would lack the rows of app.legacy" in fault(cluster, 2)
    [refusal] = steps(replace(cluster, rebuild_member="db-1"))
    assert refusal.annotation == REBUILD_MEMBER_ANNOTATION
    assert "dba convert-tables" in refusal.news.message

    assert rebuilt(replace(cluster, contents=None)) == []
    assert rebuilt(converted(cluster)) == ["db-2"]


def test_a_replica_that_has_not_applied_the_conversion_gives_no_copy():
    cluster = with_votes(
        with_record(converted(healthy()), drift={"db-2": {Drift.MISSING_ROWS: "lacks rows"}})
    )
    lagging = replace(cluster, contents=Contents("boot", uncopyable={"db-1": (LEGACY,)}))
    assert [steps(each)[0].then.record.rebuilds["db-2"].donor for each in (cluster, lagging)] == [
        "db-1",
        "db-0",
    ]


@given(
    table=st.sampled_from([LEGACY, VOLATILE]),
    rows=st.tuples(*[st.integers(0, 3)] * 3),
    request=st.sampled_from([None, "true", "force"]),
)
def test_a_conversion_hides_no_difference_and_no_rows_are_discarded_unasked(table, rows, request):
    before = replace(holding(table, rows), convert_tables=request)
    differing = {f"db-{n}" for n in (1, 2) if rows[n] != rows[0]}
    assert bool(due(before)) == (not differing)

    cluster = recorded(before)
    assert cluster.record.drift.keys() == differing
    assert rebuilt(with_votes(cluster)) == []
    is_safe = all(n <= rows[0] if table is VOLATILE else n in (0, rows[0]) for n in rows[1:])
    assert bool(due(cluster)) == (is_safe or request == "force")
    if due(cluster):
        after = recorded(converted(cluster))
        assert after.record.drift.keys() == differing
        assert rebuilt(with_votes(after)) == sorted(differing)[:1]


def test_a_replica_that_has_restarted_serves_no_reads_before_its_memory_tables_are_counted():
    restarted = snapshots.with_pod(holding(VOLATILE), 1, serves_reads=False)
    assert fault(restarted, 1) == ""
    assert fault(saying(restarted, 1, boot="new"), 1).startswith("may lack the rows of app.volatile")


def test_a_member_that_was_scaled_away_is_rebuilt_if_it_returns_after_a_conversion():
    cluster = replace(holding(), departed=("db-3",))
    assert due(cluster) == []
    assert saved(cluster).drift["db-3"].keys() == {Drift.MISSING_ROWS}
    assert due(recorded(cluster)) == [LEGACY]


def test_a_primary_whose_replicas_all_need_a_copy_converts_although_it_cannot_commit():
    stuck = saying(replace(holding(VOLATILE), stalled_for=9), 0, acknowledgers=0)
    assert due(stuck) == []
    for ordinal in (1, 2):
        stuck = saying(stuck, ordinal, **at(11), source=None)
    assert due(stuck) == [VOLATILE]


def test_a_primary_is_restarted_where_a_waiting_commit_keeps_the_conversion_from_its_lock():
    stuck = saying(replace(holding(VOLATILE, row_counts={}), stalled_for=20), 0, acknowledgers=0, waiters=1)
    for ordinal in (1, 2):
        stuck = saying(stuck, ordinal, **at(11), source=None)
    assert [step.member for step in steps(stuck) if isinstance(step, Restart)] == ["db-0"]
    assert not any(isinstance(step, Restart) for step in steps(with_record(stuck, converts_tables=False)))


def test_tables_are_converted_unasked_once_a_server_has_had_none_but_innodb():
    earlier = with_record(holding(), converts_tables=False)
    assert (due(earlier), due(replace(earlier, convert_tables="true"))) == ([], [LEGACY])
    assert saved(converted(earlier)).converts_tables


@given(rows=st.tuples(*[st.integers(0, 3)] * 3))
def test_a_failover_takes_a_replica_with_the_primarys_rows_and_never_one_with_fewer(rows):
    cluster = without_primary(recorded(holding(rows=rows)))
    winner = elect(cluster, cluster.primary)
    if max(rows[1:]) < rows[0]:
        assert "rows in app.legacy" in winner.cause
    else:
        assert rows[winner.ordinal] == rows[0] if rows[0] in rows[1:] else rows[winner.ordinal] > rows[0]


def test_a_replica_that_lacks_data_leaves_the_acknowledging_to_one_that_does_not():
    def wanted(rows):
        cluster = recorded(holding(rows=rows))
        return [member.name for member in roster.wanted(cluster, cluster.primary)]

    assert (wanted((3, 0, 3)), wanted((3, 0, 0))) == (["db-2"], ["db-1", "db-2"])


@pytest.mark.parametrize(
    ("lacked", "held"), [(Drift.MISSING_ROWS, Drift.OTHER_ROWS), (Drift.MISSING_TABLES, Drift.EXTRA_TABLES)]
)
def test_what_a_forced_primary_lacked_is_kept_on_the_others(lacked, held):
    cluster = with_record(converted(healthy()), drift={"db-1": {lacked: "lacks it"}})
    drift = roster.appointing(cluster, cluster.members[1]).drift
    assert {name: list(kinds) for name, kinds in drift.items()} == {"db-0": [held], "db-2": [held]}


@pytest.mark.parametrize("contents", [Contents("boot"), holding().contents])
def test_a_forced_primary_still_lacks_its_rows_after_a_switchover_back(contents):
    cluster = with_record(
        replace(healthy(), contents=contents), drift={"db-1": {Drift.MISSING_ROWS: "lacks"}}
    )
    cluster = replace(cluster, record=roster.appointing(cluster, cluster.members[1]))
    cluster = with_record(healthy(), drift=roster.appointing(cluster, cluster.members[0]).drift)
    assert (fault(cluster, 1).startswith("lacks rows that db-0 had"), fault(cluster, 2)) == (True, "")
    assert rebuilt(with_votes(cluster)) == []
    assert elect(without_primary(cluster), without_primary(cluster).primary).name == "db-2"


def test_rows_are_counted_anew_after_a_switchover_to_the_replica_that_has_them():
    cluster = recorded(holding(rows=(0, 3, 3)))
    assert roster.appointing(cluster, cluster.members[1]).drift == {}


def test_only_its_owner_moves_the_primary_to_a_replica_with_other_rows():
    cluster = recorded(holding(rows=(0, 3, 3)))
    assert saved(replace(cluster, switchover_to="db-1")).promotion.target == "db-1"
    assert not any(
        getattr(step, "record", cluster.record).promotion for step in steps(saying(cluster, 0, stopping=True))
    )


@pytest.mark.parametrize(
    "unlogged",
    [
        saying(healthy(), 0, purged=FOREIGN),
        replace(
            healthy(),
            contents=Contents("boot", differences=dict.fromkeys(("one", "two"), TableDifference(("app.t",)))),
        ),
    ],
)
def test_a_primary_that_holds_what_its_replicas_lack_is_not_healthy_and_not_replaced(unlogged):
    cluster = replace(unlogged, record=saved(unlogged))
    assert "run `dba rebuild` for it" in fault(cluster, 1)
    assert rebuilt(cluster) == []
    assert "cannot take over" in steps(replace(cluster, switchover_to="db-1"))[0].news.message
    assert "no promotion is safe: db-1 lacks" in decide(without_primary(cluster)).waiting

    mended = saying(cluster, 0, purged=History())
    same = Contents("boot", differences=dict.fromkeys(("one", "two"), TableDifference()))
    assert saved(replace(mended, contents=same)).drift == {}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda c: saying(c, 2, executed=at(10)["executed"] | FOREIGN, purged=FOREIGN, source=None),
        lambda c: with_record(
            replicating(c, 2, beyond_repair=True, applying=False, receiving=False, error="1050"),
            drift={"db-2": {Drift.EXTRA_TABLES: "has tables that the primary lacks"}},
        ),
    ],
)
def test_a_member_that_may_have_the_only_copy_is_rebuilt_only_on_request(spoil):
    cluster = with_record(spoil(healthy()), acknowledgers={"db-1": "relay"})
    assert rebuilt(cluster) == []
    assert "kept until you run `dba rebuild`" in fault(cluster, 2)
    assert rebuilt(replace(cluster, rebuild_member="db-2")) == ["db-2"]


@pytest.mark.parametrize(
    ("events", "reason"),
    [
        (EventSummary(), None),
        (EventSummary(enabled=("app.e",)), "Running"),
        (EventSummary(enabled=("app.e",), is_scheduler_on=False), "SchedulerOff"),
        (EventSummary(enabled=("app.e",), held=("app.f",)), "EventsHeld"),
    ],
)
def test_status_says_whether_the_events_run(events, reason):
    verdicts = report.verdicts({}, replace(healthy(), contents=Contents(events=events)))
    assert verdicts.get("EventsRunning", (None, None))[1] == reason


def test_every_member_without_the_guard_against_cancelled_commits_gets_one():
    assert steps(saying(healthy(), 2, needs_cancel_guard=True)) == [StartCancelGuard("db-2")]
