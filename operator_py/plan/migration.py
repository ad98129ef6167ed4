"""`bootstrapFrom.external`: its settings, its Secret, and the checks before anything is made."""

from operator_py.api.external import CA_KEY, FIELD, PASSWORD_KEY, Endpoint, External, Fingerprint, Migration
from operator_py.api.names import Names
from operator_py.api.server import ServerSpec
from operator_py.api.settings import Settings
from operator_py.engines.migration import fitness, source
from operator_py.kube.objects import SECRET, Object, dig, entries_of
from operator_py.plan import bootstrap, certificates, passwords
from operator_py.plan.refusal import RefusalError
from operator_py.plan.stored import Stored
from operator_py.plan.survey import Survey

_STATEMENT_SECONDS = 20.0


def accept(
    resource: Object, spec: ServerSpec, found: Survey, stored: Stored, *, awaits_data: bool
) -> Migration | None:
    """Once there is a copy, only a cut-over ends it: taking the field out must not open a second writer."""
    before = stored.settings.migration if stored.settings else None
    was_awaiting = stored.settings is not None and stored.settings.awaits_data
    if awaits_data and spec.external:
        return Migration(source=_source(spec.external, before))
    if awaits_data:
        return before if was_awaiting else None
    if before is None or stored.record.is_promoted:
        return None
    if was_awaiting:
        restore = bootstrap.own_restore(resource, found)
        if dig(restore, "status.phase") != "Complete" or not dig(restore, "spec.external"):
            return None
        fingerprint = dig(restore, "status.sourceFingerprint")
        before = Migration(
            source=before.source,
            copied_at=dig(restore, "status.gtid", ""),
            copied_from=Fingerprint.model_validate_json(fingerprint) if fingerprint else None,
        )
    return before.model_copy(update={"source": _source(spec.external or before.source, before)})


def _source(external: External, before: Migration | None) -> External:
    """Where the spec leaves TLS open, it stays as the first check settled it."""
    return (
        external.with_tls(before.source.tls.enabled) if before and external.tls.enabled is None else external
    )


def secret(names: Names, spec: ServerSpec, settings: Settings, found: Survey) -> dict[str, str]:
    """The entries of `N-migration`. The topology loop reads no Secrets but the server's own."""
    if settings.migration is None:
        return {}
    if spec.external is None:
        return entries_of(found.get(SECRET, names.of("migration")))
    reference, field = spec.external.password_secret_key_ref, FIELD.removeprefix("spec.")
    password = passwords.referenced(
        found.referenced_secrets.get(reference.name), reference, f"{field}.passwordSecretKeyRef"
    )
    return {PASSWORD_KEY: password} | _authorities(spec.external, found)


def check_source(resource: Object, plan: Object, found: Survey) -> None:
    """Until the copy has begun. Before the first run has passed this, every setting can still be changed.

    It turns TLS on in the plan's settings, where the spec leaves that open and the source offers it.
    """
    names, settings = Names.of_server(resource), Settings.model_validate(plan["settings"])
    phase = dig(bootstrap.own_restore(resource, found), "status.phase")
    if not (settings.migration and settings.awaits_data) or phase in ("Running", "Complete"):
        return
    endpoint = Endpoint.read(settings.migration.source, names.namespace, plan["migration"])
    if endpoint is None:
        return
    try:
        endpoint = source.with_tls_if_offered(endpoint, timeout=_STATEMENT_SECONDS)
        with source.examined(endpoint, timeout=_STATEMENT_SECONDS) as session:
            fitness.check(session, endpoint, fitness.Follower.of(names, settings))
    except source.UnfitError as unfit:
        raise RefusalError(unfit.reason, str(unfit)) from None
    plan["settings"]["migration"]["source"] = endpoint.source.to_json()


def _authorities(external: External, found: Survey) -> dict[str, str]:
    if (reference := external.tls.server_ca_secret_ref) is None:
        return {}
    text = entries_of(found.referenced_secrets.get(reference.name)).get("ca.crt", "")
    if not certificates.bundle(text):
        raise RefusalError(
            "InvalidCertificate" if text else "SecretNotFound",
            f"Secret {reference.name}, named by {FIELD}.tls.serverCASecretRef, "
            "must have PEM certificates under the key ca.crt; create or correct it.",
        )
    return {CA_KEY: text}
