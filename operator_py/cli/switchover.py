"""`dba switchover`."""

from typing import Annotated

import typer

from operator_py.cli.options import Context, Kubeconfig, Namespace, ServerName, one_line_for


def switchover(
    server: ServerName,
    to: Annotated[
        str, typer.Option(help="The member that takes over. Default: the replica with least lag.")
    ] = "",
    namespace: Namespace = "",
    timeout: Annotated[float, typer.Option(min=1, help="How long to wait, in seconds.")] = 60,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Make a replica the primary, losing no commit. It is rolled back if it takes over 30 seconds."""
    from operator_py.cli.server import CommandError, ServerHandle
    from operator_py.kube.client import ApiError, Client

    with one_line_for(ApiError, CommandError):
        handle = ServerHandle.find(Client.connect(kubeconfig, context), namespace, server)
        handle.switch_over(to, timeout=timeout, say=print)
