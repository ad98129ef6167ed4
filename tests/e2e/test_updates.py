import json

import pytest

from operator_py.kube.objects import CONFIG_MAP, POD, STATEFUL_SET, Key
from tests.e2e.server import Server
from tests.kube.cluster import eventually

pytestmark = [pytest.mark.cluster, pytest.mark.local]

OLDER_IMAGE = "docker.io/library/mariadb:11.8"  # the stand-in's other name


def make_as_an_older_operator_did(server):
    state = server.get(CONFIG_MAP, "state")
    pods = json.loads(state["data"]["pods.json"])
    pods["origin"]["defaultImage"] = pods["template"]["spec"]["containers"][0]["image"] = OLDER_IMAGE
    pods["files"]["start.sh"] += "# older\n"
    server.client.patch(CONFIG_MAP, Key.of(state), {"data": {"pods.json": json.dumps(pods)}}, manager="test")


def test_a_server_keeps_an_older_operators_image_and_files_until_its_owner_takes_the_update(
    client, namespace
):
    server = Server(client, "MariaDB", namespace, "db").apply().healthy()
    newer_image = server.pod("db-0")["spec"]["containers"][0]["image"]

    def after_a_restart():
        server.condition("Reconciled")
        server.restarted("db-0", lambda: client.delete(POD, Key(namespace, "db-0")))
        last_line = server.shell("db-0", "tail -n1 /etc/dba/config/start.sh").stdout.strip()
        return server.pod("db-0")["spec"]["containers"][0]["image"], last_line

    for lag in range(1, 6):  # a run that is under way overwrites the edit
        make_as_an_older_operator_did(server)
        server.apply(replication={"maxLagSeconds": lag}).condition("Reconciled")
        if "# older" in server.get(CONFIG_MAP, "config")["data"]["start.sh"]:
            break
    client.delete(CONFIG_MAP, Key(namespace, "db-config"))
    assert after_a_restart() == (OLDER_IMAGE, "# older")
    eventually(lambda: server.condition("UpToDate", "False")["reason"] == "UpdatePending")
    assert f"the image {newer_image} and a newer template" in server.status["pendingUpdate"]

    uid = server.pod("db-0")["metadata"]["uid"]
    server.apply(updateToken="today")
    eventually(lambda: server.condition("UpToDate", "False")["reason"] == "RestartNeeded")
    assert server.get(STATEFUL_SET)["spec"]["template"]["spec"]["containers"][0]["image"] == newer_image
    assert server.pod("db-0")["metadata"]["uid"] == uid
    assert after_a_restart() == (newer_image, "main")
    server.condition("UpToDate")
    assert "pendingUpdate" not in server.status
