"""A User's account. It is on the server, with its privileges, before its Secret says so."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime

from operator_py.api.provisions import EVERY, UserSpec
from operator_py.engines import member, naming, users
from operator_py.engines.logins import Terms
from operator_py.engines.privileges import Dialect
from operator_py.engines.session import SqlError
from operator_py.kube.client import ApiError
from operator_py.kube.objects import SECRET, Object, dig, entries_of, is_deleting
from operator_py.plan.binding import binding
from operator_py.plan.refusal import RefusalError, spec_of
from operator_py.provision import claims, names, user_secret
from operator_py.provision.rights import Entitlement, in_force
from operator_py.provision.run import Run, drift, is_ready, seniority, warning
from operator_py.provision.target import Target, server_of


def converge(run: Run) -> Object:
    spec, account, target = spec_of(run.resource, UserSpec), names.account_of(run.resource), Target.of(run)
    names.check_user(target.engine, account.name)
    if account.name == target.application.name:  # with a narrower host, it would take its logins
        raise RefusalError(
            "Conflict",
            f"The name {account.name!r} is the application's of {target.names.server}; choose another.",
        )
    claims.check_is_ours(target, names.account_of, f"The account {account}")
    secret_name, reference = user_secret.name_for(run.resource), spec.password_secret_key_ref
    secret = user_secret.UserSecret(run.resource, spec, run.get(SECRET, secret_name))
    now = datetime.now(UTC)
    choice = secret.choose(run.get(SECRET, reference.name) if reference else None, now)
    password = choice.passwords[0]

    with target.primary() as session, _hiding(choice.passwords):
        entitlement = Entitlement.of(target, Dialect.of(session), account)
        sound = (each for each in entitlement.sources if in_force(each, entitlement.dialect))
        database, terms = default_schema(run.resource, sound), _terms(spec)
        tls = replace(target.access.tls, is_required=True) if terms.tls else target.access.tls
        entries = binding(target.names, database=database, user=account.name, password=password, tls=tls)
        secret.check_is_free(entries)
        run.note({"name": account.name})
        keeps_second = choice.old_until is not None and password == secret.published
        # Nothing may fail between a new password and its Secret, so the privileges come first.
        changes = entitlement.align(session) if target.engine.login(session, account) else None
        done = users.align(
            target.engine, session, account, choice.passwords, terms, keeps_second=keeps_second
        )
        changes = changes or entitlement.align(session)

    # The URI still has the earlier password, also where `password` itself was edited.
    expected = {users.SET_PASSWORD} if entries["uri"] != entries_of(secret.found).get("uri") else set()
    expected |= {users.REMOVED_SECOND} if secret.had_second else set()
    repairs = [each for each in done if each not in expected] if is_ready(run.resource) else []
    return {
        "changed": bool(done or changes.told()),
        "event": drift(repairs + entitlement.repairs(changes)),
        "secret": secret.plan(entries, choice),
        "status": {
            "database": database or None,
            "binding": {"name": secret_name},
            "lastRotation": choice.rotation,
        },
        "requeue_after": choice.old_until and (choice.old_until - now).total_seconds(),
    }


def remove(run: Run) -> Object:
    if spec_of(run.resource, UserSpec).cleanup_policy != "Delete":
        return {"doomed_secret": None}
    name = user_secret.name_for(run.resource)
    goes = user_secret.goes_with(run.resource, run.get(SECRET, name))
    return _drop(run) | {"doomed_secret": name if goes else None}


def _drop(run: Run) -> Object:
    account = names.account_of(run.resource)
    if not claims.has_claim(run.resource) or naming.is_reserved_user(account.name):
        return {}
    target = Target.for_removal(run)
    if target is None:
        kept = f"The account {account} stays on the volumes: {server_of(run.resource)} is deleted."
        return {"event": warning("Kept", kept)}
    if account == target.application or any(map(claims.has_claim, claims.rivals(target, names.account_of))):
        return {}
    with target.primary() as session:
        users.drop(session, account)
        # A session keeps its privileges after DROP USER, and shows only the account's name.
        if not users.is_name_in_use(session, account.name):
            member.close_sessions_of(target.engine, session, account.name)
            _close_sessions_on_replicas(target, account.name)
    return {"changed": True}


def _terms(spec: UserSpec) -> Terms:
    require = spec.require
    level = "SPECIFIED" if require.issuer or require.subject else "X509" if require.x509 else "ANY"
    return Terms(
        tls=level if require.ssl or level != "ANY" else "",
        issuer=require.issuer or "",
        subject=require.subject or "",
        max_connections=spec.max_user_connections,
    )


def default_schema(user: Object, grants: Iterable[Object]) -> str:
    named = (dig(each, "spec.database") for each in sorted(grants, key=seniority) if not is_deleting(each))
    return str(dig(user, "spec.database") or next((name for name in named if name != EVERY), ""))


def _close_sessions_on_replicas(target: Target, name: str) -> None:
    for each in dig(target.server, "status.replication.members", []):
        if each["role"] == "replica" and not each.get("error"):
            with suppress(SqlError, ApiError), closing(target.log_in(each["name"])) as session:
                member.close_sessions_of(target.engine, session, name)


@contextmanager
def _hiding(passwords: tuple[str, ...]) -> Iterator[None]:
    """A server may quote a part of the statement that it refuses."""
    try:
        yield
    except SqlError as error:
        raise error.without(passwords) from None
