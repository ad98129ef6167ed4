"""The operator or the API server fails, mostly in the middle of a failover."""

import time

from operator_py.kube.objects import POD
from tests.chaos import gates
from tests.chaos.stage import OPERATOR
from tests.e2e.server import operator_log
from tests.kube.cluster import eventually


def operator_down(stage):
    pods = stage.client.list(POD, OPERATOR)
    for pod in pods:
        stage.signal_operator(pod, "STOP")
    time.sleep(10)
    stage.ledger.await_write()
    for pod in pods:
        stage.signal_operator(pod, "CONT")


def operator_killed(stage, step):
    primary, leader = stage.server.primary, stage.leader
    with gates.held_before(step, stage.server) as gate:
        stage.begin()
        stage.signal(primary, "STOP")
        eventually(lambda: gate in operator_log())
        stage.signal_operator(leader, "KILL")
    stage.await_new_primary(primary)
    stage.signal(primary, "CONT")


def paused_leader_wakes(stage):
    """It is paused between the fence and the appointment, and wakes when another has finished."""
    primary, leader = stage.server.primary, stage.leader
    with gates.held_before("appointing", stage.server) as gate:
        stage.begin()
        stage.signal(primary, "STOP")
        eventually(lambda: gate in operator_log())
        stage.signal_operator(leader, "STOP")
    stage.await_new_primary(primary)
    stage.signal(primary, "CONT")
    stage.signal_operator(leader, "CONT")


def killed_while_api_is_down(stage):
    stage.signal(stage.server.primary, "KILL", after=3)
    stage.cluster.restart_api(down_for=8)
    time.sleep(30)  # until Kubernetes' own watches are back, or the next fault's pause would include that
