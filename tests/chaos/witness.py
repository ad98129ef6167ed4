"""The ledger for molecule: `start` or `check`, then a namespace, a kind and a name.

Both print what must not have changed in between.
"""

import json
import sys

from operator_py.kube.client import Client
from operator_py.kube.objects import CONFIG_MAP, STATEFUL_SET
from tests.chaos.ledger import Ledger
from tests.e2e.server import Server
from tests.kube.cluster import KUBECONFIG


def what_runs(server):
    pods = [server.pod(member) for member in server.members]
    return {
        "pods": [
            (pod["metadata"]["uid"], pod["status"]["containerStatuses"][0]["containerID"]) for pod in pods
        ],
        "template": server.get(STATEFUL_SET)["status"]["updateRevision"],
        "files": server.get(CONFIG_MAP, "config")["metadata"]["resourceVersion"],
    }


def main(action, namespace, kind, name):
    server = Server(Client.connect(KUBECONFIG), kind, namespace, name)
    server.spec = server.resource["spec"]
    ledger = Ledger(server)
    if action == "start":
        ledger.start()
    else:
        ledger.await_write()
        ledger.collect()
        print(f"{len(ledger.writes)} writes were acknowledged", file=sys.stderr)
        assert (ledger.lost(), ledger.failures(), ledger.members_agree()) == ([], "", True)
    print(json.dumps(what_runs(server)))


if __name__ == "__main__":
    main(*sys.argv[1:])
