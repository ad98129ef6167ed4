"""The files in a checkout's `.local` folder through which make, tests and people use the cluster.

They belong to the checkout's owner, although root writes them. The user's own kubeconfig is never touched.
"""

import os
import shlex
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from localcluster.cluster.credentials import kubeconfig
from localcluster.host.tools import tools
from localcluster.layout import CHECKOUT, Instance


def write_local_files(instance: Instance, settings: Mapping[str, str]) -> None:
    local = instance.local
    server = f"127.0.0.1:{instance.port_file.read_text()}"
    _write(local / "kubeconfig", kubeconfig(instance, server=server), mode=0o600)
    kubectl = [
        "env",
        f"KUBECONFIG={local / 'kubeconfig'}",
        f"KUBECACHEDIR={local / 'kubectl-cache'}",
        str(tools() / "kubectl"),
    ]
    _write(local / "bin" / "kubectl", f'#!/bin/sh\nexec {shlex.join(kubectl)} "$@"\n', mode=0o755)
    # For buildah, skopeo and opm, as the registry has no TLS.
    insecure = f'[[registry]]\nlocation = "{instance.registry}"\ninsecure = true\n'
    _write(local / "registries.conf", insecure, mode=0o644)
    own = {
        "KUBECONFIG": local / "kubeconfig",
        "LOCAL_REGISTRY": instance.registry,
        "CONTAINERS_REGISTRIES_CONF": local / "registries.conf",
    }
    lines = (f"{key}={value}\n" for key, value in {**own, **settings}.items())
    _write(local / "env", "".join(lines), mode=0o644)


def remove_local_files(instance: Instance) -> None:
    for name in ("kubeconfig", "bin/kubectl", "env", "registries.conf"):
        (instance.local / name).unlink(missing_ok=True)
    shutil.rmtree(instance.local / "kubectl-cache", ignore_errors=True)
    for folder in (instance.local / "bin", instance.local):
        with suppress(OSError):  # It stays if it holds anything of someone else's.
            folder.rmdir()


def _write(path: Path, content: str, *, mode: int) -> None:
    """Replace the file in one step, since others may be reading it."""
    owner = CHECKOUT.stat()
    for folder in reversed(path.relative_to(CHECKOUT).parents[:-1]):
        (CHECKOUT / folder).mkdir(exist_ok=True)
        os.chown(CHECKOUT / folder, owner.st_uid, owner.st_gid)
    fresh = path.with_name(f".{path.name}.new")
    fresh.touch(mode=mode)
    fresh.write_text(content)
    os.chown(fresh, owner.st_uid, owner.st_gid)
    fresh.replace(path)
