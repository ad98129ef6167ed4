"""The cluster's own programs, gathered in one cached folder.

They come from fixed Debian releases whatever the host runs, and are never installed, so they cannot clash
with a Docker or containerd of the user's.
"""

import shutil
import tempfile
from pathlib import Path

from localcluster.host.cache import build_log, cached
from localcluster.host.packages import install_conda, unpack_debian
from localcluster.progress import report

KUBERNETES_VERSION = "1.34.3"

_FROM_CONDA = {
    f"kubernetes-server=={KUBERNETES_VERSION}": (
        "kube-apiserver",
        "kube-controller-manager",
        "kube-scheduler",
    ),
    f"kubernetes-node=={KUBERNETES_VERSION}": ("kubelet", "kube-proxy"),
    f"kubernetes-client=={KUBERNETES_VERSION}": ("kubectl",),
    "coredns==1.8.4": ("coredns",),
}
_FROM_DEBIAN: dict[str, dict[str, tuple[str, ...]]] = {
    "trixie": {
        "catatonit": ("bin/catatonit",),
        "containerd": ("bin/containerd", "bin/containerd-shim-runc-v2", "bin/ctr"),
        "containernetworking-plugins": ("lib/cni/host-local", "lib/cni/loopback", "lib/cni/ptp"),
        "etcd-server": ("bin/etcd",),
    },
    # Trixie's runc needs glibc 2.38; everything here runs on 2.34.
    "bookworm": {"runc": ("sbin/runc",), "docker-registry": ("bin/docker-registry",)},
}


def tools() -> Path:
    """The folder of programs, downloaded on first use."""
    return cached("tools", recipe=(_FROM_CONDA, _FROM_DEBIAN), build=_download)


def _download(folder: Path) -> None:
    report(f"Downloading Kubernetes {KUBERNETES_VERSION}, CoreDNS, etcd, containerd, runc and a registry")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        prefix = Path(scratch, "conda")
        install_conda(list(_FROM_CONDA), target=prefix, runs_at=prefix)
        programs = [prefix / "bin" / name for names in _FROM_CONDA.values() for name in names]
        for suite, packages in _FROM_DEBIAN.items():
            root = Path(scratch, suite)
            unpack_debian(suite, list(packages), target=root, log=build_log("tools"))
            programs += [root / "usr" / path for paths in packages.values() for path in paths]
        for program in programs:
            shutil.copy(program, folder)
