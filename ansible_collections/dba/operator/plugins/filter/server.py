"""The filters of the server roles. Each is a plain function of `operator_py.plan`."""

from collections.abc import Callable, Mapping
from typing import Any

from operator_py.api.names import Names
from operator_py.plan import certificates, passwords, pods, yaml_text
from operator_py.plan.binding import binding


def with_generated(existing: Mapping[str, str | None]) -> dict[str, str]:
    return {account: password or passwords.generate() for account, password in existing.items()}


def application_binding(plan: Mapping[str, Any], password: str, ca: str) -> dict[str, str]:
    names, spec = Names(plan["kind"], plan["namespace"], plan["name"]), plan["spec"]
    return binding(names, database=spec["database"], user=spec["username"], password=password, ca=ca)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "binding": application_binding,
            "certificates": certificates.ensure,
            "quoted": yaml_text.quoted,
            "settle_pods": pods.settle,
            "with_generated": with_generated,
        }
