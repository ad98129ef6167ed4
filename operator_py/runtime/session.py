"""What the proxy does and notes on behalf of one run: owners in, own writes and refusals out."""

import base64
import contextlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit
from weakref import WeakSet

from urllib3 import BaseHTTPResponse

from operator_py.kube.client import ApiError, Client, encode
from operator_py.kube.objects import SECRET, Key, Kind, Object, dig
from operator_py.runtime import ownership
from operator_py.runtime.deletion_guard import DeletionGuard
from operator_py.runtime.echoes import Version
from operator_py.runtime.failures import Refusal

_RESOURCE_PATH = re.compile(
    r"/(?:api|apis/(?P<group>[^/]+))/(?P<version>[^/]+)"
    r"(?:/namespaces/(?P<namespace>[^/]+)(?!/status$|/finalize$))?"
    r"/(?P<plural>[^/]+)(?:/(?P<name>[^/]+)(?:/(?P<subresource>.+))?)?/?"
)
_VERBS = {"GET": "read", "POST": "create", "PUT": "replace", "PATCH": "patch", "DELETE": "delete"}
_SHORTEST_HIDDEN = 4  # hiding shorter values would garble the message and hide nothing


@dataclass(frozen=True)
class Request:
    """A request about objects, as opposed to discovery."""

    verb: str
    kind: Kind
    key: Key
    subresource: str
    dry_run: bool


class Session:
    def __init__(
        self,
        client: Client,
        owner: Object,
        *,
        allowed: Callable[[], bool],
        on_write: Callable[[Version], None],
        on_dependent: Callable[[Kind, str], None],
        injects_owner: bool = True,
    ) -> None:
        self.allowed = allowed
        self._guard = DeletionGuard(client, owner)
        self.refusals: list[Refusal] = []
        self.streams: WeakSet[BaseHTTPResponse] = WeakSet()
        self._injects_owner = injects_owner
        self._client = client
        self._owner = owner
        self._on_write = on_write
        self._on_dependent = on_dependent
        self._read: set[Version] = set()

    def understand(self, method: str, target: str, content_type: str) -> Request | None:
        url = urlsplit(target)
        path = _RESOURCE_PATH.fullmatch(url.path)
        if path is None or method not in _VERBS:
            return None
        part = {name: unquote(value) for name, value in path.groupdict("").items()}
        kind = self._client.kind_of(part["group"], part["version"], part["plural"])
        if kind is None:
            return None
        verb = "apply" if content_type.startswith("application/apply-patch") else _VERBS[method]
        key = Key(part["namespace"], part["name"])
        return Request(verb, kind, key, part["subresource"], "dryRun" in parse_qs(url.query))

    def prepare(self, request: Request, body: bytes) -> bytes:
        """Give a new object its owner. Only POST does: roles rely on patching an owner away."""
        if request.verb in ("create", "apply") and self._stores(request):
            self._guard.check()
        if request.verb == "apply" and (obj := _parse(body)):
            return encode(obj)  # Python's usual JSON for an emoji is not valid YAML, and would be refused
        if request.verb != "create" or request.subresource or not self._is_tracked(request.kind):
            return body
        obj = _parse(body)
        try:
            ownership.claim(obj, self._owner, namespace=request.key.namespace)
        except (KeyError, TypeError, AttributeError) as error:
            raise ApiError(400, "The operator's proxy can only create a JSON object with metadata") from error
        return encode(obj)

    def observe(self, request: Request, body: bytes, status: int, answer: bytes) -> None:
        if status >= 400:
            self._note_refusal(request, _parse(body), ApiError.from_response(status, answer).message)
        elif not request.dry_run and (request.key.name or request.verb == "create"):
            obj = _parse(answer)
            if status == HTTPStatus.CREATED and self._stores(request) and dig(obj, "metadata.uid"):
                self._guard.confirm(request.kind, obj)
            elif request.verb == "delete":
                self._guard.note_deletion(request.kind, request.key)
            self._note_version(request, obj)
            is_ours = Key.of(self._owner) in ownership.owners(obj, Kind.of(self._owner))
            if is_ours and self._is_tracked(request.kind):
                self._on_dependent(
                    request.kind, request.key.namespace if dig(obj, "metadata.namespace") else ""
                )

    def _note_version(self, request: Request, obj: Object) -> None:
        version = Version.of(obj)
        if request.verb == "read":
            self._read.add(version)
        elif request.verb == "delete" and not dig(obj, "metadata.deletionTimestamp"):
            # A deletion that takes time is different: its end is news to the role.
            self._on_write(Version(version.uid or dig(obj, "details.uid", "")))
        elif version not in self._read:  # a write that changes nothing returns somebody else's version
            self._on_write(version)

    def _note_refusal(self, request: Request, sent: Object, message: str) -> None:
        shown = message
        if request.kind == SECRET:
            for value in sorted(_secret_values(sent), key=len, reverse=True):
                shown = shown.replace(value, "(hidden)")
        name = request.key.name or dig(sent, "metadata.name", "")
        subject = f"{request.kind.kind} {name}" if name else f"{request.kind.kind} objects"
        self.refusals = [
            *self.refusals[-99:],
            Refusal(message, f"Could not {request.verb} {subject}: {shown}"),
        ]

    def _stores(self, request: Request) -> bool:
        """Whether it writes a whole object that lasts, unlike a dry run, an eviction or a TokenReview."""
        is_whole = not (request.subresource or request.dry_run)
        return is_whole and "get" in self._client.resource(request.kind).verbs

    def _is_tracked(self, kind: Kind) -> bool:
        return self._injects_owner and {"get", "list", "watch"} <= self._client.resource(kind).verbs


def _parse(body: bytes) -> Object:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _secret_values(secret: Object) -> set[str]:
    """The forms in which the API server might quote a Secret's values when it refuses them."""
    values: list[Any] = []
    for section in (secret.get("data"), secret.get("stringData")):
        values += section.values() if isinstance(section, dict) else [section or ""]
    texts = {str(value) for value in values}
    for text in list(texts):
        with contextlib.suppress(ValueError):
            texts.add(base64.b64decode(text, validate=True).decode())
    texts |= {json.dumps(text, ensure_ascii=False)[1:-1] for text in texts}
    return {text for text in texts if len(text) >= _SHORTEST_HIDDEN}
