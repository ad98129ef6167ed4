"""What is wrong with a source is named before anything is made, and mending it is enough."""

from contextlib import closing

import pytest
from pymysql.cursors import DictCursor

from operator_py.api.kinds import RESTORE
from operator_py.kube.objects import STATEFUL_SET
from operator_py.plan import certificates
from tests.e2e.migration.outsider import FIT, MOVER, PASSWORD, Outsider
from tests.e2e.series import NEWEST, each
from tests.e2e.server import SERIES, Server, dba, kubectl, put_secret

pytestmark = pytest.mark.cluster


@each(NEWEST[:1], among=NEWEST)
def test_each_objection_is_named_and_mended_and_the_server_then_migrates(client, namespace, series):
    old = Outsider(client, *series, namespace).start(*FIT[series[0]], "--server-id=11")
    old.root("CREATE TABLE t (id INT PRIMARY KEY) ENGINE = MyISAM", "INSERT INTO t VALUES (1)")
    earlier = SERIES[SERIES.index(series) - 1][1]

    def says(reason, *, external=None, **spec):
        """Another generation, so that it need not wait for the next try."""
        spec = old.successor(external=external, **spec).spec | {"updateToken": reason + str(len(said))}
        new.spec = spec
        said.append(new.apply().says("Reconciled", reason))
        assert new.get(STATEFUL_SET) is None
        return said[-1]

    new, said, mended = old.successor(), [], {"replication": {"serverIdStartIndex": 100}}
    assert "nowhere:3306" in says("SourceUnreachable", external={"host": "nowhere"})
    assert "stranger" in says("SourceDenied", external={"username": "stranger"})
    put_secret(client, namespace, "other-ca", **certificates.ensure({}, {}, ["old"])["server"])
    says("SourceTls", external={"tls": {"enabled": True, "serverCASecretRef": {"name": "other-ca"}}})
    assert "spec.version" in says("WrongVersion", version=earlier)
    clash = says("ServerIdClash")
    assert all(words in clash for words in ("server_id 11", "new-1", "replication.serverIdStartIndex"))
    old.root("SET GLOBAL binlog_format = MIXED")
    assert "ROW" in says("SourceBinlog", **mended)
    old.root("SET GLOBAL binlog_format = ROW", f"GRANT SELECT ON *.* TO '{MOVER}'")
    assert "GRANT SHOW VIEW, TRIGGER, EVENT" in says("SourcePrivileges", **mended)
    old.let_mover_in()
    assert "`app`.`t`" in says("SourceTables", **mended)
    assert PASSWORD not in "".join(said)

    old.root(
        "ALTER TABLE t ENGINE = InnoDB",
        "CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n",
        "CREATE VIEW doubled AS SELECT twice(id) AS n FROM t",
        "CREATE USER author@localhost",
        "CREATE DEFINER = author@localhost PROCEDURE theirs() DO 1",
    )
    new.apply(updateToken=None).healthy()
    assert new.get(RESTORE.kind, "bootstrap")["status"]["message"].endswith("exist: 'author'@'localhost'.")
    channel = (
        "SHOW SLAVE 'dba_source' STATUS" if new.is_mariadb else "SHOW REPLICA STATUS FOR CHANNEL 'dba_source'"
    )
    with closing(new.connect(user="root")) as root, root.cursor(DictCursor) as cursor:
        cursor.execute(channel)
        assert [value for key, value in cursor.fetchone().items() if key.endswith("SSL_Allowed")] == ["Yes"]
    assert new.sql("SELECT user FROM mysql.user WHERE user = 'author'", user="root") == []
    old.root("INSERT INTO t VALUES (2)", "SET GLOBAL read_only = ON")
    dba("promote", "new", "-n", namespace)
    assert new.sql("INSERT INTO t VALUES (3)", "SELECT * FROM doubled") == [(2,), (4,), (6,)]
    patch = '{"spec": {"replication": {"serverIdStartIndex": 200}}}'
    late = kubectl("patch", "-n", namespace, new.program, "new", "--type=merge", "-p", patch, check=False)
    assert "cannot be changed" in late.stderr


@each([], among=SERIES[::2])
def test_an_earlier_series_migrates_but_not_into_the_other_engine(client, namespace, series):
    old = Outsider(client, *series, namespace).start(*FIT[series[0]], "--server-id=1").let_mover_in()
    old.root("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)")
    other_kind = "MySQL" if old.is_mariadb else "MariaDB"
    other = Server(client, other_kind, namespace, "other", **old.successor().spec).apply(version=None)
    assert f"the kind {series[0]}" in other.says("Reconciled", "WrongEngine")
    other.delete()

    new = old.successor().apply(version=None)
    if not old.is_mariadb:
        assert 'spec.version to "8.0"' in new.says("Reconciled", "WrongVersion")
        new.apply(version="8.0")
    new.healthy()
    old.root("INSERT INTO t VALUES (2)", "SET GLOBAL read_only = ON")
    dba("promote", "new", "-n", namespace)
    assert new.sql("INSERT INTO t VALUES (3)", "SELECT * FROM t") == [(1,), (2,), (3,)]
