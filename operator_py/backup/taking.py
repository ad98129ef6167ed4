"""A backup Job: choose a member, store its data, write the manifest last, verify, and apply retention."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from operator_py.api.quantity import round_bytes
from operator_py.api.tasks import BackupTask, Outcome
from operator_py.backup import logical, pod, retention
from operator_py.backup.archive.chains import Archive
from operator_py.backup.errors import BackupError
from operator_py.backup.manifest import MANIFEST_NAME, VERIFICATION_NAME, Contents, Manifest, Origin
from operator_py.backup.members import Member, Members
from operator_py.backup.packing import StoredFile, check_key, pack
from operator_py.backup.physical import METHODS
from operator_py.backup.progress import counted, say
from operator_py.backup.shelf import BACKUPS, Backup, Shelf, new_name
from operator_py.backup.stage import Stage
from operator_py.backup.tools import Tools
from operator_py.backup.verifying import verify
from operator_py.engines.dumps import DumpReader
from operator_py.engines.history import History
from operator_py.engines.member import BACKUP_USER
from operator_py.engines.recovery import catalog, loading

_PRIMARY_SECONDS = 120


@dataclass(frozen=True)
class _Taken:
    data: StoredFile
    gtid: str
    moment: datetime
    digests: dict[str, str]
    lsn: int | None = None


def back_up(task: BackupTask, tools: Tools) -> Outcome:
    shelf = Shelf(pod.store_of(task.place), f"{task.server.folder}/{BACKUPS}", pod.keys_of(task.place))
    members = Members(task.server, BACKUP_USER, pod.ACCOUNTS / "backup-password", pod.TLS / "ca.crt")
    stage, name = Stage(tools, members.toolkit), new_name(datetime.now(UTC))
    shelf.names()  # a store that cannot be reached should cost the server nothing
    # Before as well as after: a store that is full would otherwise stay so, whatever the policy says.
    removed, _ = _tidy(task, shelf)
    try:
        backup = Backup(name, _Taking(task, shelf, members, stage, name).run())
        verification = verify(stage, shelf, backup) if task.verify else None
        if verification:
            shelf.write(name, VERIFICATION_NAME, verification)
    except BaseException:
        with suppress(BackupError):
            shelf.remove(name)
        raise
    manifest, (more, trouble) = backup.manifest, _tidy(task, shelf)
    size = manifest.data.size + manifest.contents.size
    sentences = [
        f"Stored {round_bytes(size)} at {shelf.url(name)}.",
        verification.message if verification else "",
        trouble,
    ]
    return Outcome(
        message=" ".join(filter(None, sentences)),
        verified=verification.passed if verification else None,
        path=shelf.path(name),
        location=shelf.url(name),
        gtid=manifest.gtid,
        member=manifest.origin.member,
        method=manifest.method,
        parent=manifest.parent,
        size=size,
        removed=removed + more,
    )


def _tidy(task: BackupTask, shelf: Shelf) -> tuple[list[str], str]:
    """What was removed, and why not more. A key that may not delete must still be able to back up."""
    if task.retention is None:
        return [], ""
    try:
        return retention.apply(shelf, Archive(shelf.store, task.server.folder), task.retention), ""
    except BackupError as error:
        return [], f"Old backups were not removed: {error}"


@dataclass(frozen=True)
class _Taking:
    task: BackupTask
    shelf: Shelf
    members: Members
    stage: Stage
    name: str

    def run(self) -> Manifest:
        task, started = self.task, datetime.now(UTC)
        primary = self._primary()
        parent = self._latest_link()
        source = self.members.up_to_date(primary, prefer=parent.manifest.origin.member if parent else None)
        session, method = source.session, METHODS[self.members.toolkit.physical_format]
        if parent and not method.can_build_on(parent.manifest, self.members, source):
            say(f"{source.name} cannot build on {parent.name}, so this backup is a full one.")
            parent = None
        schemas = self._schemas(source)
        objects, disabled = catalog.objects(session, schemas), catalog.disabled_events(primary.session)
        with ExitStack() as stack:
            if parent:
                stack.enter_context(self.shelf.holding(parent))
            taken = self._dump(source, schemas) if task.method == "Logical" else self._copy(source, parent)
            self._primary().session.close()
            # What came or went meanwhile may be in the backup or not.
            session = self.members.member(source.name).session
            objects &= catalog.objects(session, schemas)
            contents = Contents(
                schemas=schemas, objects=sorted(objects), digests=taken.digests, disabled_events=disabled
            )
            manifest = Manifest(
                method=task.method,
                origin=self._origin(source, catalog.version(session)),
                started=started,
                moment=taken.moment,
                gtid=taken.gtid,
                databases=task.databases,
                parent=parent.name if parent else None,
                lsn=taken.lsn,
                data_bytes=catalog.data_bytes(session, schemas),
                data=taken.data,
                contents=self._pack("contents.json", iter([contents.to_bytes()])),
                completed=datetime.now(UTC),
            )
            self.shelf.write(self.name, MANIFEST_NAME, manifest)
        return manifest

    def _primary(self) -> Member:
        primary = self.members.primary(within=_PRIMARY_SECONDS)
        if loading.is_under_way(primary.session):
            raise BackupError(
                f"A restore into {self.task.server.name} is under way; back up when it has ended."
            )
        return primary

    def _latest_link(self) -> Backup | None:
        """The last physical backup, if its chain has room for another and all of it can be opened."""
        if not self.task.incrementals:
            return None
        physical = [backup for backup in self.shelf.backups() if backup.manifest.method == "Physical"]
        try:
            lineage = self.shelf.lineage(physical[-1]) if physical else []
            for backup in lineage:
                check_key(backup.manifest.data, self.shelf.keys)
        except BackupError:
            return None
        is_sound = all(
            each.verified is not False and each.manifest.origin.series == self.task.server.series
            for each in lineage
        )
        return lineage[-1] if is_sound and 0 < len(lineage) <= self.task.incrementals else None

    def _schemas(self, source: Member) -> list[str]:
        present = catalog.schemas(source.session)
        if missing := [name for name in self.task.databases or () if name not in present]:
            raise BackupError(f"{self.task.server.name} has no schema {missing[0]!r} to back up.")
        if not present and self.task.method == "Logical":
            raise BackupError(f"{self.task.server.name} has no schema to back up.")
        return sorted(set(self.task.databases or present))

    def _dump(self, source: Member, schemas: list[str]) -> _Taken:
        moments: list[datetime] = []

        def chunks() -> Iterator[bytes]:
            login, toolkit = self.members.login(source.host), self.members.toolkit
            for chunk in logical.dump(
                self.stage.tools, toolkit, login, source.session, schemas, with_position=True
            ):
                if not moments:  # the tool writes nothing before it has its snapshot
                    moments.append(catalog.now(source.session))
                    if self._schemas(source) != schemas:
                        raise BackupError(
                            "A schema was created or dropped just as the dump began; try again."
                        )
                yield chunk

        reader = DumpReader(from_tool=True)
        data = self._pack(logical.STEM, reader.clean(counted(chunks(), f"Dumping {source.name}")))
        if reader.gtid is None:
            raise BackupError("The dump does not say which transactions it holds.")
        return _Taken(data, str(History.parse(reader.gtid)), moments[0], reader.digests)

    def _copy(self, source: Member, parent: Backup | None) -> _Taken:
        method = METHODS[self.members.toolkit.physical_format]
        copy = method.take(self.stage, self.members, source, parent.manifest if parent else None)
        data = self._pack(copy.stem, counted(copy.chunks, f"Storing the data of {source.name}"))
        return _Taken(data, copy.gtid, catalog.now(self.members.member(source.name).session), {}, copy.lsn)

    def _pack(self, stem: str, chunks: Iterator[bytes]) -> StoredFile:
        return pack(self.shelf.store, self.shelf.path(self.name), stem, chunks, self.shelf.keys)

    def _origin(self, source: Member, version: str) -> Origin:
        server = self.task.server
        return Origin(
            kind=server.kind,
            namespace=server.namespace,
            server=server.name,
            series=server.series,
            version=version,
            member=source.name,
            volume=source.volume,
        )
