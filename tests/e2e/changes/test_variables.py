"""Holds what the operator assumes of SET GLOBAL to every variable of each series."""

import re
from contextlib import closing

import pymysql
import pytest

from operator_py.engines import ENGINES
from operator_py.engines.option_changes import Context, differences
from operator_py.engines.option_file import server_options
from operator_py.kube.objects import CONFIG_MAP
from tests.e2e.series import each
from tests.e2e.server import AS_ADMIN, SERIES

pytestmark = pytest.mark.cluster

OF_THE_LOOP = re.compile(r"(super_)?read_only|offline_mode|rpl_semi_sync_.*|gtid_.*|server_id|.*_net_timeout")


def settable(cursor):
    cursor.execute(AS_ADMIN)
    cursor.execute("SHOW GLOBAL VARIABLES")
    for name in [name for name, _ in cursor.fetchall() if not OF_THE_LOOP.fullmatch(name)]:
        if differences("", f"{name} = 1", Context())[name] and sets(cursor, name, f"@@global.{name}"):
            yield name


def sets(cursor, name, value):
    try:
        cursor.execute(f"SET @@global.{name} = {value}")
    except pymysql.OperationalError:
        return False
    return True


def value_of(cursor, name):
    cursor.execute(f"SELECT @@global.{name}")
    return cursor.fetchone()[0]


@each([], among=SERIES[2:])
def test_a_variable_is_taken_for_an_option_only_if_mysqld_lists_it(start):
    server = start()
    plugins = "semisync_source.so;semisync_replica.so;mysql_clone.so"
    usage = server.shell("db-0", f"mysqld --no-defaults --plugin-load='{plugins}' --verbose --help").stdout
    options = {name.replace("-", "_") for name in re.findall(r"^  (?:-., )?--([\w-]+)", usage, re.MULTILINE)}
    with closing(server.connect(user="root")) as connection:
        names = list(settable(connection.cursor()))
    assert len(names) > 200
    assert [name for name in names if ENGINES["MySQL"].is_option(None, name) != (name in options)] == []


@each([])
def test_an_option_is_removed_live_only_where_default_is_what_a_start_gives(start):
    server = start()
    files = [text for name, text in server.get(CONFIG_MAP, "config")["data"].items() if name.endswith(".cnf")]
    given = {"innodb_buffer_pool_size", *(option.name for text in files for option in server_options(text))}
    wrong = {}
    with closing(server.connect(user="root")) as connection, connection.cursor() as cursor:
        names = [name for name in settable(cursor) if name not in given]
        for name in names:
            started = value_of(cursor, name)
            if differences(f"{name} = 1", "", Context())[name] and sets(cursor, name, "DEFAULT"):
                wrong |= {name: (started, now)} if (now := value_of(cursor, name)) != started else {}
    assert len(names) > 200
    assert wrong == {}
