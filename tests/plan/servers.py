"""Plans for one server, and what earlier ones left in the cluster."""

import json
from base64 import b64encode

import pytest

from operator_py.api.names import Names
from operator_py.kube.objects import CLAIM, CONFIG_MAP, STATEFUL_SET
from operator_py.plan import pods
from operator_py.plan.platform import Platform
from operator_py.plan.refusal import RefusalError
from operator_py.plan.server import make_plan
from operator_py.plan.survey import Survey

NAMES = Names("MariaDB", "shop", "db")


def resource(spec=None, status=None, **metadata):
    return {
        "apiVersion": "db.example.com/v1",
        "kind": NAMES.kind,
        "metadata": {"name": NAMES.server, "namespace": NAMES.namespace, "uid": "u", **metadata},
        "spec": spec or {},
        "status": status or {},
    }


def plan(
    spec=None, *, objects=None, secrets=None, status=None, environment=None, missing_classes=(), **found
):
    survey = Survey(objects or {}, secrets or {}, frozenset(missing_classes), **found)
    return make_plan(resource(spec, status), survey, Platform(environment or {}))


def refusal(*arguments, **options):
    with pytest.raises(RefusalError) as raised:
        plan(*arguments, **options)
    return raised.value


def ours(**fields):
    return {"metadata": {"name": "ours", "labels": NAMES.labels}, **fields}


def secret(entries):
    return ours(data={key: b64encode(value).decode() for key, value in entries.items()})


def left_by(spec, *, runs="", record=None, **earlier):
    """What a server with that spec stores, and so leaves behind. `runs` is its primary's version."""
    planned = plan(spec, **earlier)
    primary = {"member": "db-0", "volume": "v", "boot": "b", "version": runs}
    entries = {
        "settings.json": planned["settings"],
        "pods.json": pods.settle(planned, {}, {})["stored"],
        "record.json": {"primary": primary} | (record or {}),
    }
    state = ours(data={key: json.dumps(value) for key, value in entries.items()})
    return {(CONFIG_MAP, "db-state"): state, (CLAIM, "data-db-2"): claim("10Gi")}


def inspected(spec, objects, *, is_empty, record=None, **options):
    """What is stored once the topology loop has answered the inspection that this spec asks for."""
    asked = plan(spec, objects=objects, **options)["settings"]["inspection"]["id"]
    finding = {"finding": {"inspection": asked, "isEmpty": is_empty}}
    return objects | left_by(spec, objects=objects, record=finding | (record or {}), **options)


def claim(size, *, has=None, name="ours"):
    resources = {"requests": {"storage": size}}
    return {
        "metadata": {"name": name, "labels": NAMES.labels},
        "spec": {"resources": resources, "storageClassName": "fast", "accessModes": ["ReadWriteMany"]},
        "status": {"capacity": {"storage": has or size}},
    }


def stateful_set(replicas, size="10240Mi"):
    template = {"spec": {"resources": {"requests": {"storage": size}}}}
    spec = {"replicas": replicas, "volumeClaimTemplates": [template]}
    return left_by({}) | {(STATEFUL_SET, "db"): ours(spec=spec)}
