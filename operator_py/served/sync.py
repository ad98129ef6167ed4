"""One run for one served object: read what it needs, write its counterpart, and return its status."""

import re
from collections.abc import Callable
from functools import partial

from operator_py.api.kinds import MARIADB as NATIVE_SERVER
from operator_py.api.references import SecretKeyRef
from operator_py.convert.backups import is_scheduled
from operator_py.convert.conversion import Converted
from operator_py.kube.client import ApiError
from operator_py.kube.objects import CONFIG_MAP, SECRET, Key, Kind, Object, dig, is_deleting
from operator_py.plan import passwords
from operator_py.plan.refusal import RefusalError
from operator_py.provision.run import Run
from operator_py.served import connection, counterpart, kinds, mirror, wanted


def converge(run: Run) -> Object:
    kind = kinds.BY_NAME[run.resource["kind"]]
    if kind.becomes is None:
        return _connection(run)
    if kind in kinds.BACKUPS and is_scheduled(run.resource):
        return _schedule(run)
    found = run.get(kind.becomes.kind, run.key.name)
    if is_deleting(run.resource):
        return _last_word(run, found)
    converted = _server(run, run.resource) if kind is kinds.MARIADB else wanted.native(run.resource)
    is_own = counterpart.is_owned(found, run.resource)
    if run.status.get("handedOver") and not is_own:
        return mirror.spent(run.resource, converted.notes)
    once = kind.goal == "Complete" and not (kind is kinds.SQL_JOB and is_scheduled(run.resource))
    return _apply(run, converted, found, partial(mirror.following, run.resource, converted.notes), once=once)


def _apply(
    run: Run,
    converted: Converted,
    found: Object | None,
    report: Callable[[Object], Object],
    *,
    once: bool = False,
) -> Object:
    try:
        if converted.made is None or converted.is_blocked:
            raise RefusalError("Blocked", mirror.why_blocked(converted.notes))
        return report(counterpart.write(run, converted.made, found, once=once))
    except RefusalError as refusal:
        own = found if counterpart.is_owned(found, run.resource) and not is_deleting(found or {}) else None
        return mirror.held_back(run.resource, converted.notes, refusal.reason, str(refusal), own)


def _last_word(run: Run, found: Object | None) -> Object:
    """A Database's last spec decides whether its schema goes, though it may never have been applied."""
    is_kept = dig(run.resource, "spec.cleanupPolicy") != "Delete"
    if found and is_kept and counterpart.is_owned(found, run.resource):
        counterpart.retain(run, found)
    return {}


def _server(run: Run, server: Object) -> Converted:
    options = _get(run, CONFIG_MAP, dig(server, "spec.myCnfConfigMapKeyRef.name"))
    return wanted.native(server, _schedule_of(run, server), options)


def _schedule_of(run: Run, server: Object) -> Object | None:
    backups = [each for kind in kinds.BACKUPS for each in run.client.list(kind.kind, run.key.namespace)]
    return wanted.schedule_of(server, backups)


def _schedule(run: Run) -> Object:
    """It only reports: its server's run writes the policy."""
    resource, key = run.resource, wanted.server_of(run.resource)
    is_near = key.namespace == run.key.namespace
    server = _get(run, kinds.MARIADB.kind, key.name) if is_near else None
    if is_near and server is None:
        message = f"Waiting for a MariaDB {key.name} of this API, whose policy it becomes."
        return mirror.held_back(resource, [], "WaitingForServer", message, None)
    converted = wanted.native(resource, server)
    if server is None or converted.is_blocked:
        message = mirror.why_blocked(converted.notes)
        return mirror.held_back(resource, converted.notes, "Blocked", message, None)
    first = _schedule_of(run, server) or resource
    if first["metadata"]["uid"] != resource["metadata"]["uid"]:
        message = f"A server has one schedule, and {key.name} has the {first['kind']} {Key.of(first).name}."
        return mirror.held_back(resource, [], "Conflict", message, None)
    native = run.get(NATIVE_SERVER.kind, key.name)
    if native and counterpart.is_owned(native, server) and wanted.has_policy(native, server, resource):
        return mirror.of_schedule(resource, converted.notes, native)
    message = f"Waiting for the MariaDB {key.name} to take this schedule; see its status."
    return mirror.held_back(resource, converted.notes, "WaitingForServer", message, None)


def _connection(run: Run) -> Object:
    def password(reference: SecretKeyRef) -> str:
        return passwords.referenced(run.get(SECRET, reference.name), reference, "passwordSecretKeyRef")

    def report(secret: Object) -> Object:
        return mirror.of_connection(run.resource, converted.notes, secret, _open_server(run))

    try:
        converted = connection.secret(run.resource, password)
    except RefusalError as refusal:
        return mirror.held_back(run.resource, [], refusal.reason, str(refusal), None)
    return _apply(run, converted, converted.made and run.get(SECRET, Key.of(converted.made).name), report)


def _open_server(run: Run) -> Object | None:
    """Another namespace learns nothing of a server that does not allow it."""
    key = wanted.server_of(run.resource)
    try:
        server = run.client.get(NATIVE_SERVER.kind, key)
    except ApiError as error:
        if error.status == 403:  # its namespace is not watched
            return None
        raise
    allowed = (key.namespace, *dig(server, "spec.allowedNamespaces", []))
    return server if run.key.namespace in allowed else None


def _get(run: Run, kind: Kind, name: object) -> Object | None:
    """By a name from a spec that no schema has checked."""
    if isinstance(name, str) and re.fullmatch(r"[a-z0-9][-.a-z0-9]*", name):
        return run.get(kind, name)
    return None
