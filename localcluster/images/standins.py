"""Stand-ins for the official images, built from Debian and conda-forge packages.

What works on a stand-in must work on the original. So each loses what its original lacks, and has neither
an entrypoint nor option files, which differ between the originals' variants.
"""

import glob
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from localcluster.host.cache import build_log, cached
from localcluster.host.packages import install_conda, install_debian
from localcluster.host.programs import run
from localcluster.host.tools import tools
from localcluster.images.oci import Image, write_image
from localcluster.progress import report

PAUSE_IMAGE = "localhost/pause:1"

_SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_CONDA_PREFIX = Path("/opt/mysql")
_CONDA_PROGRAMS = ("mysqld", "mysql", "mysqladmin", "mysqldump", "mysql_tzinfo_to_sql")
_CONDA_BALLAST = ("conda-meta", "include", "sbin", "lib/*.a", "share/man", "share/terminfo")


@dataclass(frozen=True)
class StandIn:
    """The recipe for one image."""

    repository: str
    tag: str
    suite: str
    packages: tuple[str, ...]
    conda_packages: tuple[str, ...] = ()
    without_programs: tuple[str, ...] = ()
    without_files: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"localhost/{self.repository}:{self.tag}"

    @property
    def official_name(self) -> str:
        return f"docker.io/library/{self.repository}:{self.tag}"

    @property
    def variable(self) -> str:
        """The setting through which the operator is told to use this image."""
        return f"RELATED_IMAGE_{self.repository}_{self.tag}".upper().replace(".", "_")


def _mysql(tag: str, *, version: str) -> StandIn:
    return StandIn(
        "mysql",
        tag,
        suite="bookworm",
        packages=("openssl", "zstd", "mawk", "tzdata"),
        conda_packages=(f"mysql-server=={version}", f"mysql-client=={version}"),
        without_programs=("cmp", "diff", "hostname", "perl*", "which*"),
    )


def _mariadb(tag: str, *, suite: str, without_programs: tuple[str, ...] = ()) -> StandIn:
    return StandIn(
        "mariadb",
        tag,
        suite=suite,
        packages=("mariadb-server", "mariadb-backup", "galera-4", "socat", "zstd", "openssl", "tzdata"),
        without_programs=("perl*", *without_programs),
        without_files=("etc/mysql", "var/lib/mysql/*", "usr/lib/*/perl*", "usr/share/perl*"),
    )


DATABASES = (
    _mysql("8.0", version="8.0.33"),
    _mysql("8.4", version="8.4.2"),
    _mariadb("10.11", suite="bookworm"),
    # From 11.0 on, the official image answers to none of the old mysql* names.
    _mariadb("11.8", suite="trixie", without_programs=("mysql*",)),
)
PYTHON = StandIn(
    "python", "3.13-slim", suite="trixie", packages=("apt", "python3", "python3-venv", "ca-certificates")
)
NGINX = StandIn("nginx", "1.26", suite="trixie", packages=("nginx",), without_files=("etc/nginx",))


def stand_in_image(recipe: StandIn) -> Image:
    layout = cached(
        f"{recipe.repository}-{recipe.tag}", recipe=recipe, build=lambda folder: _build(recipe, folder)
    )
    return Image(layout, (recipe.name, recipe.official_name))


def pause_image() -> Image:
    """The image of the process that holds a pod's namespaces open."""

    def build(layout: Path) -> None:
        with tempfile.TemporaryDirectory(dir=layout) as scratch:
            root = Path(scratch, "root")
            root.mkdir()
            shutil.copy(tools() / "catatonit", root)
            write_image(layout, root=root, config={"Entrypoint": ["/catatonit", "-P"]})

    return Image(cached("pause", recipe=tools(), build=build), (PAUSE_IMAGE,))


def _build(recipe: StandIn, layout: Path) -> None:
    report(f"Building the stand-in for {recipe.repository}:{recipe.tag}")
    layout.chmod(0o700)  # It holds setuid programs while it is being built.
    with tempfile.TemporaryDirectory(dir=layout) as scratch:
        root = Path(scratch, "root")
        log = build_log(f"{recipe.repository}-{recipe.tag}")
        install_debian(recipe.suite, recipe.packages, target=root, log=log)
        path = _SYSTEM_PATH
        if recipe.conda_packages:
            _add_conda_packages(recipe, root)
            path = f"{_CONDA_PREFIX}/bin:{path}"
        programs = [f"usr/{folder}/{name}" for folder in ("bin", "sbin") for name in recipe.without_programs]
        # mmdebstrap copies in the host's name and resolver.
        _remove(root, "etc/hostname", "etc/resolv.conf", *programs, *recipe.without_files)
        write_image(layout, root=root, config={"Env": [f"PATH={path}"], "Cmd": ["bash"]})


def _add_conda_packages(recipe: StandIn, root: Path) -> None:
    prefix = root / _CONDA_PREFIX.relative_to("/")
    install_conda(recipe.conda_packages, target=prefix, runs_at=_CONDA_PREFIX)
    unwanted = [f"bin/{path.name}" for path in (prefix / "bin").iterdir() if path.name not in _CONDA_PROGRAMS]
    _remove(prefix, *unwanted, *_CONDA_BALLAST)
    run("chmod", "--recursive", "a+rX", prefix)


def _remove(root: Path, *patterns: str) -> None:
    for pattern in patterns:
        # Path.glob would skip links that dangle, as absolute ones do outside their root.
        for path in map(root.joinpath, glob.glob(pattern, root_dir=root)):  # noqa: PTH207
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
