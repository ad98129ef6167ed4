"""A plain server in a pod that no operator manages, and the Service through which its application writes."""

import os
from contextlib import suppress
from pathlib import Path

import pymysql

from operator_py.api.names import POD_NAME_LABEL
from operator_py.engines import ENGINES
from operator_py.engines.migration import CHANNELS
from operator_py.engines.quoting import literal
from operator_py.kube.client import ApiError
from operator_py.kube.objects import POD, SERVICE, Key
from operator_py.plan import certificates
from operator_py.plan.platform import image_variable
from tests.e2e.server import START_SECONDS, Server, put_secret
from tests.kube.cluster import eventually, manifest

MOVER, PASSWORD = "mo ver", "p'\\\"$(x) {{ 1 }}%s;#Zq7"
APP_PASSWORD = "of-the-application"
FIT = {
    "MariaDB": ["--binlog-format=ROW"],
    "MySQL": ["--gtid-mode=ON", "--enforce-gtid-consistency=ON"],
}


class Outsider(Server):
    """It has the Secrets of one of ours, so that a `Ledger` can write to it."""

    def __init__(self, client, kind, version, namespace, name="old"):
        super().__init__(client, kind, namespace, name, version=version)

    @property
    def primary(self):
        return self.name

    @property
    def members(self):
        return (self.name,)

    def start(self, *options):
        issued = certificates.ensure({}, {}, [self.name, "localhost"])["server"]
        login = {"host": "shop", "username": "app", "password": APP_PASSWORD, "database": "app"}
        put_secret(self.client, self.namespace, f"{self.name}-root", password="of-the-old-root", **issued)
        put_secret(self.client, self.namespace, f"{self.name}-app", **login, **{"ca.crt": issued["ca.crt"]})
        put_secret(self.client, self.namespace, "mover", password=PASSWORD)
        pod = manifest(POD, self.key, spec=self._pod(options))
        pod["metadata"]["labels"] = {POD_NAME_LABEL: self.name}
        self.client.create(pod)
        self.route(self.name, self.name)
        self.send_application_to(self.name)
        eventually(self._answers, timeout=START_SECONDS)
        self.root(
            f"CREATE USER app IDENTIFIED BY '{APP_PASSWORD}'",
            "GRANT ALL ON app.* TO app",
            f"CREATE USER '{MOVER}' IDENTIFIED BY {literal(PASSWORD)}",
        )
        return self

    def let_mover_in(self):
        self.root(f"GRANT {', '.join(CHANNELS[self.kind.kind].privileges)} ON *.* TO '{MOVER}'")
        return self

    def root(self, *statements):
        return self.sql("SET sql_mode = 'NO_BACKSLASH_ESCAPES'", *statements, user="root")

    def break_feeds(self):
        for (thread,) in self.root(
            "SELECT id FROM information_schema.processlist WHERE command LIKE 'Binlog%'"
        ):
            self.root(f"KILL {thread}")

    def send_application_to(self, pod):
        self.route("shop", pod)

    def remove(self):
        self.client.delete(POD, self.key)
        eventually(lambda: not self.pod(self.name))

    def successor(self, *, external=None, **spec):
        """A server of ours that is to take its place."""
        reference = {"name": "mover", "key": "password"}
        source = {"host": "old", "username": MOVER, "passwordSecretKeyRef": reference} | (external or {})
        defaults = {
            "version": self.spec["version"],
            "bootstrapFrom": {"external": source},
            "passwordSecretKeyRef": {"name": "old-app", "key": "password"},
            "storage": {"size": "1Gi"},
        }
        return Server(self.client, self.kind.kind, self.namespace, "new", **defaults | spec)

    def _answers(self):
        with suppress(pymysql.MySQLError, OSError, ApiError):
            return self.root("SELECT 1")

    def route(self, service, pod):
        spec = {"selector": {POD_NAME_LABEL: pod}, "ports": [{"port": 3306}]}
        self.client.apply(manifest(SERVICE, Key(self.namespace, service), spec=spec), manager="test")

    def _pod(self, options):
        kind, version = self.kind.kind, self.spec["version"]
        script = Path(__file__).with_suffix(".sh").read_text().replace("$", "$$")
        container = {
            "name": "server",
            "image": os.environ.get(image_variable(kind, version)) or ENGINES[kind].images[version],
            "command": ["bash", "-c", script, "bash", self.program, *options],
            "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
            "volumeMounts": [{"name": name, "mountPath": f"/{name}"} for name in ("data", "secret")],
        }
        return {
            "containers": [container],
            "volumes": [
                {"name": "data", "emptyDir": {}},
                {"name": "secret", "secret": {"secretName": f"{self.name}-root"}},
            ],
            "securityContext": {
                "runAsNonRoot": True,
                "runAsUser": 999,
                "fsGroup": 999,
                "seccompProfile": {"type": "RuntimeDefault"},
            },
            "terminationGracePeriodSeconds": 1,
        }
