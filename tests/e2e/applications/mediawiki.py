"""Debian's MediaWiki and PHP, unpacked into the cache and run from there. No service starts."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from localcluster.host.cache import build_log, cached
from localcluster.host.packages import unpack_debian
from localcluster.layout import CHECKOUT

# Its release is 1.39, whose DDL has a MyISAM table.
FROM_DEBIAN = ("bookworm", ["mediawiki", "php-cli", "php-mysql"])
_EXTENSIONS = (
    "mysqlnd",
    "mysqli",
    "ctype",
    "dom",
    "fileinfo",
    "iconv",
    "intl",
    "mbstring",
    "xml",
    "xmlreader",
)
# Without these and curl, PHP has no way out but its database driver.
_SEALED = (
    "allow_url_fopen=0",
    "disable_functions=fsockopen,pfsockopen,stream_socket_client,mail,exec,passthru,popen,proc_open,shell_exec,system",
)
_SETTINGS = """
$wgPingback = $wgUseInstantCommons = $wgEnableEmail = $wgCacheDirectory = false;
$wgJobRunRate = 0;
"""


class Wiki:
    def __init__(self, folder, login):
        self.folder, self.login = folder, login

    def install(self):
        login = self.login
        self.run(
            *("install", f"--dbserver={login['host']}:{login['port']}", f"--dbname={login['database']}"),
            *(f"--dbuser={login['username']}", f"--dbpass={login['password']}", f"--confpath={self.folder}"),
            *("--server=http://localhost", "--skins=Vector", "--pass=only-for-this-test", "Wiki", "Admin"),
        )
        with (self.folder / "LocalSettings.php").open("a") as settings:
            settings.write(_SETTINGS)

    def edit(self, title, text):
        self.run("edit", "--user=Admin", title, stdin=text)
        self.run("runJobs")

    def text_of(self, title):
        return self.run("getText", title)

    def run(self, script, *arguments, stdin=""):
        root = _root()
        [loader] = root.glob("lib/*/ld-linux*")
        [php], [modules] = root.glob("usr/bin/php[0-9]*"), root.glob("usr/lib/php/20*")
        libraries = f"{loader.parent}:{root}/usr/lib/{loader.parent.name}"
        options = (f"extension_dir={modules}", *(f"extension={name}" for name in _EXTENSIONS), *_SEALED)
        command = [loader, "--library-path", libraries, php, "-n", *(f"-d{option}" for option in options)]
        result = subprocess.run(
            [*command, root / f"usr/share/mediawiki/maintenance/{script}.php", *arguments],
            env={"MW_CONFIG_FILE": str(self.folder / "LocalSettings.php"), "TMPDIR": str(self.folder)},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout


@cache
def _root():
    if os.geteuid():  # the cache is root's
        command = ["sudo", sys.executable, "-B", "-m", "tests.e2e.applications.mediawiki"]
        return Path(subprocess.check_output(command, cwd=CHECKOUT, text=True).splitlines()[-1])
    log = build_log("mediawiki")
    return cached(
        "mediawiki", recipe=FROM_DEBIAN, build=lambda to: unpack_debian(*FROM_DEBIAN, target=to, log=log)
    )


if __name__ == "__main__":
    print(_root())
