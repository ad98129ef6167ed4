"""A server that is not ours, which a new server copies and follows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import ConfigDict, Field

from operator_py.api.model import Model, rule, rules
from operator_py.api.names import CLIENT_PORT
from operator_py.api.references import NameRef, SecretKeyRef

FIELD = "spec.bootstrapFrom.external"
PASSWORD_KEY = "source-password"
CA_KEY = "source-ca.crt"
"""Both in the Secret `N-migration`, and among a Job's files. The CA is also in `N-tls`, for the members."""

_HOST = r"^([A-Za-z0-9]([-_.A-Za-z0-9]*[.A-Za-z0-9])?|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*)$"


class ExternalTls(Model):
    model_config = ConfigDict(
        json_schema_extra=rules(
            rule(
                "!has(self.serverCASecretRef) || (has(self.enabled) && self.enabled)",
                "needs enabled: true",
                field="serverCASecretRef",
            )
        )
    )

    enabled: bool | None = None
    """Whether connections to it use TLS. Default: they do if it offers TLS when it is first checked."""
    server_ca_secret_ref: NameRef | None = Field(default=None, alias="serverCASecretRef")
    """A Secret whose ca.crt vouches for its certificate, which must cover the host.
    Default: the certificate is not checked."""


class External(Model):
    host: str = Field(max_length=253, pattern=_HOST)
    """Its address or DNS name. A name without a dot is a Service in this namespace."""
    port: int = Field(default=CLIENT_PORT, ge=1, le=65535)
    """Its port. Default 3306."""
    username: str = Field(min_length=1, max_length=80, pattern=r"^[^\x00-\x1f]+$")
    """An account there that may read everything, and replicate."""
    password_secret_key_ref: SecretKeyRef
    """That account's password."""
    tls: ExternalTls = ExternalTls()
    """Whether it is reached over TLS, and how it is trusted."""

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def secrets(self) -> tuple[SecretKeyRef, NameRef | None]:
        return self.password_secret_key_ref, self.tls.server_ca_secret_ref

    @property
    def target(self) -> "Target":
        is_verified = self.tls.server_ca_secret_ref is not None
        return Target(self.host, self.port, self.username, bool(self.tls.enabled), is_verified)

    def with_tls(self, enabled: bool | None) -> "External":
        return self.model_copy(update={"tls": self.tls.model_copy(update={"enabled": enabled})})


class Target(NamedTuple):
    """As much of it as a member that replicates from it can say."""

    host: str
    port: int
    username: str
    is_encrypted: bool
    is_verified: bool


class Fingerprint(Model):
    """What tells the source from another server whose GTIDs look alike."""

    server: str
    """MySQL's `server_uuid`, or MariaDB's `server_id`. The other fields are MariaDB's."""
    boot: str = ""
    """Its host, and when it started."""
    binlog: str = ""
    began: int = 0
    """When that binlog was begun. Servers that one script has filled agree in everything else."""
    offset: int = 0
    least: int = 0
    most: int = 0
    """How many transactions lie before that binlog position. It was read between two counts."""


class Migration(Model):
    """What the topology loop is told of one."""

    source: External
    copied_at: str = ""
    """The source's GTIDs in the copy."""
    copied_from: Fingerprint | None = None


@dataclass(frozen=True)
class Endpoint:
    """All that it takes to log in there."""

    source: External
    namespace: str
    password: str = field(repr=False)
    authorities: str = field(default="", repr=False)

    @classmethod
    def read(cls, source: External, namespace: str, entries: Mapping[str, str]) -> "Endpoint | None":
        """With the entries of `N-migration`. None if that is missing."""
        password = entries.get(PASSWORD_KEY)
        return None if password is None else cls(source, namespace, password, entries.get(CA_KEY, ""))

    @property
    def qualified_host(self) -> str:
        """As it resolves from any namespace, and so from the operator's."""
        host = self.source.host
        return host if "." in host or ":" in host else f"{host}.{self.namespace}.svc"
