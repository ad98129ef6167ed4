"""The servers that the release makes. Two are its own examples, so those need no members of their own."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from pyrage import x25519

from tests.e2e.backups.conftest import KEY, NEVER
from tests.e2e.galera.members import GALERA
from tests.e2e.s3 import S3
from tests.e2e.server import Server, kubectl, put_secret

NAMES = ("mariadb", "mysql", "galera")


class Members(NamedTuple):
    """Differs after any restart, failover or switchover."""

    primary: str
    containers: list

    @classmethod
    def of(cls, server):
        return cls(server.primary, server.containers())


def create(client, namespace, examples):
    """Three members each. MySQL archives to an encrypted bucket, and the others to their backup PVCs."""
    put_secret(client, namespace, KEY["name"], identity=f"{x25519.Identity.generate()}\n")
    bucket = {"storage": {"s3": S3(client, namespace).start().bucket(namespace)}}

    def example(kind, name, **policy):
        kubectl("apply", f"--namespace={namespace}", f"--filename={examples / kind.lower()}.yaml")
        server = Server(client, kind, namespace, name)
        # Under another field manager, so that the example can be applied again as it is.
        patch = {"spec": {"backupPolicy": {"archiveBinlogs": True} | policy}}
        client.patch(server.kind, server.key, patch, manager="test")
        return Server.found(client, kind, namespace, name)

    mysql = example("MySQL", "mysql-instance", schedule=NEVER, encryptionKeySecretKeyRef=KEY, **bucket)
    mariadb = example("MariaDB", "shop")
    policy = {"schedule": NEVER, "archiveBinlogs": True}
    galera = Server(client, "MariaDB", namespace, "galera", **GALERA, backupPolicy=policy).apply()
    return side_by_side(Server.current, dict(zip(NAMES, (mariadb, mysql, galera), strict=True)))


def side_by_side(work, servers, *arguments):
    """Call `work` for all servers at once, each with its own entry of any further dictionary."""

    def call(name):
        try:
            return work(servers[name], *(each[name] for each in arguments))
        except BaseException as error:
            error.add_note(f"The server is {name}.")
            raise

    with ThreadPoolExecutor(len(servers)) as pool:
        return dict(zip(servers, pool.map(call, servers), strict=True))
