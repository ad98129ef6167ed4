"""The server that is restored into, and loading SQL through its primary."""

import secrets
import time
from collections.abc import Sequence
from contextlib import closing, suppress

from operator_py.api.quantity import round_bytes
from operator_py.api.tasks import RestoreTask
from operator_py.backup import logical, pod
from operator_py.backup.errors import BackupError
from operator_py.backup.job import FAILURES, Stopped, explain
from operator_py.backup.members import UNREACHABLE, Members
from operator_py.backup.progress import say
from operator_py.backup.restore.sources import Dump
from operator_py.backup.tools import Tools
from operator_py.engines import ENGINES
from operator_py.engines.history import History
from operator_py.engines.member import OPERATOR_USER
from operator_py.engines.recovery import catalog, loading

_PRIMARY_SECONDS = 600
_ABSENT_SECONDS = 120
_LONGEST_STATEMENT = 3600  # dropping a large schema


class Destination:
    def __init__(self, task: RestoreTask) -> None:
        self.task = task
        self.members = Members(
            task.server,
            OPERATOR_USER,
            pod.ACCOUNTS / "operator-password",
            pod.TLS / "ca.crt",
            _LONGEST_STATEMENT,
        )

    def check(self, schemas: Sequence[str] | None, *, data_bytes: int = 0) -> None:
        """None stands for all that the server has. Asked before long work, and again before the change."""
        server = self.task.server
        if data_bytes > server.volume_bytes:
            raise BackupError(
                f"The backup holds about {round_bytes(data_bytes)}, and the volumes of {server.name} have "
                f"{round_bytes(server.volume_bytes)}; use a server with a larger storage.size."
            )
        with closing(self.members.primary(within=_PRIMARY_SECONDS).session) as session:
            occupied = catalog.occupied(session, catalog.schemas(session) if schemas is None else schemas)
        if occupied and not self.task.overwrite:
            raise BackupError(
                f"{server.name} has data in {', '.join(occupied[:10])}; to replace it, set overwrite: true."
            )

    def load(self, tools: Tools, dump: Dump) -> list[str]:
        """Returns what the owner should know."""
        primary = self.members.primary(within=_PRIMARY_SECONDS)
        session, toolkit, password = primary.session, self.members.toolkit, f"Aa1-{secrets.token_hex(14)}"
        if not loading.take_turn(session):
            raise BackupError(f"Another restore into {self.task.server.name} is under way.")
        self.check(dump.schemas)
        loading.admit_loader(ENGINES[self.task.server.kind], toolkit, session, dump.schemas, password)
        occupied = catalog.occupied(session, dump.schemas)
        drop = dump.schemas if dump.is_whole else [name for name in dump.created if name not in occupied]
        try:
            loading.begin(
                session,
                drop=catalog.schemas(session) if self.task.is_bootstrap else drop,
                create=[] if dump.is_whole else [name for name in dump.schemas if name not in dump.created],
            )
            logical.load(
                tools,
                toolkit,
                self.members.login(primary.host, loading.LOADER.name, password),
                dump.chunks(),
                schema=dump.default_schema,
                meanwhile=lambda: catalog.now(session),  # fails if the primary is lost
            )
            if dump.disabled_events is not None:
                catalog.wake_events(session, dump.schemas, disabled=dump.disabled_events)
            loading.end(session)
        except (*FAILURES, Stopped) as error:
            raise BackupError(
                f"{explain(error).rstrip('.')}. "
                "The data is half restored; restore again with overwrite: true."
            ) from error
        finally:
            with suppress(*UNREACHABLE):
                loading.lock_loader(session)
        notes = [f"Left out: {', '.join(dump.left_out)}."] if dump.left_out else []
        if definers := catalog.missing_definers(session, dump.schemas):
            notes.append(
                f"Some objects will not work until their definers exist: {', '.join(map(str, definers))}."
            )
        return notes + self.await_members(toolkit.executed(session))

    def await_members(self, wanted: History) -> list[str]:
        """For as long as they answer. One that is away catches up when it is back."""
        say("Waiting for every member to have the data.")
        heard = dict.fromkeys(self.members.names, time.monotonic())
        absent = []
        while heard:
            for name in list(heard):
                try:
                    with closing(self.members.member(name).session) as session:
                        heard[name] = time.monotonic()
                        if self.members.toolkit.executed(session).contains(wanted):
                            del heard[name]
                except UNREACHABLE:
                    if time.monotonic() > heard[name] + _ABSENT_SECONDS:
                        absent.append(f"{name} does not answer, and gets the data when it is back.")
                        del heard[name]
            time.sleep(0.3 if heard else 0)
        return absent
