"""`dba restore`."""

from datetime import datetime
from typing import Annotated

import typer

from operator_py.cli.options import Context, Kubeconfig, Namespace, ServerName, Wait, one_line_for


def _with_zone(text: str) -> datetime:
    try:
        if (moment := datetime.fromisoformat(text)).tzinfo:
            return moment
    except ValueError:
        pass
    raise typer.BadParameter("give the time with its zone, such as 2026-12-24T18:30:00Z or ...18:30:00+02:00")


def restore(
    server: ServerName,
    backup: Annotated[
        str,
        typer.Option(help="The Backup. Default: the best of the server's own in the store of its policy."),
    ] = "",
    to_time: Annotated[
        datetime | None,
        typer.Option(parser=_with_zone, metavar="TIME", help="Replay commits from before this."),
    ] = None,
    to_gtid: Annotated[str | None, typer.Option(help="Replay commits up to and including this one.")] = None,
    database: Annotated[
        list[str] | None, typer.Option(help="A schema to restore; repeat it. Default: all.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace existing data.")] = False,
    wait: Wait = True,
    namespace: Namespace = "",
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Restore a backup into a running server, or recover it to an earlier moment."""
    from operator_py.api.kinds import RESTORE
    from operator_py.cli import runs
    from operator_py.cli.server import CommandError, ServerHandle
    from operator_py.kube.client import ApiError, Client

    with one_line_for(ApiError, CommandError):
        handle = ServerHandle.find(Client.connect(kubeconfig, context), namespace, server)
        spec = ({"backupRef": {"name": backup}} if backup else handle.own_store()) | {
            "targetRecoveryTime": to_time and to_time.isoformat(),
            "targetGtid": to_gtid,
            "databases": database or None,
            "overwrite": overwrite,
        }
        runs.start(handle, RESTORE, "", spec, wait=wait, say=typer.echo)
