"""What a server's pods are made from stays as it is until their owner changes it.

A newer operator has other templates, scripts and default images. Were they applied, the next eviction would
be an upgrade that nobody had asked for. So the pod template and its files are stored in `N-state`, and the
stored ones are used for as long as the spec that they came from stands.
"""

from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict

from operator_py.api.model import Model
from operator_py.api.server import ServerSpec
from operator_py.kube.objects import Object, dig

PODS_KEY = "pods.json"

SHAPING_FIELDS = (
    *("image", "myCnf", "resources", "podMetadata", "imagePullSecrets", "priorityClassName"),
    *("affinity", "nodeSelector", "tolerations", "topologySpreadConstraints"),
)
"""The fields of the spec that pods are made from, but for those that cannot change."""


class Origin(Model):
    """What the owner has said about the pods, and where they run."""

    model_config = ConfigDict(extra="ignore")

    namespace: str
    on_openshift: bool
    series: str
    spec: dict[str, Any]
    """As it was written: a later operator may have other defaults."""
    token: str | None = None
    default_image: str | None = None
    """None while the spec names an image."""


class Pods(Model):
    model_config = ConfigDict(extra="ignore")

    origin: Origin
    template: dict[str, Any]
    files: dict[str, str]


def prepare(
    resource: Object,
    spec: ServerSpec,
    stored: str | None,
    *,
    series: str,
    default_image: str,
    on_openshift: bool,
) -> Object:
    """The part of a plan that `settle` needs. `stored` is what it returned last."""
    before = Pods.model_validate_json(stored) if stored else None
    token = spec.update_token or (before.origin.token if before else None)
    if before and (token, series) != (before.origin.token, before.origin.series):
        before = None
    origin = Origin(
        namespace=resource["metadata"]["namespace"],
        on_openshift=on_openshift,
        series=series,
        spec={field: value for field in SHAPING_FIELDS if (value := dig(resource, f"spec.{field}"))},
        token=token,
        default_image=None if spec.image else (before and before.origin.default_image) or default_image,
    )
    return {
        "origin": origin.to_json(),
        "image": spec.image or origin.default_image,
        "newer_image": default_image if origin.default_image not in (None, default_image) else None,
        "held": before.to_json() if before and before.origin == origin else None,
    }


def settle(prepared: Mapping[str, Any], template: Object, files: Mapping[str, str]) -> Object:
    """From what the roles have just rendered: what to use and store, and what waits for the owner."""
    rendered = {"origin": prepared["origin"], "template": template, "files": files}
    used = prepared["held"] or rendered
    changes = [f"the image {prepared['newer_image']}"] if prepared["newer_image"] else []
    if used != rendered:
        changes.append("a newer template")
    pending = (
        f"The operator has {' and '.join(changes)} for the pods; to update them, change spec.updateToken."
    )
    return {"used": used, "pending": pending if changes else None}
