import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from operator_py.engines import scripts
from operator_py.engines.dumps import DumpError
from operator_py.engines.scripts import check_committed

SCRIPT = "-- first\nSELECT 'č';\n\nSELECT\n  2;\n"


def cut(script):
    script = script if isinstance(script, bytes) else script.encode()
    return [(line, text.decode()) for line, text in scripts.statements(script, lambda: True)]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("SELECT 1", [(1, "SELECT 1")]),
        ("A; B;;\n ;C", [(1, "A"), (1, "B"), (2, "C")]),
        ("# a;\n/* b;\n' */ A; -- c;\nB; -- d", [(3, "A"), (4, "B")]),
        ("A /* ; */ -- ;\n 1--1;B", [(1, "A /* ; */ -- ;\n 1--1"), (2, "B")]),
        ("/*!40101 SET a=1 */;\n/*M! SET b=1 */;", [(1, "/*!40101 SET a=1 */"), (2, "/*M! SET b=1 */")]),
        ("A ';\n', \";\", `;`, '\\';';\nB", [(1, "A ';\n', \";\", `;`, '\\';'"), (3, "B")]),
        ("DELIMITER $$\nBEGIN A; END$$\ndelimiter ;\nB;", [(2, "BEGIN A; END"), (4, "B")]),
        ("DELIMITER //\nA '//' / 2 //\nB//", [(2, "A '//' / 2 "), (3, "B")]),
        (
            "INSERT INTO `t` VALUES (1);\nINSERT INTO `t` VALUES (2);\n",
            [(1, "INSERT INTO `t` VALUES (1)"), (2, "INSERT INTO `t` VALUES (2)")],
        ),
    ],
)
def test_a_script_is_cut_where_the_client_would_cut_it(script, expected):
    assert cut(script) == expected


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "\n", " \n\n", "-- it's;\n", "/* a\n; */", "#\n"]),
            st.text(";\n'\"`\\#-/* é", max_size=8) | st.just(";\n" * 400),
        ),
        max_size=6,
    )
)
def test_each_statement_has_the_line_that_it_starts_on(parts):
    script, expected = "", []
    for before, value in parts:
        statement = "SELECT '{}'".format(value.replace("\\", "\\\\").replace("'", "''"))
        expected.append(((script + before).count("\n") + 1, statement))
        script += f"{before}{statement};"
    assert cut(script) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_the_way_that_an_editor_saved_it_changes_nothing(newline, mark, encoding):
    saved = (mark + SCRIPT.replace("\n", newline)).encode(encoding)
    assert cut(saved) == [(2, "SELECT 'č'"), (4, "SELECT\n  2")]


def test_a_single_line_of_utf16_keeps_its_letters():
    assert cut("SELECT 'č'".encode("utf-16")) == [(1, "SELECT 'č'")]


def test_a_change_of_sql_mode_holds_from_the_next_statement():
    script = rb"SELECT 'it\'s;'; SET sql_mode = 'NO_BACKSLASH_ESCAPES'; SELECT 'C:\'; SELECT 2"
    done = []
    for statement in scripts.statements(script, lambda: not any(b"sql_mode" in each for each in done)):
        done.append(statement.text)
    assert done == [
        rb"SELECT 'it\'s;'",
        b"SET sql_mode = 'NO_BACKSLASH_ESCAPES'",
        rb"SELECT 'C:\'",
        b"SELECT 2",
    ]


@pytest.mark.parametrize("script", [rb"SELECT 'it\'s'", rb"SELECT 'C:\'"])
def test_what_is_whole_under_one_sql_mode_passes_the_check(script):
    assert scripts.check(script) is None


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (b"A;\nB 'open;\nC;", "inside a string that opens on or after line 2"),
        (b"A `open", "inside a quoted name that opens on or after line 1"),
        (b"A;\n\n/* open", "inside a comment that opens on or after line 3"),
        (b"A;\nDELIMITER \\\\\n", "DELIMITER on line 2"),
        (b"", "no statement"),
        (b"\xef\xbb\xbf -- nothing\n;\nDELIMITER $$\n", "no statement"),
        ("SELECT 1".encode("utf-16-le"), "NUL"),
        ("SELECT 1".encode("utf-16")[:-1], "UTF-16"),
        (gzip.compress(b"SELECT 1", mtime=0), "gzip"),
    ],
)
def test_a_script_that_cannot_run_to_its_end_is_refused_with_the_place(script, words):
    with pytest.raises(DumpError, match=words):
        scripts.check(script)


def test_use_needs_no_delimiter():
    script = b"use shop\n\nUSE `a b` \nSELECT 1;\nUSE one;\nSELECT 2 FROM t\nUSE INDEX (i)"
    assert cut(script) == [
        (1, "use shop"),
        (3, "USE `a b`"),
        (4, "SELECT 1"),
        (5, "USE one"),
        (6, "SELECT 2 FROM t\nUSE INDEX (i)"),
    ]


def test_lines_that_end_in_cr_alone_may_hold_comments():
    assert cut(b"SELECT 1;\r-- next\rSELECT 2") == [(1, "SELECT 1"), (3, "SELECT 2")]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (b"BEGIN;\nINSERT INTO t VALUES (1);\n", "never commits the write on line 2"),
        (b"SET autocommit = 0; DELETE FROM t;\nexit\n", "never commits the write on line 1"),
        (b"BEGIN; SELECT 1\\G\nUPDATE t SET n = 1", "never commits"),
        (b"use app\nSTART TRANSACTION;\nINSERT INTO t VALUES (1);\n", "never commits the write on line 3"),
        (b"\\W\n-- next\ncharset utf8mb4\nSET autocommit = 0;\nuse a\nDELETE FROM t;", "write on line 6"),
        (b"INSERT INTO t VALUES (1) /* cut", "ends inside"),
        (b"SELECT 'cut", "ends inside"),
    ],
)
def test_a_piped_script_that_would_lose_its_writes_is_refused(script, cause):
    with pytest.raises(DumpError, match=cause):
        check_committed(lambda: [script])


@pytest.mark.parametrize(
    "script",
    [
        b"",
        b"SELECT 1",
        b"SET autocommit = 0; INSERT INTO t VALUES (1); COMMIT; SELECT COUNT(*) FROM t;",
        b"BEGIN; UPDATE t SET n = 1; SELECT 1\\G\nCOMMIT",
        b"BEGIN; DELETE FROM t;\nuse other\nCOMMIT;",
        b"BEGIN; DELETE FROM t; ROLLBACK; -- a trial",
        b"LOCK TABLES t WRITE; INSERT INTO t VALUES (1);",
        b"SET sql_mode = NO_BACKSLASH_ESCAPES; SELECT '\\';",
        b"DELIMITER $$\r\nCREATE PROCEDURE p() BEGIN START TRANSACTION; DELETE FROM t; END$$\r\n",
        b"SET ROLE dba_admin; SET NAMES utf8mb4; SET TRANSACTION READ ONLY; \\s",
    ],
)
def test_any_other_piped_script_is_let_through(script):
    assert check_committed(lambda: [script]) is None
