"""The Kubernetes API as a handful of verbs on plain JSON objects.

Every call has a deadline, raises `ApiError` on failure, and may come from any thread. Only reads are
repeated here, once, after a dropped connection: the callers are loops that know when to try again.
"""

import builtins
import copy
import json
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode

from operator_py.kube.connection import ApiError, Connection
from operator_py.kube.objects import POD, Key, Kind, Object, dig, is_deleting
from operator_py.kube.watch import WatchStream

__all__ = ["ApiError", "Client", "Resource", "encode"]

_JSON = "application/json"
_PAGE_SIZE = 500
_QUICK_FAILURE = 1.0
_NEEDS_ESCAPE = re.compile(r"[\x7f-\uffff]")

Query = Mapping[str, str | int | None]


@dataclass(frozen=True)
class Resource:
    """What discovery says of a kind."""

    plural: str
    namespaced: bool
    verbs: frozenset[str]


class Client:
    def __init__(self, connection: Connection, *, timeout: float = 15.0) -> None:
        self.connection = connection
        self.in_cluster = connection.in_cluster
        self.namespace = connection.namespace
        self._timeout = timeout
        self._resources: dict[Kind, Resource] = {}
        self._kinds: dict[tuple[str, str, str], Kind] = {}

    @classmethod
    def connect(cls, kubeconfig: Path | None = None, context: str | None = None) -> "Client":
        """Load credentials: the given file, $KUBECONFIG, the pod's service account, ~/.kube/config."""
        return cls(Connection.open(kubeconfig, context))

    def with_timeout(self, seconds: float) -> "Client":
        """The same connections and discovery, with another deadline per call."""
        other = copy.copy(self)
        other._timeout = seconds
        return other

    def resource(self, kind: Kind) -> Resource:
        """Look a kind up. Only finds are remembered, so a CRD that is installed later is found."""
        if kind not in self._resources:
            self._discover(kind.group, kind.version)
        if kind not in self._resources:
            raise ApiError(404, f"The cluster does not serve {kind}; {self._advice(kind)}")
        return self._resources[kind]

    def _advice(self, unknown: Kind) -> str:
        for (group, version, plural), kind in self._kinds.copy().items():
            same_api = (group, version) == (unknown.group, unknown.version)
            if same_api and unknown.kind.lower() in (plural, kind.kind.lower()):
                return f"did you mean {kind.kind}?"
        return "is its CRD installed?"

    def kind_of(self, group: str, version: str, plural: str) -> Kind | None:
        """The kind that a URL's plural stands for."""
        if (group, version, plural) not in self._kinds:
            self._discover(group, version)
        return self._kinds.get((group, version, plural))

    def _discover(self, group: str, version: str) -> None:
        for entry in (self._get_or_none(_prefix(group, version)) or {}).get("resources", []):
            if "/" not in entry["name"]:
                kind = Kind(group, version, entry["kind"])
                self._resources[kind] = Resource(
                    entry["name"], entry["namespaced"], frozenset(entry["verbs"] or ())
                )
                self._kinds[group, version, entry["name"]] = kind

    def path(self, kind: Kind, namespace: str | None = None, *rest: str | None) -> str:
        """The URL path of a collection or, given a name and perhaps a subresource, of an object."""
        resource = self.resource(kind)
        scope = ["namespaces", namespace] if resource.namespaced and namespace else []
        steps = [*scope, resource.plural, *(step for step in rest if step is not None)]
        if any(step in ("", ".", "..") for step in steps):
            raise ApiError(400, f"{rest[0]!r} is not the name of a {kind.kind}")
        return "/".join([_prefix(kind.group, kind.version), *(quote(step, safe="") for step in steps)])

    def get(self, kind: Kind, key: Key) -> Object | None:
        return self._get_or_none(self.path(kind, *key))

    def current(self, obj: Object) -> Object | None:
        """The object as it is now. None if it is gone, also where another has taken its name."""
        found = self.get(Kind.of(obj), Key.of(obj))
        return found if dig(found, "metadata.uid") == obj["metadata"]["uid"] else None

    def is_deleted(self, obj: Object) -> bool:
        """Whether the object is gone by now, or only waits for its finalizers."""
        current = self.current(obj)
        return current is None or is_deleting(current)

    def list(self, kind: Kind, namespace: str | None = None, *, labels: str = "") -> builtins.list[Object]:
        return self.snapshot(kind, namespace, labels=labels)[0]

    def snapshot(
        self,
        kind: Kind,
        namespace: str | None = None,
        *,
        labels: str = "",
        metadata_only: bool = False,
        reduce: Callable[[Object], Object | None] = lambda obj: obj,
    ) -> tuple[builtins.list[Object], str]:
        """All matching objects, and the resourceVersion from which a watch carries on.

        `reduce` shrinks or drops each as its page arrives, so that a long list is never in memory whole.
        """
        path = self.path(kind, namespace)
        accept = _metadata_as("PartialObjectMetadataList") if metadata_only else _JSON
        identity = {"apiVersion": kind.api_version, "kind": kind.kind}  # items of built-in kinds lack it
        items: builtins.list[Object] = []
        token = None
        while True:
            query: Query = {"labelSelector": labels, "limit": _PAGE_SIZE, "continue": token}
            page = self._read(path, query, accept=accept)
            items += filter(None, (reduce(item | identity) for item in page["items"] or ()))
            if not (token := dig(page, "metadata.continue")):
                return items, dig(page, "metadata.resourceVersion", "")

    def log(self, pod: Key, container: str, *, lines: int, previous: bool = False) -> str:
        query: Query = {
            "container": container,
            "tailLines": lines,
            "limitBytes": 2000 * lines,
            "previous": "true" * previous,
        }
        response = self.connection.send(
            "GET", _target(self.path(POD, *pod, "log"), query), headers={}, timeout=self._timeout
        )
        if response.status >= 300:
            raise ApiError.from_response(response.status, response.data)
        return response.data.decode(errors="replace")

    def create(self, obj: Object) -> Object:
        return self._call("POST", self.path(Kind.of(obj), dig(obj, "metadata.namespace")), body=obj)

    def replace(self, obj: Object, *, subresource: str | None = None) -> Object:
        """Write the whole object. Status 409 means that it changed since its resourceVersion."""
        return self._call("PUT", self.path(Kind.of(obj), *Key.of(obj), subresource), body=obj)

    def apply(
        self,
        obj: Object,
        *,
        manager: str,
        subresource: str | None = None,
        force: bool = True,
        dry_run: bool = False,
    ) -> Object:
        """Server-side apply. A `metadata.uid` or `metadata.resourceVersion` in it is a precondition."""
        path = self.path(Kind.of(obj), *Key.of(obj), subresource)
        query = {"fieldManager": manager, "force": str(force).lower(), "dryRun": "All" * dry_run}
        return self._call("PATCH", path, query, body=obj, content_type="application/apply-patch+yaml")

    def patch(
        self, kind: Kind, key: Key, merge_patch: Object, *, manager: str, subresource: str | None = None
    ) -> Object:
        path = self.path(kind, *key, subresource)
        query = {"fieldManager": manager}
        return self._call("PATCH", path, query, body=merge_patch, content_type="application/merge-patch+json")

    def delete(
        self, kind: Kind, key: Key, *, uid: str | None = None, grace_seconds: int | None = None
    ) -> None:
        """Delete an object and, in the background, what it owns. One that is gone already is no error."""
        options: Object = {"propagationPolicy": "Background", "gracePeriodSeconds": grace_seconds}
        if uid:
            options["preconditions"] = {"uid": uid}
        path = self.path(kind, *key)
        try:
            self._call("DELETE", path, body=options)
        except ApiError as error:
            replaced = error.status == 409 and uid and dig(self.get(kind, key), "metadata.uid") != uid
            if error.status != 404 and not replaced:
                raise

    def watch(
        self,
        kind: Kind,
        namespace: str | None = None,
        *,
        resource_version: str,
        labels: str = "",
        metadata_only: bool = False,
        seconds: int = 30,
    ) -> WatchStream:
        """Changes after a resourceVersion. The server ends the watch in `seconds`; longer silence fails."""
        query: Query = {
            "watch": "true",
            "allowWatchBookmarks": "true",
            "resourceVersion": resource_version,
            "labelSelector": labels,
            "timeoutSeconds": seconds,
        }
        response = self.connection.send(
            "GET",
            _target(self.path(kind, namespace), query),
            headers={"Accept": _metadata_as("PartialObjectMetadata") if metadata_only else _JSON},
            timeout=seconds + min(seconds, 5),
            stream=True,
        )
        return WatchStream(self.connection, response)

    def _get_or_none(self, path: str) -> Object | None:
        try:
            return self._read(path)
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    def _read(self, path: str, query: Query | None = None, *, accept: str = _JSON) -> Object:
        started = time.monotonic()
        try:
            return self._call("GET", path, query, accept=accept)
        except ApiError as error:
            # A kept connection that the other side has just closed fails at once; a new one will do.
            if error.status != 0 or time.monotonic() - started > min(_QUICK_FAILURE, self._timeout / 2):
                raise
        return self._call("GET", path, query, accept=accept)

    def _call(
        self,
        method: str,
        path: str,
        query: Query | None = None,
        *,
        body: Object | None = None,
        content_type: str = _JSON,
        accept: str = _JSON,
    ) -> Object:
        response = self.connection.send(
            method,
            _target(path, query or {}),
            headers={"Accept": accept, "Content-Type": content_type},
            body=None if body is None else encode(body),
            timeout=self._timeout,
        )
        if response.status >= 300:
            raise ApiError.from_response(response.status, response.data)
        try:
            answer: Object = json.loads(response.data)
        except ValueError as error:
            raise ApiError(502, f"The answer to {method} {path} is not JSON") from error
        return answer


def encode(body: Object) -> bytes:
    """JSON that is also valid YAML, which is how the server reads an apply.

    YAML has no surrogate pairs, and refuses or folds some raw characters of the basic plane. So the
    basic plane is escaped, and the rest is not.
    """
    text = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
    return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode()


def _prefix(group: str, version: str) -> str:
    return f"/apis/{group}/{version}" if group else f"/api/{version}"


def _target(path: str, query: Query) -> str:
    encoded = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{encoded}" if encoded else path


def _metadata_as(kind: str) -> str:
    return f"{_JSON};as={kind};g=meta.k8s.io;v=v1"
