"""An S3 server for tests: conda-forge's MinIO, which is one static program."""

import shutil
import tempfile
from pathlib import Path

from localcluster.host.cache import cached
from localcluster.host.packages import install_conda
from localcluster.images.oci import Image, write_image
from localcluster.progress import report

S3_IMAGE = "localhost/minio:2025-01-20"

_PACKAGE = "minio-server==2025.01.20.14.49.07"
_CONFIG = {"Entrypoint": ["/minio"], "Env": ["MINIO_UPDATE=off", "MINIO_BROWSER=off"]}


def minio_image() -> Image:
    return Image(cached("minio", recipe=(_PACKAGE, _CONFIG), build=_build), (S3_IMAGE,))


def _build(layout: Path) -> None:
    report("Building the stand-in for MinIO")
    with tempfile.TemporaryDirectory(dir=layout) as scratch:
        prefix, root = Path(scratch, "conda"), Path(scratch, "root")
        install_conda([_PACKAGE], target=prefix, runs_at=prefix)
        root.mkdir()
        shutil.copy(prefix / "bin" / "minio", root)
        for path in (root, root / "minio"):
            path.chmod(0o755)
        write_image(layout, root=root, config=_CONFIG)
