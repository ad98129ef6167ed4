"""The server that an object names: whether it may, who else does, and the way to its primary."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from operator_py.api.kinds import SERVER_KINDS
from operator_py.api.names import Names
from operator_py.engines import ENGINES, member
from operator_py.engines.access import Access
from operator_py.engines.engine import Engine
from operator_py.engines.quoting import Account
from operator_py.engines.recovery import loading
from operator_py.engines.session import Session, SqlError
from operator_py.kube.client import ApiError, Client
from operator_py.kube.conditions import find
from operator_py.kube.objects import POD, SECRET, Key, Kind, Object, dig, is_deleting
from operator_py.plan import platform
from operator_py.plan.refusal import RefusalError
from operator_py.plan.runs.reading import LiveNamespace, NotYetError, check_is_managed, server_named
from operator_py.plan.work import Subject
from operator_py.provision.run import Run

WAITING = "WaitingForServer"


def server_of(resource: Object) -> Key:
    reference = resource["spec"]["serverRef"]
    return Key(reference.get("namespace") or resource["metadata"]["namespace"], reference["name"])


@dataclass(frozen=True)
class Target:
    run: Run
    server: Object
    subject: Subject

    @classmethod
    def of(cls, run: Run) -> "Target":
        """Another namespace learns nothing of a server that does not allow it, not even that it exists."""
        key = server_of(run.resource)
        try:
            target = cls(run, *server_named(LiveNamespace(run.client, key.namespace), key.name))
        except NotYetError as waiting:
            if key.namespace == run.key.namespace:
                raise RefusalError(WAITING, str(waiting)) from None
            target = None
        if target is None or not target.allows(run.key.namespace):
            raise RefusalError(
                "NotAllowed",
                f"No MySQL or MariaDB {key} is running with {run.key.namespace} in its "
                "spec.allowedNamespaces; ask its owner to add that.",
            )
        return target

    @classmethod
    def for_removal(cls, run: Run) -> "Target | None":
        """None once the server is deleted. What a namespace was given, it may give up, allowed or not."""
        key = server_of(run.resource)
        servers = (run.client.get(kind.kind, key) for kind in SERVER_KINDS)
        if all(server is None or is_deleting(server) for server in servers):
            return None
        try:
            return cls(run, *server_named(LiveNamespace(run.client, key.namespace), key.name))
        except NotYetError as waiting:
            raise RefusalError(WAITING, str(waiting)) from None

    @property
    def names(self) -> Names:
        return self.subject.names

    @property
    def engine(self) -> Engine:
        return ENGINES[self.names.kind]

    @property
    def application(self) -> Account:
        return Account(self.subject.settings.username)

    def allows(self, namespace: str) -> bool:
        return namespace in (self.names.namespace, *self.subject.settings.allowed_namespaces)

    def objects(self, kind: Kind) -> list[Object]:
        """All of that kind that name this server, and may."""
        found: list[Object] = []
        for namespace in sorted({self.names.namespace, *self.subject.settings.allowed_namespaces}):
            try:
                found += self.run.client.list(kind, namespace)
            except ApiError as error:
                if error.status != 403 or namespace == self.run.key.namespace:  # else it is not watched
                    raise
        return [each for each in found if server_of(each) == Key.of(self.server)]

    @cached_property
    def access(self) -> Access:
        secrets = (self._get(SECRET, self.names.of(suffix)) for suffix in ("accounts", "tls"))
        access = Access.read(self._forwarder(), self.names, *secrets)
        if access is None:
            raise RefusalError(WAITING, f"Waiting for the Secrets of {self.names.server}.")
        return access

    @contextmanager
    def primary(self) -> Iterator[Session]:
        """Status is asked first, so that a server which does not answer holds no worker up."""
        server, name = self.names.server, self.server["status"]["currentPrimary"]
        try:
            check_is_managed(self.server)
        except NotYetError as waiting:
            raise RefusalError(WAITING, str(waiting)) from None
        if dig(ready := find(self.server, "Ready"), "status") != "True":
            raise RefusalError(WAITING, f"Waiting for {server} to be Ready. {dig(ready, 'message', '')}")
        try:
            with closing(self.log_in(name)) as session:
                if member.name_of(session) != name or not member.is_writable(session):
                    raise RefusalError(WAITING, f"Waiting for {server} to have a primary that takes writes.")
                # A statement on an account that waits for a replica keeps that replica from logging in.
                if (seen := self.engine.observe(session)).awaits_acknowledgement and not seen.acknowledgers:
                    raise RefusalError(WAITING, f"Waiting for a replica of {server} to acknowledge commits.")
                if loading.is_under_way(session):
                    raise RefusalError(WAITING, f"Waiting for a restore into {server} to end.")
                self.run.check_is_not_deleted()
                yield session
        except SqlError as error:
            raise RefusalError("ServerError", f"On {name}: {str(error).rstrip('.')}.") from None

    def log_in(self, name: str) -> Session:
        try:
            if address := dig(self._get(POD, name), "status.podIP"):
                return self.access.log_in(name, address)
        except OSError as error:
            raise SqlError(0, f"it cannot be reached: {error.strerror or error}") from None
        raise SqlError(0, "its pod is not running")

    def _get(self, kind: Kind, name: str) -> Object | None:
        return self.run.client.get(kind, Key(self.names.namespace, name))

    def _forwarder(self) -> Client | None:
        """A run's own kubeconfig leads to the runtime's proxy, which forwards no ports."""
        environment = self.run.platform.environment
        if self.run.platform.operator_namespace:
            return None
        if files := environment.get(platform.KUBECONFIG_VARIABLE):
            return Client.connect(Path(files), environment.get(platform.CONTEXT_VARIABLE) or None)
        return self.run.client
