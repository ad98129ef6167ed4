"""An earlier commit of the operator, for tests of an upgrade: its source, and the image of its Dockerfile."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from localcluster.errors import LocalClusterError
from localcluster.host.cache import cached
from localcluster.host.programs import run
from localcluster.images.oci import Image
from localcluster.images.operator import build_image
from localcluster.images.standins import PYTHON, stand_in_image
from localcluster.layout import CHECKOUT
from localcluster.progress import report


@dataclass(frozen=True)
class Release:
    source: Path
    image: Image


def build_release(revision: str) -> Release:
    """Export the commit from git and build its image, unless the cache has both."""
    commit = resolve_commit(revision, CHECKOUT)
    name = f"localhost/dba-operator:release-{commit[:12]}"

    def build(folder: Path) -> None:
        report(f"Building the operator's image from {revision}")
        (folder / "source").mkdir()
        with tempfile.NamedTemporaryFile() as archive:
            run("git", "-C", CHECKOUT, "archive", f"--output={archive.name}", commit)
            run("tar", "--extract", "--file", archive.name, "--directory", folder / "source")
        build_image(folder / "source", name=name, layout=folder / "layout")

    folder = cached("release", recipe=(commit, stand_in_image(PYTHON).digest), build=build)
    return Release(folder / "source", Image(folder / "layout", (name,)))


def resolve_commit(revision: str, checkout: Path) -> str:
    """Return the full id of the commit that a tag, a branch or a short id names."""
    lookup = ("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    try:
        return run("git", "-C", checkout, *lookup).strip()
    except LocalClusterError as error:
        raise LocalClusterError(
            f"git finds no commit {revision} in {checkout}; use a full clone, or run `git fetch --unshallow` "
            f"in a shallow one ({error})."
        ) from None
