"""How the operator reaches a server's members and logs in, as read from the server's Secrets."""

import socket
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from operator_py.api.names import CLIENT_PORT, RESERVED_PORT, Names
from operator_py.api.passwords import Password
from operator_py.api.tls import ServedTls
from operator_py.engines.accounts import Accounts
from operator_py.engines.engine import Upstream
from operator_py.engines.member import OPERATOR_USER, REPLICATION_USER
from operator_py.engines.session import ACCESS_DENIED, Session, SqlError, trusting
from operator_py.kube.client import Client
from operator_py.kube.objects import Key, Object, entries_of
from operator_py.kube.portforward import open_socket

_CONNECT_SECONDS = 2.0
_STATEMENT_SECONDS = 6.0
_REMEMBERED = 3


@dataclass(frozen=True)
class Access:
    forwarder: Client | None
    """For port forwards. None where pods can be reached by their addresses."""
    names: Names
    tls: ServedTls
    accounts: Accounts
    own_passwords: tuple[str, ...] = field(repr=False)
    """Ours, then those that a member may still have instead."""

    @classmethod
    def read(
        cls, forwarder: Client | None, names: Names, accounts: Object | None, tls: Object | None
    ) -> "Access | None":
        """None while a Secret is missing or incomplete, which the roles will mend."""
        try:
            entries = entries_of(accounts)
            own = Password.read(entries, "operator")
            return cls(
                forwarder=forwarder,
                names=names,
                tls=ServedTls.read(entries_of(tls)),
                accounts=Accounts.read(entries, datetime.now(UTC)),
                own_passwords=tuple(filter(None, (own.current, own.second))),
            )
        except (KeyError, ValueError):
            return None

    def remembering(self, earlier: "Access | None") -> "Access":
        """So that an operator which saw `N-accounts` being replaced can hand the members its successor."""
        known = dict.fromkeys((*self.own_passwords, *(earlier.own_passwords if earlier else ())))
        return replace(self, own_passwords=tuple(known)[:_REMEMBERED])

    def upstream(self, member: str) -> Upstream:
        password = self.accounts.passwords["replication"][0]
        return Upstream(self.names.member_host(member), RESERVED_PORT, REPLICATION_USER, password)

    def open(self, pod: str, address: str, port: int) -> socket.socket:
        if self.forwarder:
            key = Key(self.names.namespace, pod)
            return open_socket(self.forwarder, key, port, timeout=_STATEMENT_SECONDS)
        # By address, as DNS lags behind a new pod.
        sock = socket.create_connection((address, port), timeout=_CONNECT_SECONDS)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # A long statement, such as ALTER TABLE, would otherwise wait for a lost node until its own deadline.
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 30)
        return sock

    def log_in(self, member: str, address: str) -> Session:
        *earlier, last = self.own_passwords
        for password in earlier:
            try:
                return self._log_in(member, address, password)
            except SqlError as error:
                if error.code != ACCESS_DENIED:
                    raise
        return self._log_in(member, address, last)

    def _log_in(self, member: str, address: str, password: str) -> Session:
        # A port forward arrives on the pod's loopback, where MySQL's reserved port cannot also listen.
        return Session(
            self.open(member, address, CLIENT_PORT if self.forwarder else RESERVED_PORT),
            host=self.names.member_host(member),
            tls=trusting(self.tls.authorities),
            user=OPERATOR_USER,
            password=password,
            timeout=_STATEMENT_SECONDS,
        )
