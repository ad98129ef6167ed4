"""Creates a Backup or a Restore with the user's own rights, and follows it to its end."""

import time
from collections.abc import Callable
from datetime import UTC, datetime

from operator_py.api.kinds import CustomKind
from operator_py.cli.server import CommandError, ServerHandle
from operator_py.kube.conditions import find
from operator_py.kube.objects import Key, Object, dig

_UNANSWERED_SECONDS = 60


def start(
    server: ServerHandle, kind: CustomKind, name: str, spec: Object, *, wait: bool, say: Callable[[str], None]
) -> None:
    key = _create(server, kind, name, spec)
    say(f"Created the {kind.name} {key.name}.")
    if wait:
        _follow(server, kind, key, say)


def _create(server: ServerHandle, kind: CustomKind, name: str, spec: Object) -> Key:
    generated = {"generateName": f"{server.key.name}-{datetime.now(UTC):%Y%m%d-%H%M%S}-"}
    created = server.client.create(
        {
            "apiVersion": kind.kind.api_version,
            "kind": kind.name,
            "metadata": {"namespace": server.key.namespace} | ({"name": name} if name else generated),
            "spec": {"serverRef": {"name": server.key.name}}
            | {field: value for field, value in spec.items() if value is not None},
        }
    )
    return Key.of(created)


def _follow(server: ServerHandle, kind: CustomKind, key: Key, say: Callable[[str], None]) -> None:
    """Ending the command does not end the run."""
    said, deadline = "", time.monotonic() + _UNANSWERED_SECONDS
    while resource := server.client.get(kind.kind, key):
        phase, reconciled = dig(resource, "status.phase"), find(resource, "Reconciled") or {}
        message = (
            reconciled["message"]
            if reconciled.get("status") == "False"
            else dig(resource, "status.message", "")
        )
        if phase in ("Failed", "Unverified"):
            raise CommandError(message)
        if message != said:
            say(said := message)
        if phase in ("Complete", "Expired"):
            return
        if not resource.get("status") and time.monotonic() > deadline:
            raise CommandError(f"No operator has taken up the {kind.name} {key.name}; it runs when one does.")
        time.sleep(0.3)
    raise CommandError(f"The {kind.name} {key.name} has been deleted.")
