"""`dba sql`: the server's own client, through `kubectl exec`. No password passes through this machine."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from operator_py.cli.options import CommandError, Context, Kubeconfig, Namespace, ServerName, one_line_for

# The client shares the server's memory. With a limit of its own, a large result ends only the client.
_START = """
account=$1 client=$2; shift 2
ulimit -d 262144
[[ $client == mysql ]] && tls=--ssl-mode=VERIFY_IDENTITY || tls=--ssl-verify-server-cert
export MYSQL_PWD MYSQL_HISTFILE=/dev/null LANG=C.UTF-8
IFS= read -r -d '' MYSQL_PWD <"/etc/dba/accounts/$account-password"
exec "$client" --no-defaults --ssl-ca=/etc/dba/tls/ca.crt "$tls" --default-character-set=utf8mb4 "$@"
"""
_ABOUT_THE_ROLE = (
    "dba: Root has that privilege only after SET ROLE dba_admin, as it allows writes that no replica gets. "
    "Set variables in spec.myCnf. Make a dump with --set-gtid-purged=OFF, or load it with a Restore.\n"
)


class Account(StrEnum):
    ROOT = "root"
    APP = "app"


def sql(
    server: ServerName,
    execute: Annotated[str | None, typer.Option("--execute", "-e", help="Run this, and end.")] = None,
    account: Annotated[Account, typer.Option("--as", help="Whose password to log in with.")] = Account.ROOT,
    database: Annotated[str, typer.Option("--database", "-D", help="Default: the application's.")] = "",
    member: Annotated[str, typer.Option(help="Default: the primary.")] = "",
    namespace: Namespace = "",
    kubeconfig: Kubeconfig = None,
    context: Context = None,
) -> None:
    """Open a SQL shell, or run a piped script. That ends at its first error."""
    from operator_py.api.names import CONTAINER, Names
    from operator_py.cli.server import ServerHandle
    from operator_py.engines.dumps.source import DumpError, decoded
    from operator_py.kube.client import ApiError, Client
    from operator_py.kube.objects import dig

    with one_line_for(ApiError, CommandError, DumpError, OSError):
        resource = ServerHandle.find(Client.connect(kubeconfig, context), namespace, server).read()
        names, member = Names.of_server(resource), member or dig(resource, "status.currentPrimary", "")
        if member not in (
            members := [each["name"] for each in dig(resource, "status.replication.members", [])]
        ):
            cause = (
                f"no member {member}; choose from {', '.join(members)}"
                if member and members
                else "no primary yet"
            )
            raise CommandError(f"{server} has {cause}. See `dba status {server}`.")
        if not (kubectl := shutil.which("kubectl") or shutil.which("oc")):
            raise CommandError("This command needs kubectl or oc; put one on PATH.")
        is_shell, is_typed = execute is None and sys.stdin.isatty(), sys.stdout.isatty()
        cluster = {
            "kubeconfig": kubeconfig,
            "context": context,
            "namespace": names.namespace,
            "container": CONTAINER,
        }
        options = {
            "host": names.member_host(member),
            "user": "root" if account is Account.ROOT else dig(resource, "spec.username", "app"),
            "database": database or dig(resource, "spec.database", "app"),
        }
        manner = [f"--prompt={member} \\d> "] if is_shell else ["--table"] if is_typed else ["--quick"]
        command = [
            *(kubectl, "exec", "-it" if is_shell else "-i", *_flags(cluster), member, "--"),
            *("bash", "-c", _START, "dba", account, names.kind.lower(), *_flags(options), *manner),
        ]
        if is_shell:
            raise typer.Exit(subprocess.call(command))
        script = (
            [execute.encode()] if execute is not None else iter(partial(sys.stdin.buffer.read, 1 << 16), b"")
        )
        raise typer.Exit(_feed(command, decoded(script), is_root=account is Account.ROOT))


def _flags(values: Mapping[str, object]) -> list[str]:
    return [f"--{name}={value}" for name, value in values.items() if value]


def _feed(command: Sequence[str], script: Iterable[bytes], *, is_root: bool) -> int:
    """Only once it has all been read: the client would run a last statement that was cut short."""
    from operator_py.engines.scripts import check_committed

    with tempfile.TemporaryFile() as whole:

        def from_the_start() -> Iterable[bytes]:
            whole.seek(0)
            return iter(partial(whole.read, 1 << 20), b"")

        whole.writelines(script)
        check_committed(from_the_start)
        whole.flush()
        os.lseek(whole.fileno(), 0, os.SEEK_SET)
        with subprocess.Popen(
            command, stdin=whole, stderr=subprocess.PIPE, text=True, errors="replace"
        ) as client:
            for line in client.stderr or ():
                needs_role = is_root and re.match("ERROR 1227 .*(SUPER|BINLOG ADMIN|VARIABLES_ADMIN)", line)
                sys.stderr.write(line + _ABOUT_THE_ROLE if needs_role else line)
        return client.returncode
