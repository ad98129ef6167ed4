import pytest
from hypothesis import given
from hypothesis import strategies as st

from operator_py.engines.history import History

A = "3e11fa47-71ca-11e1-9e33-c80aa9429562"
B = "12345678-1234-1234-1234-123456789012"

MYSQL = st.sets(st.tuples(st.sampled_from([A, B, f"{A}:blue", f"{A}:_1"]), st.integers(1, 8)), max_size=20)
MARIADB = st.dictionaries(st.sampled_from(["0-1", "0-10", "1-10"]), st.integers(1, 8))


def one_by_one(transactions):
    return History.parse(",".join(f"{origin}:{number}" for origin, number in transactions))


def position(last_numbers):
    return History.parse(",".join(f"{origin}-{number}" for origin, number in last_numbers.items()))


def spelt_out(history):
    return {(origin, number) for origin, first, last in history.spans for number in range(first, last + 1)}


@pytest.mark.parametrize(
    ("reported", "shown"),
    [
        ("", ""),
        (f"{A}:1-5:7,\n{B}:3", f"{B}:3,{A}:1-5:7"),
        (f"{A.upper()}:6:1-5:2-3", f"{A}:1-6"),
        (f"{A}:1-2:Blue:1:3:red:9", f"{A}:1-2,{A}:blue:1:3,{A}:red:9"),
        (f"{A}:blue:1,{A}:2", f"{A}:2,{A}:blue:1"),
        (f"{A}:7#41:8#42:blue:1#43", f"{A}:7-8,{A}:blue:1"),
        (f"{A}:1-9223372036854775806", f"{A}:1-9223372036854775806"),
        ("1-10-7,0-11-100009,0-10-9", "0-10-9,0-11-100009,1-10-7"),
        ("4294967295-4294967295-18446744073709551615", "4294967295-4294967295-18446744073709551615"),
        ("0-10-0", ""),
    ],
)
def test_what_a_server_reports_is_shown_in_one_form(reported, shown):
    history = History.parse(reported)
    assert (str(history), bool(history)) == (shown, bool(shown))


@pytest.mark.parametrize(
    "text",
    [
        "0-10",
        "0-10-1-2",
        "0-10-٢",
        A,
        f"{A}:",
        f"{A}:1-",
        f"{A}:5-3",
        f"{A}:0",
        f"{A}:blue",
        f"{A[1:]}:1",
        "NULL",
    ],
)
def test_a_malformed_set_is_an_error_and_never_a_smaller_set(text):
    with pytest.raises(ValueError, match="is not a GTID set"):
        History.parse(text)


@given(MYSQL, MYSQL)
def test_mysql_histories_behave_as_sets_of_transactions(ours, theirs):
    left, right = one_by_one(ours), one_by_one(theirs)
    assert spelt_out(left) == ours
    assert left | right == one_by_one(ours | theirs) == History.parse(str(left), str(right))
    assert left - right == one_by_one(ours - theirs)
    assert left.contains(right) == (ours >= theirs)
    assert left.contains(one_by_one(ours & theirs))
    assert (left == right) == (ours == theirs)


@given(MARIADB, MARIADB)
def test_mariadb_histories_compare_by_the_last_number_of_each_origin(ours, theirs):
    left, right = position(ours), position(theirs)
    ahead = {origin: last for origin, last in theirs.items() if last > ours.get(origin, 0)}
    assert left | right == position(ours | ahead)
    assert left.contains(right) == (not ahead)
    assert str(right - left) == str(position(ahead))
    assert History.parse(str(left)) == left


def test_a_former_mariadb_primary_with_a_commit_of_its_own_is_not_contained():
    former, current = History.parse("0-10-101"), History.parse("0-10-100,0-11-500")
    assert not current.contains(former)
    assert str(former - current) == "0-10-101"


@given(st.lists(st.tuples(st.just(A), st.integers(1, 12), st.integers(1, 12))))
def test_spans_in_any_order_and_overlap_come_to_one_form(spans):
    assert History.of(spans) == one_by_one(spelt_out(History(tuple(spans))))


def test_a_position_reaches_what_earlier_primaries_wrote():
    state = History.parse("0-1-5,0-2-9,1-1-3")
    assert str(state.position()) == "0-2-9,1-1-3"
    assert state.position().reaches(state)
    assert not state.position().reaches(History.parse("0-1-10"))


@given(MYSQL, MYSQL)
def test_for_mysql_a_position_is_the_whole_history(ours, theirs):
    history = one_by_one(ours)
    assert history.position() == history
    assert history.reaches(one_by_one(theirs)) == (ours >= theirs)
