"""A MySQL or MariaDB on the real cluster, as its owner and its clients see it."""

import json
import os
import shutil
import subprocess
import sys
from base64 import b64decode, b64encode
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import pymysql

from operator_py.api.names import GROUP, VERSION
from operator_py.api.tasks import REPORT_PORT
from operator_py.engines.session import trusting
from operator_py.kube.client import ApiError
from operator_py.kube.conditions import find
from operator_py.kube.objects import (
    CLAIM,
    CONFIG_MAP,
    DEPLOYMENT,
    EVENT,
    POD,
    SECRET,
    SERVICE,
    STATEFUL_SET,
    Key,
    Kind,
    container_status,
    dig,
)
from operator_py.kube.portforward import open_socket
from operator_py.plan.survey import CRON_JOB
from tests.kube.cluster import KUBECONFIG, eventually, manifest

CHECKOUT = Path(__file__).parents[2]
TOOLS = Path(sys.executable).parent
KUBECTL = shutil.which("kubectl", path=f"{CHECKOUT}/.local/bin{os.pathsep}{os.environ['PATH']}")
SERIES = [("MariaDB", "10.11"), ("MariaDB", "11.8"), ("MySQL", "8.0"), ("MySQL", "8.4")]
AS_ADMIN = "SET ROLE dba_admin"  # lets root set global variables, and switch the binlog off
START_SECONDS = 420  # many servers may be starting at once on two cores


def kubectl(*arguments, stdin=None, check=True):
    command = [KUBECTL, f"--kubeconfig={KUBECONFIG}", *arguments]
    result = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=300)
    assert result.returncode == 0 or not check, result.stderr
    return result


def dba(*arguments, program=TOOLS / "dba", check=True, stdin="", kubeconfig=KUBECONFIG):
    command = [program, *arguments, f"--kubeconfig={kubeconfig}"]
    environment = os.environ | {"PATH": f"{Path(KUBECTL).parent}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=environment)
    assert result.returncode == 0 or not check, result.stderr
    return result


def operator_log():
    selector = "--selector=app.kubernetes.io/name=dba-operator"
    return kubectl("logs", "--namespace=dba-operator", selector, "--tail=-1").stdout


@contextmanager
def operator_away(client):
    scale = ("scale", "--namespace=dba-operator", "deployment/dba-operator")
    replicas = client.get(DEPLOYMENT, Key("dba-operator", "dba-operator"))["spec"]["replicas"]
    kubectl(*scale, "--replicas=0")
    try:
        eventually(lambda: not client.list(POD, "dba-operator"))
        yield
    finally:
        kubectl(*scale, f"--replicas={replicas}")


def events_of(client, resource):
    uid = resource["metadata"]["uid"]
    events = client.list(EVENT, resource["metadata"]["namespace"])
    return [(e["reason"], e["message"]) for e in events if e["involvedObject"].get("uid") == uid]


def put_secret(client, namespace, name, **entries):
    data = {key: b64encode(value.encode()).decode() for key, value in entries.items()}
    client.apply(manifest(SECRET, Key(namespace, name), data=data), manager="test")


class Server:
    def __init__(self, client, kind, namespace, name, **spec):
        self.client, self.namespace, self.name, self.spec = client, namespace, name, spec
        self.kind, self.key = Kind(GROUP, VERSION, kind), Key(namespace, name)
        self.is_mariadb = kind == "MariaDB"
        self.program = kind.lower()

    @classmethod
    def found(cls, *where):
        """One that somebody else has applied."""
        return cls(*where, **cls(*where).resource["spec"])

    def apply(self, **changes):
        """A change to None removes the field."""
        self.spec = {field: value for field, value in (self.spec | changes).items() if value is not None}
        self.client.apply(manifest(self.kind, self.key, spec=self.spec), manager="test")
        return self

    def delete(self):
        self.client.delete(self.kind, self.key)
        eventually(lambda: not any(map(self.pod, self.members)), timeout=150)

    def annotate(self, name, value):
        self.client.patch(self.kind, self.key, {"metadata": {"annotations": {name: value}}}, manager="test")

    @property
    def resource(self):
        return self.client.get(self.kind, self.key)

    @property
    def status(self):
        return self.resource.get("status", {})

    @property
    def members(self):
        return [f"{self.name}-{ordinal}" for ordinal in range(self.spec.get("replicas", 1))]

    @property
    def primary(self):
        return self.status["currentPrimary"]

    @property
    def replicas(self):
        return sorted(set(self.members) - {self.primary})

    def get(self, kind, suffix=None):
        return self.client.get(kind, Key(self.namespace, f"{self.name}-{suffix}" if suffix else self.name))

    @property
    def record(self):
        return json.loads(self.get(CONFIG_MAP, "state")["data"]["record.json"])

    def pod(self, member):
        return self.client.get(POD, Key(self.namespace, member))

    def containers(self):
        """They differ after any restart."""
        return [container_status(self.pod(member), "database").get("containerID") for member in self.members]

    def switch_over(self):
        dba("switchover", self.name, "-n", self.namespace)
        self.healthy()

    def secret(self, suffix):
        return {key: b64decode(value).decode() for key, value in self.get(SECRET, suffix)["data"].items()}

    def versions(self):
        """The resourceVersion of every object that was made for it."""
        label = f"app.kubernetes.io/instance={self.name}"
        kinds = (CLAIM, CONFIG_MAP, CRON_JOB, POD, SECRET, SERVICE, STATEFUL_SET)
        made = (obj for kind in kinds for obj in self.client.list(kind, self.namespace, labels=label))
        return {(obj["kind"], obj["metadata"]["name"]): obj["metadata"]["resourceVersion"] for obj in made}

    def archiver_report(self):
        labels = f"app.kubernetes.io/instance={self.name},app.kubernetes.io/component=archive"
        for pod in self.client.list(POD, self.namespace, labels=labels):
            with suppress(OSError, ApiError), closing(HTTPConnection("archiver")) as connection:
                connection.sock = open_socket(self.client, Key.of(pod), REPORT_PORT, timeout=10)
                connection.request("GET", "/")
                return json.load(connection.getresponse())
        return {}

    def await_archive(self):
        """Until it has all that was committed before now."""
        [(now,)] = self.sql("SELECT DATE_FORMAT(UTC_TIMESTAMP(6), '%Y-%m-%dT%H:%i:%s.%fZ')")
        eventually(lambda: (self.archiver_report().get("caughtUp") or "") > now)

    def events(self):
        return events_of(self.client, self.resource)

    def condition(self, name, status="True", *, timeout=START_SECONDS):
        """Waits until the condition has that status for the present generation."""

        def current():
            resource = self.resource
            found = find(resource, name) or {}
            wanted = (status, resource["metadata"]["generation"])
            return (found.get("status"), found.get("observedGeneration")) == wanted and found

        try:
            return eventually(current, timeout=timeout)
        except AssertionError:
            raise AssertionError(f"{self.key}: {name} is not {status}: {self.status}") from None

    def healthy(self):
        self.condition("Healthy")
        return self

    def current(self):
        """Until every member runs with the present spec."""
        self.condition("UpToDate")
        return self.healthy()

    def says(self, name, reason):
        """The message, once the condition has that reason for the present generation."""
        try:
            return eventually(
                lambda: (found := self.condition(name, "False"))["reason"] == reason and found["message"],
                timeout=START_SECONDS / 2,
            )
        except AssertionError:
            raise AssertionError(f"{self.key}: {name} does not say {reason}: {self.status}") from None

    def reasons(self):
        return [reason for reason, _ in self.events()]

    def restarted(self, member, fault):
        """Causes the fault, and waits until the member runs again and the server is healthy."""

        def start():
            statuses = dig(self.pod(member), "status.containerStatuses", [{}])
            return statuses[0].get("ready") and statuses[0]["containerID"]

        before = start()
        fault()
        eventually(lambda: start() not in (before, None, False), timeout=START_SECONDS)
        self.healthy()

    def shell(self, member, script, *arguments, **options):
        command = ["--", "bash", "-c", script, "bash", *arguments]
        return kubectl("exec", "-i", f"--namespace={self.namespace}", member, *command, **options)

    def crash(self, member):
        self.shell(member, 'kill -9 "$(</run/mysqld/mysqld.pid)"', check=False)

    def credentials(self, user):
        app = self.secret("app")
        if user == "root":
            return "root", self.secret("root")["password"], app["database"]
        return app["username"] if user == "app" else user, app["password"], app["database"]

    def connect(self, member=None, *, user="app", password=None, host="localhost"):
        """Over TLS, with the certificate checked against `host`."""
        name, stored, database = self.credentials(user)
        connection = pymysql.Connection(
            host=host,
            user=name,
            password=(password or stored).encode(),
            database=database,
            ssl=trusting(self.secret("app")["ca.crt"]),
            autocommit=True,
            read_timeout=60,
            defer_connect=True,
        )
        connection.connect(
            open_socket(self.client, Key(self.namespace, member or self.primary), 3306, timeout=30)
        )
        return connection

    def sql(self, *statements, on=None, **login):
        """The rows of the last statement."""
        with closing(self.connect(on, **login)) as connection, connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
            return list(cursor.fetchall())

    def through(self, service, statement, *, user="app", check=True):
        """With the image's own client and no TLS options, by the Service's name."""
        name, password, database = self.credentials(user)
        # A connection that is begun just as a Service's endpoints change can hang for two minutes.
        options = "-sN --default-character-set=utf8mb4 --connect-timeout=10"
        script = f'MYSQL_PWD=$1 exec "$2" -h "$3" -u "$4" -D "$5" {options}'
        arguments = (password, self.program, f"{self.name}-{service}", name, database)
        return self.shell(self.members[0], script, *arguments, stdin=statement, check=check).stdout.strip()

    def await_rows(self, statement, expected):
        """On every member."""

        def rows(member):
            try:
                return self.sql(statement, on=member)
            except pymysql.ProgrammingError:  # the table has not arrived yet
                return None

        for member in self.members:
            eventually(lambda: rows(member) == expected)  # noqa: B023
