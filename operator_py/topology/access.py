"""How the operator reaches a server's members and logs in, as read from the server's Secrets."""

import hashlib
import hmac
import json
import socket
from base64 import b64decode
from dataclasses import astuple, dataclass, field

from operator_py.api.names import CLIENT_PORT, RESERVED_PORT, Names
from operator_py.engines.accounts import Accounts
from operator_py.engines.engine import Upstream
from operator_py.engines.member import OPERATOR_USER, REPLICATION_USER
from operator_py.engines.session import Session, trusting
from operator_py.kube.client import Client
from operator_py.kube.objects import Key, Object
from operator_py.kube.portforward import open_socket

_CONNECT_SECONDS = 2.0
_STATEMENT_SECONDS = 6.0


@dataclass(frozen=True)
class Access:
    client: Client
    names: Names
    ca: str
    accounts: Accounts
    operator_password: str = field(repr=False)
    replication_password: str = field(repr=False)

    @classmethod
    def read(
        cls, client: Client, names: Names, accounts: Object | None, tls: Object | None
    ) -> "Access | None":
        """None while a Secret is missing or incomplete, which the roles will mend."""

        def entry(secret: Object | None, key: str) -> str:
            return b64decode((secret or {})["data"][key]).decode()

        try:
            return cls(
                client=client,
                names=names,
                ca=entry(tls, "ca.crt"),
                accounts=Accounts(
                    database=entry(accounts, "app-database"),
                    username=entry(accounts, "app-username"),
                    password=entry(accounts, "app-password"),
                    root_password=entry(accounts, "root-password"),
                ),
                operator_password=entry(accounts, "operator-password"),
                replication_password=entry(accounts, "replication-password"),
            )
        except (KeyError, ValueError):
            return None

    @property
    def accounts_fingerprint(self) -> str:
        """Keyed, because it is stored in a ConfigMap, where a plain hash would let passwords be guessed."""
        content = json.dumps(astuple(self.accounts)).encode()
        return hmac.new(self.operator_password.encode(), content, hashlib.sha256).hexdigest()[:16]

    def upstream(self, member: str) -> Upstream:
        return Upstream(
            self.names.member_host(member), RESERVED_PORT, REPLICATION_USER, self.replication_password
        )

    def open(self, pod: str, address: str, port: int) -> socket.socket:
        if not self.client.in_cluster:
            return open_socket(self.client, Key(self.names.namespace, pod), port, timeout=_STATEMENT_SECONDS)
        sock = socket.create_connection(
            (address, port), timeout=_CONNECT_SECONDS
        )  # DNS lags behind a new pod
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return sock

    def log_in(self, member: str, address: str) -> Session:
        # A port forward arrives on the pod's loopback, where MySQL's reserved port cannot also listen.
        return Session(
            self.open(member, address, RESERVED_PORT if self.client.in_cluster else CLIENT_PORT),
            host=self.names.member_host(member),
            tls=trusting(self.ca),
            user=OPERATOR_USER,
            password=self.operator_password,
            timeout=_STATEMENT_SECONDS,
        )
