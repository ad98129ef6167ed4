"""All that must be there before a script starts. A script gets one chance, so it waits and does not try."""

from base64 import b64decode
from dataclasses import dataclass

from operator_py.api.kinds import DATABASE, GRANT, SQL_JOB, USER
from operator_py.api.references import SecretKeyRef
from operator_py.api.sql_job import MAX_SCRIPT_BYTES, SqlJobSpec
from operator_py.engines import naming, schemas, scripts, users
from operator_py.engines.dumps import DumpError
from operator_py.kube.conditions import find
from operator_py.kube.objects import CONFIG_MAP, SECRET, Key, Object, dig, is_deleting
from operator_py.plan import checks, passwords
from operator_py.plan.refusal import RefusalError
from operator_py.provision import claims, names, user_secret
from operator_py.provision.grant import AWAITS_TABLE
from operator_py.provision.run import Run, is_ready, sql_name
from operator_py.provision.sql_job import dependencies
from operator_py.provision.target import Target
from operator_py.provision.user import default_schema


@dataclass(frozen=True)
class Login:
    username: str
    password: SecretKeyRef
    database: str | None


@dataclass(frozen=True)
class Prepared:
    target: Target
    login: Login
    script: bytes


def prepare(run: Run, spec: SqlJobSpec) -> Prepared:
    checks.check_pod_metadata(spec.pod_metadata)
    if spec.resources:
        checks.check_requests(spec.resources, field="spec.resources")
    script = _script(run, spec)
    if spec.depends_on:
        jobs = {Key.of(each).name: each for each in run.client.list(SQL_JOB.kind, run.key.namespace)}
        dependencies.check(run.key.name, jobs)
    target = Target.of(run)
    login = _login(run, spec, target)
    passwords.referenced(run.get(SECRET, login.password.name), login.password, "passwordSecretKeyRef")
    for database in target.objects(DATABASE.kind):
        if sql_name(database) == login.database and not _is_in_conflict(database):
            _await(database)
    with target.primary() as session:
        if not users.is_name_in_use(session, login.username):
            raise RefusalError(
                "WaitingForUser", f"Waiting for the account {login.username!r}; create a User."
            )
        if login.database and schemas.find(session, login.database) is None:
            raise RefusalError(
                "WaitingForDatabase", f"Waiting for the schema {login.database!r}; create a Database."
            )
    return Prepared(target, login, script)


def _script(run: Run, spec: SqlJobSpec) -> bytes:
    script = (spec.sql or "").encode()
    if reference := spec.sql_config_map_key_ref:
        found = run.get(CONFIG_MAP, reference.name)
        text, encoded = (dig(found, part, {}).get(reference.key) for part in ("data", "binaryData"))
        if text is None and encoded is None:
            lack = f"the key {reference.key} in " if found else ""
            raise RefusalError("WaitingForScript", f"Waiting for {lack}the ConfigMap {reference.name}.")
        script = b64decode(encoded) if text is None else text.encode()
    if len(script) > MAX_SCRIPT_BYTES:
        raise RefusalError(
            "InvalidScript", f"The script has more than {MAX_SCRIPT_BYTES:,} bytes; load it with a Restore."
        )
    try:
        scripts.check(script)
    except DumpError as error:
        raise RefusalError("InvalidScript", str(error)) from None
    return script


def _login(run: Run, spec: SqlJobSpec, target: Target) -> Login:
    name = spec.username or target.application.name
    if name != "root":
        names.check_user(target.engine, name)
    if spec.database:
        names.check_object("schema", spec.database)
    user = claims.holder([each for each in target.objects(USER.kind) if sql_name(each) == name])
    published, database = None, None
    if name == target.application.name:
        user, database = None, target.subject.settings.database
        published = Key(target.names.namespace, target.names.of("app"))
    elif user:
        _await(user)
        published = Key(Key.of(user).namespace, user_secret.name_for(user))
    password = spec.password_secret_key_ref or _password_in(published, run, name)
    grants = _ready_grants(target, name, needs_one=user is not None)
    if user:  # not from its status, which may not have heard of the first Grant yet
        database = default_schema(user, grants) or None
    return Login(name, password, spec.database or database)


def _password_in(published: Key | None, run: Run, name: str) -> SecretKeyRef:
    if published and published.namespace == run.key.namespace:
        return SecretKeyRef(name=published.name, key="password")
    other_way = "" if naming.is_reserved_user(name) else ", or the username of a User here"
    raise RefusalError(
        "WaitingForUser",
        f"This namespace has no password for the account {name!r}; give passwordSecretKeyRef{other_way}.",
    )


def _ready_grants(target: Target, name: str, *, needs_one: bool) -> list[Object]:
    standing = (each for each in target.objects(GRANT.kind) if not is_deleting(each))
    grants = [each for each in standing if names.account_of(each).name == name]
    if needs_one and not grants:
        raise RefusalError(
            "WaitingForGrant", f"Waiting for a Grant, as the account {name!r} has no privileges."
        )
    for grant in grants:
        if dig(find(grant, "Ready"), "reason") != AWAITS_TABLE:  # this script may be the one that makes it
            _await(grant)
    return grants


def _is_in_conflict(resource: Object) -> bool:
    return bool(dig(find(resource, "Ready"), "reason") == "Conflict")


def _await(resource: Object) -> None:
    if not is_ready(resource):
        kind = resource["kind"]
        raise RefusalError(f"WaitingFor{kind}", f"Waiting for the {kind} {Key.of(resource)} to be Ready.")
