import tracemalloc
from itertools import chain, repeat
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from operator_py.engines.dumps import DumpError, DumpReader, scanner
from tests.engines.dumps.reading import findings, read

INSERT = b"INSERT INTO `t` VALUES "
TRAPS = [
    b"a",
    b";",
    b";\n",
    b"-- ",
    b"#",
    b"/*",
    b"*/",
    b"`",
    b"\0",
    b"\\\\",
    b"\\'",
    b'\\"',
    b";\n" + INSERT,
]


def strings(quote, other):
    inside = st.lists(st.sampled_from([*TRAPS, quote * 2, other, b";\nFLUSH LOGS;\n"]), max_size=8)
    return inside.map(lambda parts: quote + b"".join(parts) + quote)


PLAIN_VALUES = st.one_of(strings(b"'", b'"'), st.sampled_from([b"-1", b"NULL"]))
ODD_VALUES = st.one_of(
    strings(b'"', b"'"), st.sampled_from([b"1 /* '; */", b"1 -- ';\n", b"1 #'\n", b"`';`"])
)
ROWS = st.one_of(st.lists(PLAIN_VALUES, max_size=12), st.lists(PLAIN_VALUES | ODD_VALUES, max_size=12)).map(
    lambda values: b"(" + b",".join(values) + b")"
)
STATEMENTS = st.tuples(
    st.sampled_from([INSERT, INSERT, b"insert t values ", b"INSERT INTO mysql.t VALUES ", b"GRANT "]),
    ROWS,
    st.sampled_from([b"\n", b"\n", b"", b" ", b"\r\n", b" -- '\n"]),
)
SIZES = st.tuples(st.integers(64, 200), st.integers(1, 40))


def in_small_blocks(head, bulk):
    """So that short texts cross the borders, and take the fast paths, that long ones do."""
    return patch.multiple(scanner, HEAD_BYTES=head, BLOCK_BYTES=1, _MARGIN=64, _BULK_BYTES=bulk)


def outcome(text, cut=None):
    try:
        cleaned, reader = read(text, cut=cut, default_schema="s")
    except DumpError as error:
        return str(error)
    return cleaned, findings(reader)


@settings(max_examples=150)
@given(st.lists(STATEMENTS, min_size=1, max_size=8), SIZES, st.integers(1, 300))
def test_exactly_the_forbidden_statements_go_wherever_the_text_is_cut(statements, sizes, cut):
    text = expected = b""
    for start, rows, gap in statements:
        text += start + rows + b";" + gap
        is_forbidden = b"mysql" in start or b"GRANT" in start
        expected += (b"\n" * rows.count(b"\n") if is_forbidden else start + rows + b";") + gap
    whole = outcome(text)
    assert whole[0] == expected
    with in_small_blocks(*sizes):
        assert outcome(text, cut) == whole


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from([*TRAPS, b"'", b"'", b'"', b"\\", b"-", b"/", b";FLUSH "]), min_size=30), SIZES
)
def test_the_fast_paths_read_any_text_as_the_slow_one_does(parts, sizes):
    text = INSERT + b"".join(parts).replace(b"\0", b"0")
    with patch.object(scanner, "_BULK_BYTES", len(text) + 1):
        slow = outcome(text)
    with in_small_blocks(*sizes):
        assert outcome(text, 7) == slow


@given(st.lists(st.tuples(PLAIN_VALUES, st.sampled_from([b",", b",\n", b";\n" + INSERT]))), SIZES)
def test_trust_changes_nothing_where_newlines_are_escaped(rows, sizes):
    values = b"".join(b"(%b)%b" % (value.replace(b"\n", b"\\n"), gap) for value, gap in rows)
    text = INSERT + values + b"();\r\nFLUSH LOGS;\n"
    with in_small_blocks(*sizes):
        cleaned, reader = read(text, default_schema="s", from_tool=True)
    assert (cleaned, findings(reader)) == outcome(text)


@pytest.mark.parametrize(
    ("start", "end"),
    [(INSERT + b"('", b"');"), (INSERT + b"(0x", b");"), (b"DO 1; /*", b"*/"), (b"GRANT '", b"';")],
)
def test_memory_does_not_grow_with_a_line(start, end):
    tracemalloc.start()
    try:
        for _ in DumpReader().clean(chain([start], repeat(b"a" * 65536, 400), [end])):
            pass
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()


def test_lines_are_counted_while_it_runs():
    reader = DumpReader()
    next(reader.clean(repeat(INSERT + b"(1);\n")))
    assert reader.lines > 0
