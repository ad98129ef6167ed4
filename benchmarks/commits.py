"""What replication costs in commits per second, and what a synced relay log would."""

from statistics import median

from benchmarks.figures import Rows, own_namespace
from operator_py.kube.client import Client
from tests.e2e.server import AS_ADMIN, Server

_WRITERS, _COMMITS, _RUNS = 16, 100, 3
_LOAD = f"""export MYSQL_PWD=$1; started=$(date +%s%N)
for _ in {{1..{_WRITERS}}}; do
  printf 'INSERT INTO t VALUES ();%.0s\\n' {{1..{_COMMITS}}} | "$2" -u app app & writers+=($!)
done
for writer in "${{writers[@]}}"; do wait "$writer" || exit; done
echo $(($(date +%s%N) - started))"""


def measure(client: Client) -> Rows:
    for kind, version in (("MariaDB", "11.8"), ("MySQL", "8.4")):
        with own_namespace(client) as namespace:
            server = Server(client, kind, namespace, "db", version=version).apply().healthy()
            server.sql("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)")
            alone = _rate(server)
            replicated = _rate(server.apply(replicas=3).healthy())
            for replica in server.replicas:
                server.sql(AS_ADMIN, "SET GLOBAL sync_relay_log = 1", on=replica, user="root")
            synced = _rate(server)
        ratios = (f"{rate:.0f} ({rate / alone:.2f})" for rate in (replicated, synced))
        yield f"Commits a second, {kind} {version}", " | ".join([f"{alone:.0f}", *ratios])


def _rate(server: Server) -> float:
    password = server.secret("app")["password"]
    times = [int(server.shell(server.primary, _LOAD, password, server.program).stdout) for _ in range(_RUNS)]
    return _WRITERS * _COMMITS / (median(times) / 1e9)
