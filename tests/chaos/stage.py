"""What a fault can do to a server, the operator and the network, and the checks that follow each one."""

import time
from contextlib import closing, contextmanager
from dataclasses import dataclass

from localcluster import LocalCluster
from operator_py.cli.server import ServerHandle
from operator_py.kube.objects import LEASE, POD, Key, dig
from tests.chaos import history, host
from tests.e2e.galera.members import gtids
from tests.e2e.server import START_SECONDS, kubectl
from tests.kube.cluster import eventually, manifest, unique

OPERATOR = "dba-operator"


@dataclass(frozen=True)
class Outcome:
    pause: float
    writes: int
    lost: int
    out_of_turn: int
    members_agree: bool

    @property
    def is_safe(self):
        return self.members_agree and not (self.lost or self.out_of_turn)

    def __str__(self):
        return (
            f"pause {self.pause:.2f} s; {self.lost} of {self.writes} acknowledged writes lost, "
            f"{self.out_of_turn} out of turn; checksums {'agree' if self.members_agree else 'differ'}"
        )


class Stage:
    def __init__(self, server, ledger, random):
        self.server, self.ledger, self.random = server, ledger, random
        self.client, self.cluster = server.client, LocalCluster()
        self._started = 0

    def run(self, fault):
        self.begin()
        fault(self)
        self.recover()
        self.ledger.await_write()
        ended = time.time()
        self.ledger.collect()
        writes = self.ledger.writes
        return Outcome(
            pause=history.longest_pause(writes, self._started, ended),
            writes=len(writes),
            lost=len(self.ledger.lost()),
            out_of_turn=len(history.out_of_turn(writes)),
            members_agree=self.ledger.members_agree() and self._gtids_agree(),
        )

    def _gtids_agree(self):
        """Under Galera each member numbers the commits itself."""
        if "galera" not in self.server.spec:
            return True
        with closing(self.server.connect()) as lock:
            lock.cursor().execute("LOCK TABLES ledger READ")
            return len(gtids(self.server)) == 1

    def begin(self):
        """A fault that has to prepare calls this again, so that its preparations count as no pause."""
        self._started = time.time()

    def recover(self):
        """Until the server has been healthy for a second, as status may not have heard of the fault yet."""
        deadline, since = time.monotonic() + START_SECONDS, time.monotonic()
        while True:
            now = time.monotonic()
            assert now < deadline, f"The server does not recover: {self.server.status}"
            pods = self.client.list(POD, self.server.namespace) + self.client.list(POD, OPERATOR)
            unready = [pod for pod in pods if not _container(pod).get("ready") and _is_ours(pod)]
            for pod in unready:
                # The kubelet's back-off reaches five minutes with this many kills. A new pod has none.
                is_waiting = "back-off" in dig(_container(pod), "state.waiting.message", "")
                if is_waiting and "deletionTimestamp" not in pod["metadata"]:
                    print(f"  deleting {Key.of(pod).name}, which waits out a back-off", flush=True)
                    self.client.delete(POD, Key.of(pod))
            if unready or self.server.status["phase"] != "Running":
                since = time.monotonic()
            elif now >= since + 1:
                return
            time.sleep(0.3)

    def await_new_primary(self, old, **where):
        eventually(lambda: self.server.record["primary"]["member"] != old, timeout=120)
        self.ledger.await_write(**where)

    def switch_over(self, to=""):
        ServerHandle(self.client, self.server.kind, self.server.key).switch_over(to, timeout=90, say=len)

    def node_of(self, member):
        return self.server.pod(member)["spec"]["nodeName"]

    def addresses(self, *members, operator=False):
        pods = [*map(self.server.pod, members), *(self.client.list(POD, OPERATOR) if operator else ())]
        return [address for pod in pods if (address := dig(pod, "status.podIP"))]

    def signal(self, member, name, *, after=0):
        """A kill ends the container and so the command, which therefore speaks first."""
        send = f"(sleep {after}; kill -{name} $pid) >/dev/null 2>&1 </dev/null{' &' if after else ''}"
        script = f"pid=$(</run/mysqld/mysqld.pid) && kill -0 $pid && echo found && {{ {send}\n}}"
        result = self.server.shell(member, script, check=False)
        assert "found" in result.stdout, f"{member} got no signal: {result.stderr}"

    @property
    def leader(self):
        """The operator's pod that runs the topology loop."""

        def holder():
            name = self.client.get(LEASE, Key(OPERATOR, f"{OPERATOR}-topology"))["spec"]["holderIdentity"]
            return name and self.client.get(POD, Key(OPERATOR, name.partition("_")[0]))

        return eventually(holder)

    def signal_operator(self, pod, name):
        result = kubectl(
            "exec",
            "-n",
            OPERATOR,
            pod["metadata"]["name"],
            "--",
            "sh",
            "-c",
            f"echo found; kill -{name} -1",
            check=False,
        )
        assert "found" in result.stdout, f"The operator got no signal: {result.stderr}"

    def on_volume(self, member, *command):
        """Runs a command on a member's volume, from a pod of its own."""
        key, spec = Key(self.server.namespace, unique("visitor")), self.server.pod(member)["spec"]
        container = {field: spec["containers"][0][field] for field in ("name", "image", "securityContext")}
        container |= {"command": command, "volumeMounts": [{"name": "data", "mountPath": "/volume"}]}
        visitor = {field: spec[field] for field in ("nodeName", "securityContext", "volumes")}
        self.client.create(
            manifest(POD, key, spec=visitor | {"containers": [container], "restartPolicy": "Never"})
        )
        eventually(lambda: dig(self.client.get(POD, key), "status.phase") == "Succeeded")
        self.client.delete(POD, key)

    @contextmanager
    def cut(self, member, addresses):
        """Drops all packets between a member and those addresses, in the pod's own network namespace."""
        sandbox = host.processes_of(self.server.pod(member))[0]
        host.drop_packets(sandbox, addresses)
        try:
            yield
        finally:
            if sandbox in host.processes_of(self.server.pod(member)):
                host.drop_packets(sandbox, [])

    def hung_volume(self, member):
        return host.frozen(host.processes_of(self.server.pod(member))[1], "/var/lib/mysql")

    def write_on_replica(self, member):
        """With the operator's account, which read-only does not bind."""
        unbind = "" if self.server.is_mariadb else "SET GLOBAL super_read_only = 0;"
        script = """source /etc/dba/config/engine.sh
            MYSQL_PWD=$(</etc/dba/accounts/operator-password) "$client" "${client_tls[@]}" \\
              -h "$POD_IP" -u dba_operator -e "$1\""""
        self.server.shell(member, script, f"{unbind} CREATE DATABASE IF NOT EXISTS stray")


def _container(pod):
    return dig(pod, "status.containerStatuses", [{}])[0]


def _is_ours(pod):
    labels = dig(pod, "metadata.labels", {})
    return labels.get("app.kubernetes.io/component") == "database" or Key.of(pod).namespace == OPERATOR
