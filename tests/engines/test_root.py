import pymysql
import pytest

from operator_py.engines import root

pytestmark = pytest.mark.server

UNLOGGED = "SET @@SESSION.SQL_LOG_BIN= 0"


def test_root_cannot_switch_the_binlog_off_unless_it_asks_for_its_role(server):
    with pytest.raises(pymysql.OperationalError, match="Access denied"):
        server.sql(UNLOGGED, user="root")
    by_role = ("SET ROLE dba_admin", UNLOGGED, "SET GLOBAL long_query_time = 10", "SELECT @@sql_log_bin")
    assert server.sql(*by_role, user="root") == [(0,)]


def test_root_still_administers_accounts_schemas_and_sessions(server):
    with server.connect() as other:
        server.sql(
            *("CREATE USER helper", "GRANT ALL ON app.* TO helper", "GRANT PROCESS, RELOAD ON *.* TO helper"),
            "CREATE DEFINER = helper VIEW v AS SELECT 1",
            "CREATE TABLE t (id INT PRIMARY KEY)",
            "CREATE DEFINER = helper TRIGGER up BEFORE INSERT ON t FOR EACH ROW SET NEW.id = 7",
            *("INSERT INTO t VALUES (1)", "DROP VIEW v", f"KILL {other.thread_id()}", "FLUSH TABLES"),
            user="root",
        )
    assert server.sql("SELECT id FROM t") == [(7,)]
    server.sql("DROP TABLE t", "DROP USER helper", user="root")


def test_a_root_with_every_privilege_loses_those_that_bypass_the_binlog(server):
    with server.session() as session:
        session.run(f"GRANT {', '.join(server.engine.binlog_bypass(session))} ON *.* TO root")
        assert root.can_bypass_binlog(server.engine, session)
        root.grant(server.engine, session)
        assert not root.can_bypass_binlog(server.engine, session)
    with pytest.raises(pymysql.OperationalError, match="Access denied"):
        server.sql(UNLOGGED, user="root")
