"""What the commands share: how to name a cluster, and how to fail."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

Kubeconfig = Annotated[
    Path | None,
    typer.Option(help="The kubeconfig. Default: $KUBECONFIG, the pod's service account, ~/.kube/config."),
]
Context = Annotated[str | None, typer.Option(help="The kubeconfig's context. Default: its current one.")]
Namespace = Annotated[str, typer.Option("--namespace", "-n", help="Default: the context's.")]
ServerName = Annotated[str, typer.Argument(help="The name of a MySQL or MariaDB.")]
Wait = Annotated[bool, typer.Option(help="Follow it to its end, and fail if it does.")]


@contextmanager
def one_line_for(*expected: type[Exception]) -> Iterator[None]:
    """Ends the command with the error's own sentence, and no traceback."""
    try:
        yield
    except expected as error:
        print(f"dba: {error}", file=sys.stderr)
        raise typer.Exit(1) from None
