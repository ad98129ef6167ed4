"""From a server resource to the `plan` that every role reads: all defaults applied, all checks passed."""

from base64 import b64decode
from dataclasses import asdict

from pydantic import ValidationError

from operator_py.api import names as api
from operator_py.api.names import Names
from operator_py.api.quantity import to_bytes
from operator_py.api.server import ServerSpec
from operator_py.engines import ENGINES
from operator_py.kube.objects import CONFIG_MAP, DEPLOYMENT, SECRET, STATEFUL_SET, Object, dig
from operator_py.plan import backups, bootstrap, checks, ownership, passwords, pods, volumes
from operator_py.plan.certificates import host_names
from operator_py.plan.my_cnf import MyCnf
from operator_py.plan.platform import Platform
from operator_py.plan.refusal import RefusalError
from operator_py.plan.settings import accept, stored_state
from operator_py.plan.sizing import DEFAULT_RESOURCES, Sizing, check_memory
from operator_py.plan.survey import CRON_JOB, Survey
from operator_py.plan.work import SCHEDULING_FIELDS, Subject


def read(resource: Object) -> tuple[Names, ServerSpec]:
    names = Names.of_server(resource)
    try:
        return names, ServerSpec.model_validate(resource.get("spec") or {})
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, ("spec", *first["loc"])))
        raise RefusalError("InvalidSpec", f"{field}: {first['msg']}.") from None


def make_plan(resource: Object, found: Survey, platform: Platform) -> Object:
    names, spec = read(resource)
    engine = ENGINES[names.kind]
    ownership.check_names_are_free(names, spec, found)
    checks.check_sql_names(spec)
    checks.check_labels(names, spec)

    volume_size = volumes.data_size(names, spec, found)
    my_cnf = MyCnf.parse(spec.my_cnf)
    resources = spec.resources or DEFAULT_RESOURCES
    check_memory(resources, my_cnf, least=engine.least_memory)
    checks.check_requests(resources)
    sizing = Sizing.of(resources, to_bytes(volume_size))
    settings = accept(resource, spec, found, my_cnf, binlog_bytes=sizing.binlogs)
    prepared = pods.prepare(
        resource,
        spec,
        stored_state(names, found).get(pods.PODS_KEY),
        series=settings.version,
        default_image=platform.server_image(names.kind, settings.version) or engine.images[settings.version],
        on_openshift=found.on_openshift,
    )
    with_defaults = spec.to_json()
    subject = Subject(
        names=names,
        settings=settings,
        image=prepared["image"],
        resources=resources.to_json(),
        buffer_pool=sizing.buffer_pool,
        scheduling={field: value for field in SCHEDULING_FIELDS if (value := with_defaults[field])},
        volume_size=volume_size,
        storage_class=spec.storage.storage_class_name,
    )

    return {
        "name": names.server,
        "namespace": names.namespace,
        "kind": names.kind,
        "engine": names.kind.lower(),
        **_identity(resource, names),
        "spec": with_defaults,
        "settings": settings.to_json(),
        "image": prepared["image"],
        "pods": prepared,
        "on_openshift": found.on_openshift,
        "members": _members(resource, spec, found.get(STATEFUL_SET, names.server)),
        "resources": resources.to_json(),
        "volume_size": volume_size,
        "sizing": asdict(sizing),
        "my_cnf": my_cnf.text,
        "ports": {"client": api.CLIENT_PORT, "reserved": api.RESERVED_PORT, "copy": api.COPY_PORT},
        "host_names": host_names(names, platform.cluster_domain),
        "passwords": passwords.existing(names, spec, found),
        "backup": backups.schedule(subject, spec, found, platform) if spec.backs_up else None,
        "backup_status": backups.status(resource, spec, found.finished_backups),
        "bootstrap": bootstrap.restore(resource, spec, found)
        if settings.awaits_data and spec.bootstrap_from
        else None,
        "found": _found(names, found),
    }


def _identity(resource: Object, names: Names) -> Object:
    """How an object says whose it is. An owned one goes with the resource; a retained one stays."""
    owner = {key: resource[key] for key in ("apiVersion", "kind")} | {
        "name": names.server,
        "uid": resource["metadata"]["uid"],
        "controller": True,
    }
    return {
        "labels": names.labels,
        "member_labels": names.member_labels,
        "owned": [owner],
        "retained": {
            "operator-sdk/primary-resource": f"{names.namespace}/{names.server}",
            "operator-sdk/primary-resource-type": f"{names.kind}.{api.GROUP}",
        },
    }


def _members(resource: Object, spec: ServerSpec, stateful_set: Object | None) -> int:
    """Growing is always safe. Shrinking waits until the topology loop has cleared it."""
    cleared: int = dig(resource, "status.replication.clearedReplicas", dig(stateful_set, "spec.replicas", 0))
    return max(spec.replicas, cleared)


def _found(names: Names, found: Survey) -> Object:
    """The facts about existing objects that the roles act on."""

    def entries(suffix: str) -> dict[str, str]:
        data = dig(found.get(SECRET, names.of(suffix)), "data", {})
        return {key: b64decode(value).decode(errors="replace") for key, value in data.items()}

    return {
        "state": found.get(CONFIG_MAP, names.of("state")) is not None,
        "authority": entries("ca"),
        "certificate": entries("tls"),
        "secret_versions": {
            suffix: dig(found.get(SECRET, names.of(suffix)), "metadata.resourceVersion", "")
            for suffix in ("root", "app", "accounts")
        },
        "backup_schedule": names.owns(found.get(CRON_JOB, names.of("backup"))),
        "archiver": names.owns(found.get(DEPLOYMENT, names.of("archiver"))),
    }
