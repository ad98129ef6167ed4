from contextlib import closing

import pytest

from operator_py.engines import tables
from operator_py.engines.session import LOCK_WAIT_TIMEOUT, SqlError
from operator_py.engines.storage_engines import Table
from operator_py.topology.contents.maintenance import Maintenance

pytestmark = pytest.mark.server

COLUMNS = r"(id INT NOT NULL, day DATE NOT NULL, note VARCHAR(20) NOT NULL DEFAULT 'a\\b')"


def test_a_table_of_each_engine_becomes_innodb_with_its_rows_defaults_and_triggers(server):
    engines = ["MyISAM ROW_FORMAT=FIXED KEY_BLOCK_SIZE=1024", "MEMORY", "CSV"]
    engines += ["Aria TRANSACTIONAL=1 ROW_FORMAT=PAGE"] if server.is_mariadb else ["ARCHIVE"]
    for number, engine in enumerate(engines):
        server.sql(
            "SET sql_mode = 'ALLOW_INVALID_DATES'",
            f"CREATE TABLE `t'{number}` {COLUMNS} ENGINE={engine}",
            f"INSERT INTO `t'{number}` (id, day) VALUES (0, '0000-00-00'), (1, '2026-02-30')",
            f"CREATE TRIGGER up{number} BEFORE INSERT ON `t'{number}` FOR EACH ROW SET NEW.id = 9",
        )
    with server.session() as session:
        found = tables.non_transactional(session)
        assert len(found) == len(engines)
        for table in found:
            assert tables.count_rows(session, table) == 2
            tables.convert(session, table)
        assert {table.engine for table in tables.list_all(session)} == {"INNODB"}
    for table in found:
        rows = server.sql(
            f"INSERT INTO {table.quoted} (id, day) VALUES (2, '2026-01-01')",
            f"SELECT id, CAST(day AS CHAR), note FROM {table.quoted} ORDER BY id",
        )
        assert rows == [(0, "0000-00-00", "a\\b"), (1, "2026-02-30", "a\\b"), (9, "2026-01-01", "a\\b")]


def test_no_row_is_copied_while_a_transaction_has_the_table_open(server):
    server.sql("CREATE TABLE t (id INT) ENGINE=MyISAM")
    table, alters = Table("app", "t", "MYISAM"), "SHOW SESSION STATUS LIKE 'Com_alter_table'"
    with server.session() as session, closing(server.connect(autocommit=False)) as reader:
        reader.cursor().execute("BEGIN")
        reader.cursor().execute("SELECT * FROM t")
        with pytest.raises(SqlError) as refusal:
            tables.convert(session, table)
        assert (refusal.value.code, session.row(alters)["Value"]) == (LOCK_WAIT_TIMEOUT, "0")
        reader.commit()
        tables.convert(session, table)
        assert tables.non_transactional(session) == []


def test_a_conversion_tells_a_locked_table_from_one_that_has_gone_or_is_refused(server):
    server.sql(
        "CREATE TABLE used (id INT) ENGINE=MyISAM",
        "CREATE TABLE plain (id INT) ENGINE=MyISAM",
        "CREATE TABLE odd (a INT, b INT AUTO_INCREMENT, PRIMARY KEY (a, b)) ENGINE=MyISAM",
    )
    used, gone, odd, plain = (Table("app", name, "MYISAM") for name in ("used", "gone", "odd", "plain"))
    with server.session() as session, server.session() as second, closing(server.connect()) as reader:
        reader.cursor().execute("BEGIN")
        reader.cursor().execute("SELECT * FROM used")
        maintenance = Maintenance(server.kind, session, lambda: second, print)
        result = maintenance.convert([used, gone, odd, plain], is_logged=True)
    assert (result.locked, list(result.failures), result.converted) == ([used], [odd], [plain])


def test_a_table_that_only_myisam_takes_stays_as_it_is_and_is_named(server):
    server.sql(
        "CREATE TABLE odd (a INT, b INT AUTO_INCREMENT, PRIMARY KEY (a, b)) ENGINE=MyISAM",
        "INSERT INTO odd (a) VALUES (1), (2)",
    )
    with server.session() as session:
        with pytest.raises(SqlError, match=r"InnoDB does not take app\.odd: Incorrect table definition"):
            tables.convert(session, Table("app", "odd", "MYISAM"))
        assert 0 < tables.size(session, Table("app", "odd", "MYISAM")) < 10_000
        assert not tables.is_ddl_running(session)
    assert server.sql("SELECT a, b FROM odd") == [(1, 1), (2, 1)]
