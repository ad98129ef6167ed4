"""The operator's image: the project's real Dockerfile, built by buildah on a stand-in for its base image.

buildah keeps its layers in our cache, apart from any images of the user's.
"""

import hashlib
import shutil
import ssl
import tempfile
from pathlib import Path

import operator_py
from localcluster.host.cache import build_log
from localcluster.host.programs import run_build
from localcluster.images.oci import Image
from localcluster.images.standins import PYTHON, stand_in_image
from localcluster.layout import CACHE, CHECKOUT
from localcluster.progress import report

VERSIONED_NAME = f"localhost/dba-operator:{operator_py.__version__}"

_FOLDER = CACHE / "operator"
_LAYOUT = _FOLDER / "layout"
_CA_BUNDLE = "/etc/ssl/certs/ca-certificates.crt"


def operator_image() -> Image:
    """Build the image, unless no input has changed. Its first name identifies its content."""
    base = stand_in_image(PYTHON)
    stamp = _FOLDER / "inputs"
    with tempfile.TemporaryDirectory() as scratch:
        # Built from a copy, so that an edit during the build is not recorded as built.
        context = Path(scratch)
        copy_inputs(CHECKOUT, context)
        inputs = f"{base.digest} {digest_of_files(context)}"
        if not stamp.exists() or stamp.read_text() != inputs:
            stamp.unlink(missing_ok=True)
            report("Building the operator's image")
            build_image(context, name=VERSIONED_NAME, layout=_LAYOUT)
            stamp.write_text(inputs)
    content = Image(_LAYOUT, ()).digest.removeprefix("sha256:")[:12]
    return Image(_LAYOUT, (f"{VERSIONED_NAME}-{content}", VERSIONED_NAME))


def copy_inputs(checkout: Path, context: Path) -> None:
    """Copy the Dockerfile and what `.dockerignore` lets in."""
    rules = (checkout / ".dockerignore").read_text(encoding="utf-8-sig").splitlines()
    for name in ("Dockerfile", *(rule[1:] for rule in rules if rule.startswith("!"))):
        if (checkout / name).is_dir():
            shutil.copytree(checkout / name, context / name, ignore=shutil.ignore_patterns("__pycache__"))
        elif (checkout / name).exists():
            shutil.copy(checkout / name, context / name)


def digest_of_files(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    listing = [(str(path.relative_to(folder)), hashlib.sha256(path.read_bytes()).digest()) for path in files]
    return hashlib.sha256(repr(listing).encode()).hexdigest()


def build_or_push(command: str, *arguments: str) -> None:
    """`buildah build` or `buildah push`, with the stand-in as the base image and the same cached layers."""
    # Downloads inside the build trust what the host trusts, for the sake of proxies and mirrors.
    host_bundle = Path(ssl.get_default_verify_paths().cafile or _CA_BUNDLE).resolve()
    for_builds = (
        *("--layers", "--isolation=chroot"),
        f"--build-arg=BASE_IMAGE=oci:{stand_in_image(PYTHON).layout}",
        f"--volume={host_bundle}:{_CA_BUNDLE}:ro",
    )
    _buildah(command, *(for_builds if command == "build" else ()), *arguments)


def build_image(context: Path, *, name: str, layout: Path) -> None:
    """Build the context's Dockerfile, and write the image to the layout folder with its layers uncompressed.

    buildah compresses every layer on every push, unless it finds that layer in the folder uncompressed. So
    the first push brings the new layers, and the second describes them as they are after decompression.
    """
    _FOLDER.mkdir(mode=0o700, exist_ok=True)
    build_or_push("build", f"--tag={name}", str(context))
    _push(name, layout)
    Image(layout, ()).add_uncompressed_layers()
    _push(name, layout)
    Image(layout, ()).drop_unused_blobs()


def _push(name: str, layout: Path) -> None:
    (layout / "index.json").unlink(missing_ok=True)  # Or it would go on listing the older image too.
    _buildah("push", name, f"oci:{layout}")


def _buildah(command: str, *arguments: str) -> None:
    storage = (f"--root={_FOLDER / 'storage'}", f"--runroot={_FOLDER / 'run'}", "--storage-driver=overlay")
    run_build("buildah", *storage, command, *arguments, log=build_log(f"operator-{command}"))
