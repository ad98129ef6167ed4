"""A migration's source is reached over TLS wherever it offers that."""

import socket
import threading

import pytest

from operator_py.api.external import Endpoint, External
from operator_py.engines.migration import source
from tests.local_server import HOST, PASSWORD

pytestmark = pytest.mark.server


def settled(port, **tls):
    reference = {"name": "s", "key": "k"}
    external = External(host=HOST, port=port, username="app", password_secret_key_ref=reference, tls=tls)
    return source.with_tls_if_offered(
        Endpoint(external, "shop", PASSWORD), timeout=30
    ).source.target.is_encrypted


def test_tls_is_used_unless_the_owner_forbids_it(server):
    assert (settled(server.port), settled(server.port, enabled=False)) == (True, False)


def test_a_source_that_does_not_offer_tls_is_reached_without(server):
    with socket.create_connection((HOST, server.port)) as real:
        greeting = bytearray(real.recv(1024))
    greeting[greeting.index(0, 5) + 15] &= ~0x08  # the flag for TLS follows the version, the id and the salt

    def greet(listener):
        with listener.accept()[0] as client:
            client.sendall(greeting)
            client.recv(1024)

    with socket.create_server((HOST, 0)) as listener:
        threading.Thread(target=greet, args=[listener], daemon=True).start()
        assert not settled(listener.getsockname()[1])
