"""The CustomResourceDefinitions."""

from operator_py.api.kinds import KINDS, Column, CustomKind
from operator_py.api.model import rules
from operator_py.api.names import GROUP, VERSION
from operator_py.kube.objects import Kind, Object
from operator_py.packaging.schema import schema_of

CRD = Kind("apiextensions.k8s.io", "v1", "CustomResourceDefinition")
CATEGORY = "dba"


def crds() -> list[Object]:
    return [crd(kind) for kind in KINDS]


def crd_name(kind: CustomKind) -> str:
    return f"{kind.plural}.{GROUP}"


def crd(kind: CustomKind) -> Object:
    subresources: Object = {"status": {}}
    if kind.scalable:
        subresources["scale"] = {
            "specReplicasPath": ".spec.replicas",
            "statusReplicasPath": ".status.replicas",
            "labelSelectorPath": ".status.selector",
        }
    version = {
        "name": VERSION,
        "served": True,
        "storage": True,
        "subresources": subresources,
        "additionalPrinterColumns": [_column(column) for column in kind.columns],
        "schema": {"openAPIV3Schema": root_schema(kind)},
    }
    names = {
        "kind": kind.name,
        "plural": kind.plural,
        "singular": kind.name.lower(),
        "categories": [CATEGORY],
    } | ({"shortNames": list(kind.short_names)} if kind.short_names else {})
    return {
        "apiVersion": CRD.api_version,
        "kind": CRD.kind,
        "metadata": {"name": crd_name(kind)},
        "spec": {"group": GROUP, "scope": "Namespaced", "names": names, "versions": [version]},
    }


def root_schema(kind: CustomKind) -> Object:
    spec: Object = schema_of(kind.spec) | {"description": "What is wanted."}
    if kind.scalable:  # `kubectl scale` fails on an object without the field
        spec["default"] = {}
        spec["properties"]["replicas"]["default"] = kind.spec.model_fields["replicas"].default
    return {
        "type": "object",
        "description": kind.description,
        **({"required": ["spec"]} if "required" in spec else {}),
        "properties": {
            "apiVersion": {"type": "string", "description": f"{GROUP}/{VERSION}"},
            "kind": {"type": "string", "description": kind.name},
            "metadata": {"type": "object"},
            "spec": spec,
            "status": schema_of(kind.status) | {"description": "What the operator last saw."},
        },
    } | (rules(*kind.rules) if kind.rules else {})


def _column(column: Column) -> Object:
    return {"name": column.name, "type": column.type, "jsonPath": column.path, "priority": int(column.wide)}
