"""The table of kinds. The CRDs, RBAC, bundle and API reference each follow from a row here."""

from dataclasses import dataclass, field
from typing import Any

from operator_py.api.backup import BackupSpec, BackupStatus, RestoreStatus
from operator_py.api.model import Model, fixed_at_creation, rule
from operator_py.api.names import GROUP, MAX_NAME_LENGTH, VERSION
from operator_py.api.provisions import (
    DatabaseSpec,
    DatabaseStatus,
    GrantSpec,
    GrantStatus,
    UserSpec,
    UserStatus,
)
from operator_py.api.restore import RestoreSpec
from operator_py.api.server import ServerSpec
from operator_py.api.sql_job import SqlJobSpec, SqlJobStatus
from operator_py.api.status import ServerStatus
from operator_py.kube.objects import Kind


@dataclass(frozen=True)
class Column:
    name: str
    path: str
    type: str = "string"
    wide: bool = False


@dataclass(frozen=True)
class CustomKind:
    name: str
    plural: str
    description: str
    spec: type[Model]
    status: type[Model]
    columns: tuple[Column, ...]
    makes: tuple[str, ...]
    """The kinds of object that its roles make."""
    basic_fields: tuple[str, ...] = ()
    """The fields of the spec that OpenShift's form shows at first, in that order. Empty means all."""
    short_names: tuple[str, ...] = ()
    scalable: bool = False
    rules: list[dict[str, Any]] = field(default_factory=list)
    """CEL rules over the whole object."""

    @property
    def kind(self) -> Kind:
        return Kind(GROUP, VERSION, self.name)


def _migrates(root: str) -> str:
    return f"has({root}.spec) && has({root}.spec.bootstrapFrom) && has({root}.spec.bootstrapFrom.external)"


def _server(name: str, plural: str, *own_rules: dict[str, Any]) -> CustomKind:
    return CustomKind(
        name=name,
        plural=plural,
        description=f"A replicated, backed-up {name} server.",
        spec=ServerSpec,
        status=ServerStatus,
        columns=(
            Column("Phase", ".status.phase"),
            Column("Available", ".status.availableReplicas", "integer"),
            Column("Primary", ".status.currentPrimary"),
            Column("Version", ".status.version"),
            Column("Reconciled", '.status.conditions[?(@.type=="Reconciled")].status'),
            Column("Last backup", ".status.lastSuccessfulBackupTime", "date"),
            Column("Age", ".metadata.creationTimestamp", "date"),
            Column("Message", '.status.conditions[?(@.type=="Healthy")].message', wide=True),
        ),
        makes=(
            *("StatefulSet", "Pod", "Service", "ConfigMap", "Secret", "PersistentVolumeClaim"),
            *("CronJob", "Deployment", "NetworkPolicy", "PodDisruptionBudget"),
        ),
        basic_fields=("replicas", "version", "storage", "database", "username", "backup", "backupPolicy"),
        scalable=True,
        rules=[
            rule(
                f"size(self.metadata.name) <= {MAX_NAME_LENGTH}",
                f"metadata.name must have at most {MAX_NAME_LENGTH} characters",
            ),
            rule(
                "self.metadata.name.matches('^[a-z][-a-z0-9]*$')",
                "metadata.name must start with a letter and hold no dot, as it names Services",
            ),
            # So that a clash with the source's ids, which is found before any member exists, can be mended.
            fixed_at_creation(
                "spec.replication.serverIdStartIndex",
                "10",
                unless=f"{_migrates('oldSelf')} && !(has(oldSelf.status) && has(oldSelf.status.replicas))",
            ),
            *own_rules,
        ],
    )


MYSQL = _server(
    "MySQL",
    "mysqls",
    rule(
        "!has(self.spec) || !has(self.spec.replication) || !has(self.spec.replication.gtidDomainId)",
        "only MariaDB has GTID domains",
        field="spec.replication.gtidDomainId",
    ),
    rule(
        "!has(self.spec) || !has(self.spec.galera) || !has(self.spec.galera.enabled)"
        " || !self.spec.galera.enabled",
        "only MariaDB has Galera",
        field="spec.galera",
    ),
)
MARIADB = _server(
    "MariaDB",
    "mariadbs",
    rule(
        f"!({_migrates('self')} && has(self.spec.galera) && has(self.spec.galera.enabled)"
        " && self.spec.galera.enabled)",
        "cannot be used with galera.enabled; migrate into a replicated server",
        field="spec.bootstrapFrom.external",
    ),
)

BACKUP = CustomKind(
    name="Backup",
    plural="backups",
    short_names=("dbbackup",),
    description="One backup of a MySQL or MariaDB. Deleting it keeps its files.",
    spec=BackupSpec,
    status=BackupStatus,
    columns=(
        Column("Server", ".spec.serverRef.name"),
        Column("Phase", ".status.phase"),
        Column("Verified", '.status.conditions[?(@.type=="Verified")].status'),
        Column("Method", ".status.method"),
        Column("Size", ".status.size"),
        Column("Duration", ".status.duration"),
        Column("Age", ".metadata.creationTimestamp", "date"),
        Column("GTID", ".status.gtid", wide=True),
        Column("Location", ".status.location", wide=True),
        Column("Message", ".status.message", wide=True),
    ),
    makes=("Job", "Pod"),
    basic_fields=("serverRef", "method", "verify"),
)
RESTORE = CustomKind(
    name="Restore",
    plural="restores",
    short_names=("dbrestore",),
    description="Loads a backup or a dump into a MySQL or MariaDB, once.",
    spec=RestoreSpec,
    status=RestoreStatus,
    columns=(
        Column("Server", ".spec.serverRef.name"),
        Column("Phase", ".status.phase"),
        Column("Duration", ".status.duration"),
        Column("Age", ".metadata.creationTimestamp", "date"),
        Column("Message", ".status.message"),
    ),
    makes=("Job", "Pod"),
    basic_fields=("serverRef", "backupRef", "targetRecoveryTime", "overwrite"),
)


def _provision_columns(*own: Column) -> tuple[Column, ...]:
    ready = '.status.conditions[?(@.type=="Ready")]'
    return (
        Column("Server", ".spec.serverRef.name"),
        Column("Ready", f"{ready}.status"),
        *own,
        Column("Age", ".metadata.creationTimestamp", "date"),
        Column("Message", f"{ready}.message"),
    )


def _short_enough_to_name(kind: str, suffix: str) -> dict[str, Any]:
    most = 253 - len(suffix)
    return rule(
        f"size(self.metadata.name) <= {most}",
        f"metadata.name must have at most {most} characters, as it names a {kind}",
    )


DATABASE = CustomKind(
    name="Database",
    plural="databases",
    description="A schema on a MySQL or MariaDB. Deleting it keeps the data, unless cleanupPolicy is Delete.",
    spec=DatabaseSpec,
    status=DatabaseStatus,
    columns=_provision_columns(
        Column("Schema", ".status.name"), Column("Collation", ".status.collate", wide=True)
    ),
    makes=(),
)
USER = CustomKind(
    name="User",
    plural="users",
    short_names=("dbuser",),
    description="An account on a MySQL or MariaDB, and a Secret with its connection details.",
    spec=UserSpec,
    status=UserStatus,
    columns=_provision_columns(
        Column("Account", ".status.name"), Column("Secret", ".status.binding.name", wide=True)
    ),
    makes=("Secret",),
    basic_fields=("serverRef", "name", "passwordSecretKeyRef"),
    rules=[_short_enough_to_name("Secret", "-user")],
)
GRANT = CustomKind(
    name="Grant",
    plural="grants",
    description="Privileges of an account. The account has the sum of its Grants, and nothing else.",
    spec=GrantSpec,
    status=GrantStatus,
    columns=_provision_columns(
        Column("Username", ".spec.username"),
        Column("Database", ".spec.database"),
        Column("Table", ".status.granted.table", wide=True),
        Column("Privileges", ".spec.privileges", wide=True),
    ),
    makes=(),
)
SQL_JOB = CustomKind(
    name="SqlJob",
    plural="sqljobs",
    description="Runs a script on the primary of a MySQL or MariaDB: at most once, or on a schedule.",
    spec=SqlJobSpec,
    status=SqlJobStatus,
    columns=(
        Column("Server", ".spec.serverRef.name"),
        Column("Phase", ".status.phase"),
        Column("Next run", ".status.nextScheduleTime"),
        Column("Age", ".metadata.creationTimestamp", "date"),
        Column("Message", ".status.message"),
    ),
    makes=("Job", "CronJob", "ConfigMap", "Pod"),
    basic_fields=("serverRef", "sql", "database", "username", "schedule"),
    rules=[
        _short_enough_to_name("ConfigMap", "-sqljob"),
        rule(
            "has(self.spec.schedule) || !has(oldSelf.status) || !has(oldSelf.status.phase) "
            "|| !(oldSelf.status.phase in ['Running', 'Complete']) || self.spec == oldSelf.spec",
            "the script has started, and an edit would not run it again; create another object",
            field="spec",
        ),
    ],
)

SERVER_KINDS = (MYSQL, MARIADB)
KINDS = (*SERVER_KINDS, BACKUP, RESTORE, DATABASE, USER, GRANT, SQL_JOB)
