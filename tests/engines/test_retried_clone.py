"""The operator names another donor while a MySQL member is still cloning the first."""

import pytest

from tests.kube.cluster import eventually
from tests.local_server import HOST, LocalServer

pytestmark = [pytest.mark.server, pytest.mark.long]

SERIES = ("MySQL", "8.4")
COPY = """config=/etc/dba/config accounts=/etc/dba/accounts run=/run/mysqld copy=/var/lib/mysql/data.copy
source $config/engine.sh; source $config/stop.sh; pause() { sleep "$1"; }
DBA_RESERVED_PORT=$2; eval "$3"; copy_from "$1" """


def test_a_clone_whose_client_was_killed_does_not_keep_the_next_from_succeeding():
    with LocalServer(*SERIES).started() as donor, LocalServer(*SERIES, ordinal=1).started() as member:
        donor.sql("CREATE TABLE t (b LONGBLOB)", *["INSERT INTO t VALUES (REPEAT('x', 10000000))"] * 5)
        slow = "SET GLOBAL clone_max_network_bandwidth = {0}, GLOBAL clone_max_data_bandwidth = {0}"
        running = "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'CLONE %'"

        def copy(before):
            return member.run("bash", "-c", COPY, "bash", HOST, str(donor.reserved_port), before)

        with member.session() as session:
            session.run(slow.format(1))
            copy('copy_from "$1" & sleep 3; exit')
            eventually(lambda: session.rows(running))
            session.run(slow.format(0))
            again = copy(":")
            assert again.returncode == 0, again.stderr
            assert session.value("SELECT state FROM performance_schema.clone_status") == "Completed"
