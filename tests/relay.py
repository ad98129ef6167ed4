"""A TCP relay on loopback, which stands in for a Service: each new connection goes where it points then."""

import select
import socketserver
import threading
from contextlib import contextmanager, suppress


@contextmanager
def relay(connect, address=("127.0.0.1", 0)):
    """Yields its host and port. `connect` returns a socket to the other side."""

    def link(client, *_):
        with suppress(OSError), connect() as server:
            other_end = {server: client, client: server}
            while True:
                for ready in select.select(list(other_end), [], [])[0]:
                    if not (data := ready.recv(1 << 16)):
                        return
                    other_end[ready].sendall(data)

    with socketserver.ThreadingTCPServer(address, link) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield listener.server_address
        finally:
            listener.shutdown()
