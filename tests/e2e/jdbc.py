"""A Java client: each engine's own JDBC driver, given a connection Secret."""

import os
import random
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from localcluster.host.cache import build_log, cached
from localcluster.host.packages import install_conda, unpack_debian
from localcluster.host.programs import run
from localcluster.layout import CACHE, CHECKOUT
from operator_py.api.names import CLIENT_PORT
from operator_py.kube.objects import Key
from operator_py.kube.portforward import open_socket
from tests.relay import relay

SOURCE = Path(__file__).with_name("Query.java")
# Neither Debian nor conda-forge has a package of MySQL's driver, or of MariaDB's 3.x. Trino ships both.
FROM_CONDA = ["trino-server==434", "openjdk 17.*"]
FROM_DEBIAN = ("bookworm", ["libmariadb-java"])
DRIVERS = {
    "mysql": "conda/opt/trino-server/plugin/mysql/mysql-connector-j-8.2.0.jar",
    "mariadb": "conda/opt/trino-server/plugin/mariadb/mariadb-java-client-3.3.0.jar",
    "mariadb-2.7": "debian/usr/share/java/mariadb-java-client.jar",
}


class JdbcError(Exception):
    pass


def query(server, binding, statement, *, verify=False, driver=None):
    """The first cell: "NULL" for a null, and empty if there is none. `driver` is one of DRIVERS."""
    tools, uri, driver = _tools(), binding["jdbc-uri"], driver or server.program
    login = {"user": binding["username"], "password": binding["password"]}
    properties = [text for pair in login.items() if not re.search(f"[?&]{pair[0]}=", uri) for text in pair]
    with TemporaryDirectory() as folder, _relay(server) as address:
        hosts = Path(folder, "hosts")
        hosts.write_text(f"{address} {binding['host']}\n")
        if verify:  # in the URI, as MariaDB's driver lets that override properties
            uri += ("&" if "?" in uri else "?") + _verifying(driver, binding["ca.crt"], Path(folder))
        options = [f"-Djdk.net.hosts.file={hosts}", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
        result = subprocess.run(
            [tools / "conda/bin/java", *options, "-cp", f"{tools}:{tools / driver}.jar", SOURCE.stem],
            input="\0".join([uri, statement, *properties]).encode(),
            capture_output=True,
            timeout=120,
        )
    if result.returncode:
        raise JdbcError(result.stderr.decode(errors="replace").strip())
    return result.stdout.decode()


def _verifying(driver, authority, folder):
    ca, store = folder / "ca.crt", folder / "ca.p12"
    ca.write_text(authority)
    if driver != "mysql":
        return f"sslMode=verify-full&useSsl=true&trustServerCertificate=false&serverSslCert={ca}"
    keytool = _tools() / "conda/bin/keytool"
    run(keytool, "-importcert", "-noprompt", "-file", ca, "-keystore", store, "-storepass", "public")
    trust = f"trustCertificateKeyStoreUrl={store.as_uri()}&trustCertificateKeyStorePassword=public"
    return f"sslMode=VERIFY_IDENTITY&{trust}"


@contextmanager
def _relay(server):
    """To the primary. The URI fixes the port, so each relay has a loopback address of its own."""
    primary = Key(server.namespace, server.primary)
    address = ".".join(map(str, [127, *random.sample(range(1, 255), 3)]))
    with relay(lambda: open_socket(server.client, primary, CLIENT_PORT, timeout=30), (address, CLIENT_PORT)):
        yield address


@cache
def _tools():
    if os.geteuid():  # the cache is root's
        command = ["sudo", sys.executable, "-B", "-m", "tests.e2e.jdbc"]
        return Path(subprocess.check_output(command, cwd=CHECKOUT, text=True).splitlines()[-1])
    return cached("jdbc", recipe=(FROM_CONDA, FROM_DEBIAN, DRIVERS, SOURCE.read_text()), build=_install)


def _install(folder):
    install_conda(FROM_CONDA, target=folder / "conda", runs_at=folder / "conda")
    unpack_debian(*FROM_DEBIAN, target=folder / "debian", log=build_log("jdbc"))
    for driver, jar in DRIVERS.items():
        shutil.copy(folder / jar, folder / f"{driver}.jar")
    run(folder / "conda/bin/javac", "-d", folder, SOURCE)
    downloads = CACHE.glob("conda/packages/trino-server-*/")  # 800 MB
    for unused in (folder / "debian", folder / "conda/opt/trino-server", *downloads):
        shutil.rmtree(unused)


if __name__ == "__main__":
    print(_tools())
