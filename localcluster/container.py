"""Runs one program in a database's stand-in image, on the host's network and with no cluster."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from localcluster.errors import LocalClusterError
from localcluster.host.cache import cached
from localcluster.host.programs import run
from localcluster.images.oci import blob_path
from localcluster.images.standins import DATABASES, stand_in_image

_MOUNTS = ("etc/dba", "run/mysqld", "tmp", "var/lib/mysql")
_UID = 1001
_ENTER = f"""
root=$1 folder=$2; shift 2
for path in {" ".join(_MOUNTS)}; do mount --bind "$folder/$path" "$root/$path"; done
mount --rbind /dev "$root/dev"
mount -t proc proc "$root/proc"
exec chroot --userspec={_UID}:$(stat -c %g "$folder") "$root" "$@"
"""


def run_in(image: str, folder: Path, command: Sequence[str]) -> NoReturn:
    """Become `command`, with the folder's own copies of the paths that a member's pod mounts.

    The program has the folder's group, so that it shares those files with the folder's owner.
    """
    recipe = next((each for each in DATABASES if image == f"{each.repository}:{each.tag}"), None)
    if recipe is None:
        raise LocalClusterError(f"There is no stand-in for {image}.")
    source = stand_in_image(recipe)

    def unpack(target: Path) -> None:
        target.chmod(0o700)  # It holds setuid programs.
        for path in _MOUNTS:
            (target / "root" / path).mkdir(parents=True)
        layer = source.layout / blob_path(source.parts[-1]["digest"])
        run("tar", "--extract", "--file", layer, "--directory", target / "root")
        (target / "root/etc/hosts").write_text("127.0.0.1 localhost\n")

    root = cached(f"files-{recipe.repository}-{recipe.tag}", recipe=source.digest, build=unpack) / "root"
    for path in _MOUNTS:
        (folder / path).mkdir(parents=True, exist_ok=True)
        (folder / path).chmod(0o777)
    unshare = shutil.which("unshare") or "unshare"
    environment = {"PATH": "/opt/mysql/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
    apart = (unshare, "--mount", "--pid", "--kill-child")  # so that it leaves no process behind
    os.execve(unshare, [*apart, "sh", "-ec", _ENTER, "sh", str(root), str(folder), *command], environment)
