"""Where backups are kept."""

from typing import Literal

from pydantic import ConfigDict, Field

from operator_py.api.model import Model, VolumeSize, rule, rules
from operator_py.api.references import ObjectName, SecretKeyRef

MAX_PATH_LENGTH = 512


class VolumeRequest(Model):
    storage: VolumeSize
    """The volume's size."""


class VolumeResources(Model):
    requests: VolumeRequest
    """What the volume must provide."""


class BackupVolume(Model):
    resources: VolumeResources | None = None
    """The volume's size. Default: that of a member's volume."""
    storage_class_name: ObjectName | None = None
    """The volume's StorageClass. Default: that of the members' volumes."""
    access_modes: list[Literal["ReadWriteOnce", "ReadWriteOncePod", "ReadWriteMany"]] = Field(
        default=["ReadWriteOnce"], min_length=1, max_length=3
    )
    """The volume's access modes. Default ReadWriteOnce."""


class BucketTls(Model):
    enabled: bool | None = None
    """Whether to use HTTPS. Default: true, unless the endpoint starts with http://."""
    ca_secret_key_ref: SecretKeyRef | None = None
    """The PEM certificates of a private CA, to trust in place of the public ones."""


class Bucket(Model):
    model_config = ConfigDict(
        json_schema_extra=rules(
            rule(
                "has(self.accessKeyIdSecretKeyRef) == has(self.secretAccessKeySecretKeyRef)",
                "accessKeyIdSecretKeyRef and secretAccessKeySecretKeyRef go together",
            ),
            rule(
                "has(self.accessKeyIdSecretKeyRef) != has(self.serviceAccountName)",
                "needs either an access key or serviceAccountName",
            ),
        )
    )

    bucket: str = Field(max_length=255, pattern=r"^[A-Za-z0-9][-A-Za-z0-9._]+$")
    """The bucket, which must exist."""
    endpoint: str = Field(
        max_length=300, pattern=r"^(https?://)?([A-Za-z0-9][-A-Za-z0-9.]*|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?/?$"
    )
    """The host and port, such as s3.eu-north-1.amazonaws.com. The bucket goes in the path of each request."""
    region: str = Field(default="us-east-1", max_length=64, pattern=r"^[A-Za-z0-9][-A-Za-z0-9]*$")
    """The region that requests are signed for. Default us-east-1."""
    prefix: str = Field(default="", max_length=MAX_PATH_LENGTH)
    """A folder in the bucket. Slashes at its ends do not count."""
    access_key_id_secret_key_ref: SecretKeyRef | None = None
    """The access key's id."""
    secret_access_key_secret_key_ref: SecretKeyRef | None = None
    """The access key's secret."""
    session_token_secret_key_ref: SecretKeyRef | None = None
    """The session token of a temporary key."""
    service_account_name: ObjectName | None = None
    """In place of a key: run as this ServiceAccount, and use the credentials that the cloud gives the pod.
    Only then is a token service or a metadata address asked."""
    tls: BucketTls = BucketTls()
    """How the endpoint is trusted."""


class BackupStorage(Model):
    model_config = ConfigDict(
        json_schema_extra=rules(
            rule("!(has(self.persistentVolumeClaim) && has(self.s3))", "takes a volume or a bucket, not both")
        )
    )

    persistent_volume_claim: BackupVolume | None = None
    """The volume N-backup, which outlives the server. The default."""
    s3: Bucket | None = None
    """A bucket of S3, or of a server that speaks its protocol."""


class ClaimRef(Model):
    claim_name: ObjectName
    """The name of a PersistentVolumeClaim in the same namespace."""


class VolumeSource(Model):
    persistent_volume_claim: ClaimRef
    """An existing claim."""
