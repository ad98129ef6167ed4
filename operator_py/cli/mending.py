"""`dba convert-tables` and `dba resume-events`."""

from typing import Annotated

import typer

from operator_py.cli.options import (
    CommandError,
    Context,
    Kubeconfig,
    Namespace,
    ServerName,
    Yes,
    confirm,
    one_line_for,
)

Timeout = Annotated[float, typer.Option(min=1, help="How long to wait, in seconds.")]


def convert_tables(
    server: ServerName,
    force: Annotated[
        bool, typer.Option("--force", help="Keep the primary's rows where a replica has others, or is away.")
    ] = False,
    yes: Yes = False,
    namespace: Namespace = "",
    timeout: Timeout = 86400,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Convert every MyISAM, Aria, MEMORY, ARCHIVE and CSV table to InnoDB. Writes to each wait meanwhile."""
    from operator_py.api.names import CONVERT_TABLES_ANNOTATION, FORCED
    from operator_py.cli.server import ServerHandle
    from operator_py.kube.client import ApiError, Client

    with one_line_for(ApiError, CommandError):
        handle = ServerHandle.find(Client.connect(kubeconfig, context), namespace, server)
        if force:
            confirm("Replicas whose rows differ from the primary's are rebuilt, and lose theirs.", given=yes)
        value = FORCED if force else "true"
        print(handle.request(CONVERT_TABLES_ANNOTATION, value, answer="ConvertTables", timeout=timeout))


def resume_events(
    server: ServerName,
    namespace: Namespace = "",
    timeout: Timeout = 120,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Enable the scheduled events that wait after a restore or a migration."""
    from operator_py.api.names import RESUME_EVENTS_ANNOTATION
    from operator_py.cli.server import ServerHandle
    from operator_py.kube.client import ApiError, Client

    with one_line_for(ApiError, CommandError):
        handle = ServerHandle.find(Client.connect(kubeconfig, context), namespace, server)
        print(handle.request(RESUME_EVENTS_ANNOTATION, "true", answer="ResumeEvents", timeout=timeout))
