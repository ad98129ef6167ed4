"""One verified TLS connection to one member. It never reconnects, and every statement has a deadline."""

import socket
import ssl
from contextlib import suppress
from typing import Any

import pymysql
from pymysql.cursors import DictCursor

Row = dict[str, Any]

ACCESS_DENIED = 1045
LOCK_WAIT_TIMEOUT = 1205
UNKNOWN_THREAD = 1094


class SqlError(Exception):
    """Holds the server's own words, never the statement: that may contain a password."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def trusting(ca_pem: str) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=ca_pem)
    return context


class Session:
    def __init__(
        self,
        sock: socket.socket,
        *,
        host: str,
        tls: ssl.SSLContext | None,
        user: str,
        password: str,
        timeout: float,
    ) -> None:
        """Logs in over `sock`, and takes it over. `host` is the name that the certificate must cover.

        Only a Unix socket goes without TLS.
        """
        self._connection = pymysql.Connection(
            host=host,
            user=user,
            password=password.encode(),
            ssl=tls,
            ssl_disabled=tls is None,
            charset="utf8mb4",
            autocommit=True,
            cursorclass=DictCursor,
            read_timeout=timeout,
            write_timeout=timeout,
            defer_connect=True,
        )
        self._private._secure = tls is None
        try:
            self._connection.connect(sock)
        except (pymysql.MySQLError, OSError) as error:
            sock.close()
            raise _translated(error) from None
        # The server gives up a lock wait before we give up on the server, so the session survives it.
        self.run(
            "SET SESSION lock_wait_timeout = 1, sql_mode = 'NO_BACKSLASH_ESCAPES,NO_ENGINE_SUBSTITUTION'"
        )

    @property
    def _private(self) -> Any:
        """PyMySQL has no public way to a few things that we need."""
        return self._connection

    @property
    def is_open(self) -> bool:
        return self._connection.open

    def rows(self, statement: str) -> list[Row]:
        try:
            with self._connection.cursor() as cursor:
                cursor.execute(statement)
                return list(cursor.fetchall())
        except (pymysql.MySQLError, OSError) as error:
            raise _translated(error) from None

    def row(self, statement: str) -> Row:
        """The first row, or an empty one."""
        return next(iter(self.rows(statement)), {})

    def value(self, statement: str) -> Any:
        return next(iter(self.row(statement).values()), None)

    def run(self, *statements: str) -> None:
        for statement in statements:
            self.rows(statement)

    def command(self, code: int, payload: bytes) -> None:
        """Sends a command that is not SQL. `packet` reads its answers."""
        try:
            self._private._execute_command(code, payload)
        except (pymysql.MySQLError, OSError) as error:
            raise _translated(error) from None

    def packet(self) -> bytes:
        """Without its status byte."""
        try:
            data: bytes = self._private._read_packet().get_all_data()
        except (pymysql.MySQLError, OSError) as error:
            raise _translated(error) from None
        if data[0]:
            raise SqlError(0, "the server has ended the stream")
        return data[1:]

    def close(self) -> None:
        with suppress(pymysql.MySQLError):
            self._connection.close()


def _translated(error: Exception) -> SqlError:
    match error.args:
        case (int(code), str(message)) if isinstance(error, pymysql.MySQLError):
            return SqlError(code, message or "the connection is closed")
        case _:
            return SqlError(0, str(error))
