from datetime import UTC, datetime, timedelta
from importlib.resources import files
from random import Random
from zoneinfo import ZoneInfo

import pytest

from operator_py.engines import time_zones
from tests.local_server import SERIES, LocalServer, replicated

pytestmark = pytest.mark.server

HELSINKI = "SELECT CAST(CONVERT_TZ('2026-01-01 12:00', 'UTC', 'Europe/Helsinki') AS CHAR(19))"


@pytest.mark.parametrize("series", SERIES, ids="-".join)
def test_a_member_has_the_zones_and_may_name_one_from_its_first_start(series):
    with LocalServer(*series, my_cnf="default_time_zone = Asia/Kathmandu").started() as server:
        assert server.sql(HELSINKI) == [("2026-01-01 14:00:00",)]
        assert server.sql("SELECT TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), NOW())") == [(345,)]


def test_the_operators_zones_agree_with_pythons_at_any_second(server):
    with server.session() as session:
        session.run("TRUNCATE mysql.time_zone_name")
        assert not time_zones.are_loaded(session)
        time_zones.load(session)
        assert time_zones.are_loaded(session)

    random, package, cases = Random(1), files("tzdata"), []
    for name in package.joinpath("zones").read_text().split():
        with package.joinpath("zoneinfo", name).open("rb") as file:
            zone = ZoneInfo.from_file(file)
        moments = [datetime.fromtimestamp(random.randrange(86400, 2**31 - 86400), UTC) for _ in range(5)]
        if name == "Europe/Helsinki":  # a change of the clocks that only the file's rule has
            change = datetime(2031, 3, 30, 1, tzinfo=UTC)
            moments += [change - timedelta(seconds=1), change]
        cases += [(name, moment, moment.astimezone(zone).replace(tzinfo=None)) for moment in moments]
    with server.connect() as connection, connection.cursor() as cursor:
        for name, moment, local in cases:
            cursor.execute("SELECT CONVERT_TZ(%s, '+00:00', %s)", (moment.replace(tzinfo=None), name))
            assert cursor.fetchone() == (local,), (name, moment)


COPY_AND_ASK = """mkdir /tmp/copy && cd /tmp/copy
mariadb-backup --defaults-file=/run/mysqld/local.cnf --ssl --disable-ssl-verify-server-cert --backup \\
  --target-dir=/tmp/copy && mariadb-backup --no-defaults --prepare --target-dir=/tmp/copy || exit
mariadbd --no-defaults --datadir=/tmp/copy --socket=/tmp/socket --skip-networking --skip-grant-tables &
timeout 60 bash -c 'until [[ -S /tmp/socket ]]; do sleep 0.1; done'
mariadb --no-defaults --socket=/tmp/socket --skip-ssl -Ne "$1" """


def test_a_physical_copy_of_a_mariadb_replica_has_the_zones_that_it_has_just_received():
    with replicated("MariaDB", "11.8") as (primary, replica):
        with primary.session() as session:
            time_zones.load(session)
        primary.sql("CREATE TABLE last (id INT)")
        replica.catch_up(primary)
        answer = replica.run("bash", "-c", COPY_AND_ASK, "bash", HELSINKI)
    assert answer.stdout == b"2026-01-01 14:00:00\n", answer.stderr[-500:]
