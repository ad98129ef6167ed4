"""Runs in a pod: writes rows through the primary Service, and notes each one that was acknowledged.

One writer keeps its connection and waits, as a pool does; only it can hear a late, false OK.
The other connects for every row and gives up quickly, so it is the first to find a new primary.
"""

import os
import threading
import time
import uuid
from contextlib import closing

import pymysql

NOTES, FAILURES = (
    os.open(f"/ledger/{name}", os.O_WRONLY | os.O_CREAT | os.O_APPEND) for name in ("notes", "failures")
)
ENDS = time.monotonic() + 4 * 3600


def connect(patience):
    host, user, password, database = (
        os.environ[f"DB_{key}"] for key in ("host", "username", "password", "database")
    )
    return pymysql.connect(
        host=host,
        user=user,
        password=password,
        database=database,
        autocommit=True,
        connect_timeout=0.5,
        read_timeout=patience,
        write_timeout=patience,  # which also bounds the TLS handshake
    )


def write(connection):
    token, sent = uuid.uuid4().hex[:16], time.time()
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO ledger (token) VALUES (%s)", token)
        os.write(NOTES, f"{cursor.lastrowid} {token} {sent:.4f} {time.time():.4f}\n".encode())


def pooled():
    with closing(connect(patience=120)) as connection:
        while time.monotonic() < ENDS:
            write(connection)
            time.sleep(0.04)


def short_lived():
    with closing(connect(patience=1)) as connection:
        write(connection)


def repeat(writer):
    while time.monotonic() < ENDS:
        try:
            writer()
        except (pymysql.MySQLError, OSError) as error:
            if writer is pooled:  # the other gives up too quickly for a failure to mean anything
                os.write(FAILURES, f"{time.time():.4f} {error}\n".encode())
        time.sleep(0.15)


if __name__ == "__main__":
    threading.Thread(target=repeat, args=[pooled], daemon=True).start()
    repeat(short_lived)
