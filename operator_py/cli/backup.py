"""`dba backup`."""

from enum import StrEnum
from typing import Annotated

import typer

from operator_py.cli.options import Context, Kubeconfig, Namespace, ServerName, Wait, one_line_for


class Method(StrEnum):
    LOGICAL = "Logical"
    PHYSICAL = "Physical"


def backup(
    server: ServerName,
    name: Annotated[str, typer.Option(help="The Backup's name. Default: the server's, and the time.")] = "",
    method: Annotated[
        Method | None, typer.Option(case_sensitive=False, help="Default: the policy's.")
    ] = None,
    incremental: Annotated[
        bool, typer.Option("--incremental", help="Store only the changes since the last physical backup.")
    ] = False,
    database: Annotated[
        list[str] | None, typer.Option(help="A schema to dump; repeat it. Default: all.")
    ] = None,
    verify: Annotated[
        bool | None, typer.Option(help="Restore it on a throwaway server. Default: as the policy says.")
    ] = None,
    wait: Wait = True,
    namespace: Namespace = "",
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Back a server up now, into the store of its policy."""
    from operator_py.api.kinds import BACKUP
    from operator_py.cli import runs
    from operator_py.cli.server import CommandError, ServerHandle
    from operator_py.kube.client import ApiError, Client

    with one_line_for(ApiError, CommandError):
        handle = ServerHandle.find(Client.connect(kubeconfig, context), namespace, server)
        spec = {
            "method": method,
            "incremental": incremental or None,
            "databases": database or None,
            "verify": verify,
        }
        runs.start(handle, BACKUP, name, spec, wait=wait, say=typer.echo)
