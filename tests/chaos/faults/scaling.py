"""The number of members changes."""

import time

from tests.e2e.server import kubectl


def _scale(server, replicas):
    kubectl("scale", "-n", server.namespace, f"{server.program}/{server.name}", f"--replicas={replicas}")
    server.spec["replicas"] = replicas


def scaled_to_seven_and_to_one(stage):
    """The primary is among those that leave."""
    server = stage.server
    for replicas in (7, 1, 3):
        _scale(server, replicas)
        server.healthy()
        stage.recover()
        stage.ledger.collect()
        assert stage.ledger.members_agree()
        if replicas == 7:
            stage.switch_over(server.members[-1])


def killed_while_scaling(stage):
    server = stage.server
    for replicas in (4, 3):
        _scale(server, replicas)
        time.sleep(stage.random.uniform(0.5, 6))
        stage.signal(server.primary, "KILL")
        stage.recover()
        server.healthy()
