"""`dba.operator.plan`: checks the resource in `server` against the cluster, and returns its plan."""

from typing import Any

from ansible.plugins.action import ActionBase

from operator_py.kube.client import Client
from operator_py.kube.objects import Object
from operator_py.plan.action import result_of
from operator_py.plan.platform import Platform
from operator_py.plan.server import make_plan, read
from operator_py.plan.survey import survey


def _plan(client: Client, server: Object, platform: Platform) -> Object:
    return make_plan(server, survey(client, *read(server)), platform)


class ActionModule(ActionBase):  # type: ignore[misc]
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        _, arguments = self.validate_argument_spec({"server": {"type": "dict", "required": True}})
        return result_of(_plan, arguments["server"])
