"""A client cancels a commit that no replica has received, as drivers do when a query times out."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress

import pymysql
import pytest

from operator_py.engines import cancel_guard, member
from tests.kube.cluster import eventually
from tests.local_server import SERIES, replicated

pytestmark = pytest.mark.server


@pytest.fixture(scope="module", params=[*SERIES[:2], SERIES[3]], ids="-".join)
def pair(request):
    with replicated(*request.param) as (primary, replica):
        with primary.session() as control, primary.session() as own:
            if primary.engine.observe(control).needs_cancel_guard:
                cancel_guard.start(control, own)
            member.close_client_sessions(primary.engine, control)  # as at a switchover
            assert not primary.engine.observe(control).needs_cancel_guard
        primary.sql("CREATE TABLE t (id INT PRIMARY KEY, filler LONGBLOB)")
        yield primary, replica


@contextmanager
def cut_off(primary, replica):
    with replica.session() as session:
        replica.catch_up(primary)
        replica.engine.fence(session)
        try:
            yield
        finally:
            replica.engine.resume(session, primary.upstream, acknowledge=True)


def insert(connection, number, *, size=0):
    """Whether the client was told that it had committed."""
    with suppress(pymysql.OperationalError):
        connection.cursor().execute(f"INSERT INTO t VALUES ({number}, REPEAT('x', {size}))")
        return True
    return False


def cancel(connection, victim, how="QUERY"):
    with suppress(pymysql.OperationalError):  # it may have gone
        connection.cursor().execute(f"KILL {how} {victim}")


def has_closed_the_oldest(primary, results):
    """MySQL needs no guard, as nothing ends the wait there."""
    return not primary.is_mariadb or any(result.done() for result in results)


@pytest.mark.parametrize(("how", "first"), [("QUERY", 100), ("CONNECTION", 200)])
def test_no_cancel_makes_a_waiting_commit_succeed(pair, how, first):
    primary, replica = pair
    with ExitStack() as stack:
        *writers, canceller = (stack.enter_context(primary.connect()) for _ in range(7))
        threads, ids = stack.enter_context(ThreadPoolExecutor(6)), [each.thread_id() for each in writers]
        with cut_off(primary, replica):
            results = [threads.submit(insert, each, first + n) for n, each in enumerate(writers)]
            time.sleep(1)
            eventually(lambda: has_closed_the_oldest(primary, results))
            for victim in ids:
                cancel(canceller, victim, how)
                with primary.connect() as new:
                    cancel(new, victim, how)
            assert not any(result.result() for result in wait(results, timeout=1).done)
            assert primary.sql(f"SELECT id FROM t WHERE id BETWEEN {first} AND {first + 9}") == []


def test_a_stall_costs_one_connection_and_the_other_commits_succeed_after_it(pair):
    primary, replica = pair
    with ExitStack() as stack:
        writers = [stack.enter_context(primary.connect()) for _ in range(6)]
        threads = stack.enter_context(ThreadPoolExecutor(6))
        with cut_off(primary, replica):
            results = [threads.submit(insert, each, n) for n, each in enumerate(writers)]
            eventually(lambda: has_closed_the_oldest(primary, results))
            time.sleep(0.5)
        assert sum(result.result() for result in results) == (5 if primary.is_mariadb else 6)


def test_a_large_commit_that_takes_long_to_send_is_left_alone(pair):
    primary, replica = pair
    rows = (f"INSERT INTO t VALUES ({-n}, REPEAT('x', 4000000))" for n in range(1, 60))
    primary.sql("BEGIN", *rows, "COMMIT")
    eventually(lambda: replica.sql("SELECT COUNT(*) FROM t WHERE id < 0") == [(59,)])


def test_readers_do_not_pass_for_the_sending_of_a_large_commit(pair):
    primary, replica = pair
    with primary.connect() as writer, primary.connect() as reader, ThreadPoolExecutor(1) as thread:
        victim = writer.thread_id()
        with cut_off(primary, replica):
            result = thread.submit(insert, writer, 300, size=1_200_000)

            def has_ended_while_reading():
                reader.cursor().execute("SELECT REPEAT('x', 1000000)")
                return has_closed_the_oldest(primary, [result])

            eventually(has_ended_while_reading, timeout=10)
            cancel(reader, victim)
            assert not any(each.result() for each in wait([result], timeout=0.5).done)
