"""The ClusterServiceVersion: what OperatorHub shows, and what OLM installs."""

import json
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from operator_py import release
from operator_py.api.kinds import KINDS, CustomKind
from operator_py.api.names import OPERATOR, VERSION
from operator_py.kube.objects import Object
from operator_py.packaging import rbac
from operator_py.packaging.crds import crd_name
from operator_py.packaging.deployment import LABELS, deployment_spec
from operator_py.packaging.descriptors import descriptors, with_switches_set
from operator_py.packaging.edition import Edition, bundle_name, edges

_HERE = Path(__file__).parent
_INSTALL_MODES = ("OwnNamespace", "SingleNamespace", "MultiNamespace", "AllNamespaces")
_LACKING = ("fips-compliant", "tls-profiles", "token-auth-aws", "token-auth-azure", "token-auth-gcp")


def icon() -> Object:
    return {"base64data": b64encode((_HERE / "icon.svg").read_bytes()).decode(), "mediatype": "image/svg+xml"}


def service_version(edition: Edition, examples: Sequence[Object]) -> Object:
    spec = {
        "displayName": "DBA Operator",
        "description": (_HERE / "description.md").read_text(),
        "icon": [icon()],
        "version": edition.version,
        "replaces": edges(edition.version, edition.released).get("replaces"),
        "maturity": "alpha",
        "minKubeVersion": release.MIN_KUBERNETES,
        "provider": {"name": OPERATOR},
        "maintainers": [{"name": name, "email": email} for name, email in release.MAINTAINERS.items()],
        "links": [{"name": "Source and manual", "url": release.REPOSITORY}] if release.REPOSITORY else None,
        "keywords": ["database", "mariadb", "mysql", "replication", "failover", "backup"],
        "installModes": [{"type": mode, "supported": True} for mode in _INSTALL_MODES],
        "customresourcedefinitions": {"owned": [_owned(kind) for kind in KINDS]},
        "relatedImages": [
            {"name": variable.removeprefix("RELATED_IMAGE_").lower().replace("_", "-"), "image": image}
            for variable, image in edition.images.items()
        ],
        "install": {"strategy": "deployment", "spec": _install(edition)},
    }
    return {
        "apiVersion": "operators.coreos.com/v1alpha1",
        "kind": "ClusterServiceVersion",
        "metadata": {"name": bundle_name(edition.version), "annotations": _annotations(edition, examples)},
        "spec": _without_blanks(spec),
    }


def _annotations(edition: Edition, examples: Sequence[Object]) -> Object:
    features = {"disconnected": edition.is_pinned, "proxy-aware": True} | dict.fromkeys(_LACKING, False)
    annotations = {
        "alm-examples": json.dumps(list(map(with_switches_set, examples, KINDS)), indent=2),
        "capabilities": "Seamless Upgrades",
        "categories": "Database",
        "containerImage": edition.image,
        "createdAt": edition.created_at,
        "description": "An automated DBA for MariaDB and MySQL",
        "repository": release.REPOSITORY,
        "support": ", ".join(release.MAINTAINERS),
        "olm.skipRange": edges(edition.version, edition.released).get("skipRange"),
        "operatorframework.io/suggested-namespace": release.NAMESPACE,
    } | {f"features.operators.openshift.io/{name}": str(has).lower() for name, has in features.items()}
    return _without_blanks(annotations)


def _install(edition: Edition) -> Object:
    return {
        # OLM copies these into each target namespace, or makes them cluster-wide.
        "permissions": [
            {"serviceAccountName": OPERATOR, "rules": rbac.IN_WATCHED_NAMESPACES + rbac.IN_OWN_NAMESPACE}
        ],
        "clusterPermissions": [{"serviceAccountName": OPERATOR, "rules": rbac.CLUSTER_WIDE}],
        "deployments": [{"name": OPERATOR, "label": LABELS, "spec": deployment_spec(edition.images)}],
    }


def _owned(kind: CustomKind) -> Object:
    return {
        "name": crd_name(kind),
        "kind": kind.name,
        "version": VERSION,
        "displayName": kind.name,
        "description": kind.description,
        "resources": [{"kind": made, "name": "", "version": "v1"} for made in kind.makes],
        "specDescriptors": descriptors(kind, "spec"),
        "statusDescriptors": descriptors(kind, "status"),
    }


def _without_blanks(fields: Object) -> Object:
    return {name: value for name, value in fields.items() if value}
