"""The cluster has no way out and one way in. Routes are read; no packet is sent to an outside address."""

import ipaddress
import json
from pathlib import Path

import pytest

from localcluster.host.cgroups import Cgroup
from localcluster.layout import NODE_NAMES, USUAL, Instance

pytestmark = [
    pytest.mark.cluster,
    pytest.mark.local,
    pytest.mark.long,
    pytest.mark.usefixtures("local_cluster"),
]

NODE_RANGE = ipaddress.ip_network(f"{USUAL.control_address}/24", strict=False)
CLUSTER_RANGES = [
    NODE_RANGE,
    ipaddress.ip_network(USUAL.pod_range),
    ipaddress.ip_network(USUAL.service_range),
]
IDLE_TUNNELS = {"erspan0", "gre0", "gretap0", "ip6_vti0", "ip6gre0", "ip6tnl0", "ip_vti0", "sit0", "tunl0"}

LOOK_UP = """
import socket, sys
try:
    socket.getaddrinfo(sys.argv[1], None)
except socket.gaierror as error:
    print({socket.EAI_NONAME: "no such name", socket.EAI_AGAIN: "no answer"}[error.errno])
"""


def address(hexadecimal):
    return ipaddress.ip_address(bytes.fromhex(hexadecimal)[::-1])


def table(pid, name):
    return [line.split() for line in Path(f"/proc/{pid}/net/{name}").read_text().splitlines()[1:]]


def routes(pid):
    """The (destination, gateway) pairs of a process's network namespace."""
    return [
        (ipaddress.ip_network(f"{address(row[1])}/{address(row[7])}"), str(address(row[2])))
        for row in table(pid, "route")
    ]


def inside_the_cluster(network):
    return any(network.subnet_of(cluster_range) for cluster_range in CLUSTER_RANGES)


def test_the_control_namespace_routes_to_the_cluster_alone():
    (etcd,) = Cgroup(f"{Instance.from_environment().cgroup}/etcd").pids()
    destinations = [destination for destination, _ in routes(etcd)]
    assert NODE_RANGE in destinations
    assert all(map(inside_the_cluster, destinations))


def test_the_control_namespace_is_linked_to_the_nodes_alone():
    (etcd,) = Cgroup(f"{Instance.from_environment().cgroup}/etcd").pids()
    links = {row[0].partition(":")[0] for row in table(etcd, "dev")[1:]}
    # A kernel with tunnel modules puts an idle device of each in every namespace.
    assert links - IDLE_TUNNELS == {"lo", "bridge0", *NODE_NAMES}


def test_a_name_outside_the_cluster_gets_no_answer(namespace):
    namespace.pod("client")
    namespace.wait_for_pods()
    assert (
        namespace.shell("client", "grep nameserver /etc/resolv.conf") == f"nameserver {USUAL.control_address}"
    )

    def look_up(name):
        return namespace.kubectl("exec", "client", "--", "python3", "-c", LOOK_UP, name).strip()

    assert look_up("absent.default.svc.cluster.local.") == "no such name"
    # Any upstream would say "no such name" of this reserved name too.
    assert look_up("absent.invalid.") == "no answer"


def test_a_node_sends_all_else_to_the_control_namespace():
    for node in Instance.from_environment().nodes:
        daemon = Cgroup(f"{node.cgroup}/daemons").pids()[0]
        others = [gateway for destination, gateway in routes(daemon) if not inside_the_cluster(destination)]
        assert others == [USUAL.control_address]


def test_the_host_has_no_route_in():
    assert [destination for destination, _ in routes("self") if inside_the_cluster(destination)] == []


def test_the_api_server_is_offered_on_loopback_alone(local_cluster):
    server = json.loads(local_cluster.kubeconfig.read_text())["clusters"][0]["cluster"]["server"]
    port = int(server.rpartition(":")[2])
    listening = [row[1].split(":") for row in table("self", "tcp") if row[3] == "0A"]
    assert [str(address(host)) for host, number in listening if int(number, 16) == port] == ["127.0.0.1"]


def test_credentials_are_readable_by_their_owner_only(local_cluster):
    for path in (local_cluster.kubeconfig, Instance.from_environment().state):
        assert path.stat().st_mode & 0o077 == 0
