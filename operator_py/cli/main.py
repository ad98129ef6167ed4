"""The table of commands, and kubectl's habits."""

import sys
from typing import Annotated

import typer

from operator_py import __version__
from operator_py.cli import (
    ansible_operator,
    backup,
    convert,
    doctor,
    install,
    mending,
    promote,
    rebuild,
    render,
    restart,
    restore,
    rotate,
    run,
    sql,
    status,
    switchover,
    usage,
    work,
)

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(status.status)
app.command()(doctor.doctor)
app.command()(sql.sql)
app.command()(switchover.switchover)
app.command()(promote.promote)
app.command()(rebuild.rebuild)
app.command()(mending.convert_tables)
app.command()(mending.resume_events)
app.command()(restart.restart)
app.command()(restart.approve)
app.command()(rotate.rotate)
app.command()(backup.backup)
app.command("backup list")(backup.list_backups)
app.command()(restore.restore)
app.command()(usage.usage)
app.command()(doctor.report)
app.command()(render.render)
app.command()(convert.convert)
app.command()(install.install)
app.command()(install.uninstall)
app.command()(install.manifests)
app.command()(run.run)
app.add_typer(ansible_operator.app, name="ansible-operator")
app.command(hidden=True)(work.work)

_WITH_VALUE = ("-n", "--namespace", "--context", "--kubeconfig")
_ALONE = ("-A", "--all-namespaces")


def _show_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def dba(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """An automated DBA for MariaDB and MySQL on OpenShift and Kubernetes."""


def in_order(words: list[str]) -> list[str]:
    """The command first: kubectl takes its common flags anywhere, and short ones with `=`."""
    flags, command = list[str](), list[str]()
    rest = [part for word in words for part in (word.split("=", 1) if word[:3] in ("-n=", "-o=") else [word])]
    while rest:
        if rest[0] in _WITH_VALUE and len(rest) > 1:
            flags += [rest.pop(0), rest.pop(0)]
        elif rest[0] in _ALONE or rest[0].partition("=")[0] in _WITH_VALUE:
            flags.append(rest.pop(0))
        elif not command or (command, rest[0]) == (["backup"], "list"):
            command = [" ".join([*command, rest.pop(0)])]
        else:
            break
    return [*command, *flags, *rest]


def main() -> None:
    words = in_order(sys.argv[1:])
    if not words:
        app(prog_name="dba")
    try:
        sys.exit(app(words, prog_name="dba", standalone_mode=False))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:
        where = context.command_path if (context := getattr(error, "ctx", None)) else "dba"
        print(f"dba: {' '.join(error.format_message().split())} See `{where} --help`.", file=sys.stderr)
        sys.exit(error.exit_code)
