"""Trouble that is no reason for a failover: a saturated CPU, used-up connections, and no API server."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pymysql

from localcluster import LocalCluster
from tests.kube.cluster import eventually

_SPIN = "import sys, time\nend = time.time() + float(sys.argv[1])\nwhile time.time() < end: pass"
_HOARD = """
import os, sys, time, pymysql
login = {name: os.environ[f"DB_{name}"] for name in ("host", "username", "password")}
held, end = [], time.time() + float(sys.argv[1])
while time.time() < end:
    try:
        held.append(pymysql.connect(host=login["host"], user=login["username"], password=login["password"]))
    except pymysql.MySQLError:
        time.sleep(0.5)
"""
_OUTAGE_SECONDS = 60


def endure(ledgers, seconds):
    """Returns the promotions that began meanwhile, as events."""
    with ExitStack() as stack:
        for _ in range(4 * os.cpu_count()):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", _SPIN, str(seconds)]))
            stack.callback(spinner.kill)
        for ledger in ledgers:
            ledger.start_beside(_HOARD, str(seconds))
        time.sleep((seconds - _OUTAGE_SECONDS) / 2)
        eventually(lambda: all(_is_full(ledger.server) for ledger in ledgers))
        LocalCluster().restart_api(down_for=_OUTAGE_SECONDS)
        spinner.wait()
    for ledger in ledgers:
        eventually(lambda: not _is_full(ledger.server))  # noqa: B023
        ledger.await_write()
        ledger.collect()
        assert ledger.lost() == []
    promoting = ("Failover", "Switchover", "PrimaryReopened", "MemberRestarted")
    return [event for ledger in ledgers for event in ledger.server.events() if event[0].startswith(promoting)]


def _is_full(server):
    for _ in range(5):
        try:
            server.sql("DO 1")
        except pymysql.OperationalError as error:
            return error.args[0] == 1040
    return False
