"""The spec that the MySQL and MariaDB kinds share.

Defaults live here and in `operator_py.plan`, not in the CRDs: OLM refuses an upgrade that changes a CRD's
default. It also refuses tighter bounds, so every bound is there from the start.
"""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from operator_py.api.backup import BackupPolicy
from operator_py.api.external import External
from operator_py.api.model import Model, VolumeSize, fixed_at_creation, rule, rules
from operator_py.api.provisions import CleanupPolicy
from operator_py.api.references import Metadata, NameRef, NamespaceName, ObjectName, Resources, SecretKeyRef
from operator_py.api.restore import Bootstrap
from operator_py.api.scheduling import Affinity, SpreadConstraint, Toleration

MAX_MEMBERS = 7
MAX_MY_CNF_LENGTH = 65536

Durability = Literal["Strict", "Preferred"]


class Storage(Model):
    size: VolumeSize | None = None
    """The size of each member's volume. It can grow. Default: 10Gi at creation, which is then kept."""
    storage_class_name: ObjectName | None = None
    """The volumes' StorageClass. Default: the cluster's."""


class Replication(Model):
    server_id_start_index: int = Field(default=10, ge=1, le=2**32 - MAX_MEMBERS)
    """The server_id of the first member; the others count up from it, or under Galera share it.
    Default 10. Fixed at creation, or with bootstrapFrom.external once the source has passed its checks."""
    gtid_domain_id: int | None = Field(default=None, ge=0, le=2**32 - 1)
    """MariaDB's gtid_domain_id. Default 0. Fixed at creation. MySQL has none."""
    durability: Durability | None = None
    """When no replica can acknowledge a commit, Strict stops writes and Preferred goes on with one copy.
    Default: Preferred for two members, Strict for more."""
    auto_failover: bool = True
    """Whether a replica is promoted when the primary is lost. Default true."""
    max_lag_seconds: int = Field(default=30, ge=0, le=31_536_000)
    """A replica that is further behind than this serves no reads. Default 30."""


class Galera(Model):
    enabled: bool = False
    """Whether the members form a Galera cluster, in place of a primary with semi-synchronous replicas.
    Default false. Fixed at creation."""


def _only_for(field: str, *types: str) -> dict[str, Any]:
    expression = f"!has(self.{field}) || (has(self.type) && self.type in {list(types)})"
    return rule(expression, f"needs the type {' or '.join(types)}", field=field)


class ServiceTemplate(Model):
    model_config = ConfigDict(
        json_schema_extra=rules(
            _only_for("externalTrafficPolicy", "NodePort", "LoadBalancer"),
            _only_for("loadBalancerClass", "LoadBalancer"),
            _only_for("loadBalancerSourceRanges", "LoadBalancer"),
            rule(
                "[self, oldSelf].exists(each, !has(each.type) || each.type != 'LoadBalancer') || "
                "(has(self.loadBalancerClass) ? self.loadBalancerClass : '') == "
                "(has(oldSelf.loadBalancerClass) ? oldSelf.loadBalancerClass : '')",
                "cannot change on a running load balancer; set the type to ClusterIP first",
                field="loadBalancerClass",
            ),
        )
    )

    type: Literal["ClusterIP", "NodePort", "LoadBalancer"] = "ClusterIP"
    """The Service's type. Default ClusterIP."""
    metadata: Metadata = Metadata()
    """Labels and annotations for the Service."""
    external_traffic_policy: Literal["Cluster", "Local"] | None = None
    """How outside traffic is routed, for NodePort and LoadBalancer."""
    load_balancer_class: str | None = None
    """The load balancer's implementation. Fixed for as long as the type is LoadBalancer."""
    load_balancer_source_ranges: list[str] | None = None
    """The client networks that the load balancer admits."""


class Tls(Model):
    model_config = ConfigDict(
        json_schema_extra=rules(
            rule(
                "!has(self.serverCASecretRef) || has(self.serverCertSecretRef)",
                "needs serverCertSecretRef",
                field="serverCASecretRef",
            )
        )
    )

    required: bool = False
    """Whether connections without TLS are refused. Default false."""
    server_cert_secret_ref: NameRef | None = None
    """A Secret with tls.crt and tls.key, such as cert-manager's. Default: the operator issues them."""
    server_ca_secret_ref: NameRef | None = Field(default=None, alias="serverCASecretRef")
    """A Secret whose ca.crt vouches for that certificate. Default: the certificate's own Secret."""


class NetworkPolicy(Model):
    enabled: bool = False
    """Whether only the server's own pods and the operator reach any port but 3306. Default false."""


class Metrics(Model):
    enabled: bool = False
    """Whether mysqld_exporter runs for the members, in a pod of its own. Default false."""
    service_monitor_labels: dict[str, str] = {}
    """Labels for the ServiceMonitor, by which a Prometheus selects it."""


class UpdateStrategy(Model):
    approval: Literal["Automatic", "Manual"] = "Automatic"
    """With Manual, a rollout stops before the primary until `dba approve`. Default Automatic."""
    skip_preflight: bool = False
    """Whether a new image or version goes to the members with no trial and no backup first. Default false."""


class Jobs(Model):
    resources: Resources | None = None
    """The CPU and memory of each container, but for a throwaway server, which has a member's.
    Default: requests of 50m and 64Mi, and a limit of 1Gi."""
    pod_metadata: Metadata = Metadata()
    """Labels and annotations for these pods."""


class ServerSpec(Model):
    model_config = ConfigDict(
        json_schema_extra=rules(
            fixed_at_creation("database", "'app'"),
            fixed_at_creation("username", "'app'"),
            fixed_at_creation("replication.gtidDomainId", "0"),
            fixed_at_creation("galera.enabled", "false"),
            rule(
                "!has(self.galera) || !has(self.galera.enabled) || !self.galera.enabled"
                " || !has(self.replication) || !has(self.replication.maxLagSeconds)",
                "does not apply to Galera, which slows its writer down for a member that lags",
                field="replication.maxLagSeconds",
            ),
        )
    )

    replicas: int = Field(default=1, ge=1, le=MAX_MEMBERS)
    """The number of members, the primary included. Default 1."""
    version: str | None = Field(default=None, max_length=32)
    """The release series, quoted: "8.0" or "8.4" for MySQL; "10.11", "11.4" or "11.8" for MariaDB.
    A later one upgrades the server. Default: the newest at creation, which is then kept."""
    image: str | None = Field(default=None, max_length=512, pattern=r"^[A-Za-z0-9][-A-Za-z0-9._:/@]*$")
    """The server's image, which must be of that series.
    Default: the operator's at creation, which is then kept."""
    update_token: str | None = Field(default=None, max_length=64)
    """Any new value, such as the time, takes the update that status.pendingUpdate describes."""
    update_strategy: UpdateStrategy = UpdateStrategy()
    """How a change reaches the members."""
    suspend: bool = False
    """Whether the operator keeps its hands off: it applies no edit, and does not fail over. Default false."""
    hibernate: bool = False
    """Whether the members are stopped, with their data kept. Default false."""
    cleanup_policy: CleanupPolicy = "Retain"
    """With Delete, the members' volumes and Secrets go with this resource. Backups stay. Default Retain."""
    storage: Storage = Storage()
    """Each member's persistent volume."""
    my_cnf: str = Field(default="", max_length=MAX_MY_CNF_LENGTH)
    """Option-file text for the server. Options that the operator owns are refused by name."""
    database: str = Field(default="app", min_length=1, max_length=64)
    """The application's schema. Default app. Fixed at creation."""
    username: str = Field(default="app", min_length=1, max_length=32)
    """The application's account, with all privileges on that schema. Default app. Fixed at creation."""
    root_password_secret_key_ref: SecretKeyRef | None = None
    """Root's password. Generated when absent."""
    password_secret_key_ref: SecretKeyRef | None = None
    """The application's password. Generated when absent."""
    allowed_namespaces: list[NamespaceName] = Field(default=[], max_length=100)
    """Other namespaces whose Databases, Users, Grants and SqlJobs may name this server.
    Each is trusted with all its data. Default: none."""
    tls: Tls = Tls()
    """The certificate, and whether clients must use it."""
    network_policy: NetworkPolicy = NetworkPolicy()
    """Closes the internal ports."""
    metrics: Metrics = Metrics()
    """The engine's own metrics, for Prometheus."""
    backup: bool | None = None
    """Whether scheduled backups run, and binlogs are archived. Default: true when backupPolicy is given."""
    backup_policy: BackupPolicy | None = None
    """When and where to back up."""
    bootstrap_from: Bootstrap | None = None
    """Where an empty server gets its data. No client can log in until it has. Ignored if it has data."""
    replication: Replication = Replication()
    """How members replicate and fail over."""
    galera: Galera = Galera()
    """Synchronous replication, for MariaDB."""
    resources: Resources | None = None
    """The server's CPU and memory. Its memory settings follow the limit, or else the request.
    Default: requests of 100m and 512Mi, and a limit of 1Gi."""
    affinity: Affinity = Affinity()
    """Where members run. By default they prefer different nodes."""
    node_selector: dict[str, str] = {}
    """Labels that the nodes of members and backups must have."""
    tolerations: list[Toleration] = []
    """Taints that members and backups tolerate."""
    topology_spread_constraints: list[SpreadConstraint] = []
    """How members spread over zones or other locations."""
    priority_class_name: ObjectName | None = None
    """The members' PriorityClass."""
    image_pull_secrets: list[NameRef] = []
    """Secrets for pulling images."""
    pod_metadata: Metadata = Metadata()
    """Labels and annotations for the members' pods."""
    termination_grace_period_seconds: int | None = Field(default=None, ge=30, le=86400)
    """How long a member may take to hand over and shut down. Default 120."""
    jobs: Jobs = Jobs()
    """The pods that back up, restore, archive, export metrics and try out a change."""
    primary_service: ServiceTemplate = ServiceTemplate()
    """The Service for writes."""
    secondary_service: ServiceTemplate = ServiceTemplate()
    """The Service for reads."""

    @property
    def external(self) -> External | None:
        return self.bootstrap_from.external if self.bootstrap_from else None

    @property
    def backs_up(self) -> bool:
        return self.backup if self.backup is not None else self.backup_policy is not None

    @property
    def archives(self) -> bool:
        return self.backs_up and self.backup_policy is not None and self.backup_policy.archive_binlogs
