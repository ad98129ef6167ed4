"""Files that end inside a statement, a transaction or a table lock."""

import re

import pytest

from operator_py.engines.dumps import DumpError
from tests.engines.dumps.reading import accepted_cuts, read
from tests.engines.dumps.styles import STYLES

ROW = "INSERT INTO t VALUES (1);"
OFF = "SET autocommit = 0;"


def lines(*statements):
    return "\n".join(statements).encode()


@pytest.mark.parametrize("style", STYLES)
def test_a_cut_passes_only_between_statements_and_outside_transactions(style):
    text = "".join(STYLES[style]).encode()
    ends = {len("".join(STYLES[style][: count + 1]).encode()) for count in range(len(STYLES[style]))}
    between = re.compile(rb"(?:\s|(?:--|#)[^\n]*|/\*[^!].*?\*/|DELIMITER \S+)*")
    expected = {
        size for end in ends for size in range(end, len(text) + 1) if between.fullmatch(text, end, size)
    }
    assert set(accepted_cuts(text)) == expected


@pytest.mark.parametrize(
    "last",
    [
        "INSERT INTO `t` VALUES (1,'a')",
        "INSERT INTO `t` VALUES (1);\nINSERT INTO `t` VALUES (2)",
        "UPDATE t SET n = 12",
        "DELETE FROM t",
        "CREATE TABLE u (n INT",
        "/*!40000 ALTER TABLE t ENABLE KEYS",
        "/*!401",
        "GRANT ALL ON *.* TO a",
        "DO 1 -- ;",
        "COMMIT",
    ],
)
def test_a_last_statement_needs_its_semicolon(last):
    line = 2 + last.count("\n")
    with pytest.raises(DumpError, match=f'inside a statement at line {line}, .* add the ";"'):
        read(lines(ROW, last))
    assert read(lines(ROW, last, ";"))[1].lines == line + 1


def test_the_message_names_the_delimiter_in_force():
    with pytest.raises(DumpError, match=r'line 2, .* add the "//"'):
        read(lines("DELIMITER //", "CREATE PROCEDURE p() BEGIN DO 1; END;"))


@pytest.mark.parametrize(
    ("statements", "line", "fix"),
    [
        (["begin;", ROW], 1, "COMMIT"),
        (["BEGIN /* ; */ WORK;"], 1, "COMMIT"),
        (["/*!40000 START TRANSACTION READ WRITE */;", ROW], 1, "COMMIT"),
        (["START TRANSACTION;", "CREATE TABLE t (n INT);", ROW], 1, "COMMIT"),
        (["BEGIN;", ROW, "COMMIT AND CHAIN;", ROW], 3, "COMMIT"),
        (["BEGIN;", "SAVEPOINT a;", ROW, "ROLLBACK WORK TO a;"], 1, "COMMIT"),
        (["BEGIN;", ROW, "SET autocommit = 1;"], 1, "COMMIT"),
        ([OFF, ROW, ROW], 2, "COMMIT"),
        (["/*!40101 SET @a=1, @@SESSION.`AutoCommit` := 'off' */;", ROW], 2, "COMMIT"),
        (["SET autocommit = 1 - 1;", ROW], 2, "COMMIT"),
        ([OFF, ROW, "COMMIT;", "DELETE FROM t;"], 4, "COMMIT"),
        ([OFF, ROW, "CREATE OR REPLACE TEMPORARY TABLE u (n INT);", "UNLOCK TABLES;"], 2, "COMMIT"),
        ([OFF, ROW, "SET GLOBAL autocommit = 1;"], 2, "COMMIT"),
        ([OFF, "SET STATEMENT a = 1 FOR UPDATE t SET n = 2;"], 2, "COMMIT"),
        ([OFF, "WITH c AS (SELECT 1) DELETE FROM t;"], 2, "COMMIT"),
        ([OFF, "CALL fill();"], 2, "COMMIT"),
        ([OFF, "DELIMITER //", f"BEGIN NOT ATOMIC {ROW} END//"], 3, "COMMIT"),
        ([OFF, "INSERT INTO mysql.t VALUES (1);"], 2, "COMMIT"),
        (["XA START 'a';", ROW, "XA END 'a';", "XA PREPARE 'a';"], 1, "XA COMMIT"),
        (["DO 1;", "LOCK TABLES t WRITE;", ROW, "COMMIT;"], 2, "UNLOCK TABLES"),
    ],
)
@pytest.mark.parametrize("autocommit", [False, True])
def test_what_is_left_open_is_named_with_its_line_and_its_fix(statements, line, fix, autocommit):
    with pytest.raises(DumpError, match=f" line {line}, so it is cut short .* end it with {fix}\\.$"):
        read(lines(*statements), autocommit=autocommit)


@pytest.mark.parametrize(
    "statements",
    [
        [OFF],
        [OFF, ROW, "COMMIT;", "SELECT COUNT(*) FROM t;", "DO SETVAL(s, 1, 0);"],
        [OFF, ROW, "ALTER TABLE t ADD m INT;"],
        [OFF, "START TRANSACTION;", ROW, "SET autocommit = ON;", ROW],
        ["SET @old = @@autocommit, autocommit = 0;", ROW, "SET autocommit = IFNULL(@OLD, 1);"],
        [OFF, "LOCK TABLES t WRITE;", ROW, "UNLOCK TABLES;"],
        [OFF, "EXECUTE s;", "-- Dump completed"],
        ["BEGIN;", ROW, "COMMIT AND NO CHAIN;", ROW],
        ["BEGIN;", ROW, "ROLLBACK;"],
        ["XA BEGIN 'a';", ROW, "XA END 'a';", "XA COMMIT 'a' ONE PHASE;", ROW],
        ["DELIMITER //", f"CREATE PROCEDURE p() BEGIN {OFF} START TRANSACTION; {ROW} END//"],
        ["DELIMITER //", f"BEGIN NOT ATOMIC {ROW} END//", "DELIMITER ;"],
        ["DO 'BEGIN;'; -- BEGIN;", "/* BEGIN; */"],
    ],
)
def test_a_whole_file_passes_unchanged(statements):
    assert read(lines(*statements))[0] == lines(*statements)


def test_a_statement_that_is_left_out_still_commits():
    text = lines(OFF, "USE a;", ROW, "USE b;", "CREATE TABLE\nt (n INT);", "DROP TABLE t;", "ROLLBACK;")
    assert read(text, only=["a"])[0] == lines(OFF, "USE a;", ROW, "", "", "COMMIT ;", "", "ROLLBACK;")


def test_transaction_statements_stay_in_a_schema_that_is_left_out():
    kept = ["XA START 'a';", "SAVEPOINT s;", "RELEASE SAVEPOINT s;", "XA END 'a';", "XA ROLLBACK 'a';"]
    text = lines("USE b;", *kept, "BEGIN NOT ATOMIC END;")
    assert read(text, only=["a"])[0] == lines("", *kept, "")
