"""Builds and pushes images with the maintainer's own tools and logins."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

_BUILDERS = ("podman", "buildah", "docker")


class ImageError(Exception):
    """One sentence. The tool has printed its own error."""


class Images:
    def __init__(self) -> None:
        found = next((name for name in _BUILDERS if shutil.which(name)), _BUILDERS[0])
        self._builder = shlex.split(os.environ.get("CONTAINER_TOOL", "")) or [found]
        self._skopeo = shlex.split(os.environ.get("SKOPEO", "")) or ["skopeo"]
        for program in (self._builder[0], self._skopeo[0]):
            if not shutil.which(program):
                raise ImageError(f"A release needs {program}, which is not on PATH.")

    def publish(self, name: str, dockerfile: Path, *build_arguments: str) -> str:
        """The Dockerfile's folder is the context. Returns the image's name by digest."""
        arguments = (f"--build-arg={each}" for each in build_arguments)
        dockerfile = dockerfile.absolute()
        _run(*self._builder, "build", f"--file={dockerfile}", f"--tag={name}", *arguments, dockerfile.parent)
        _run(*self._builder, "push", name)
        return self.pinned(name)

    def pinned(self, name: str) -> str:
        """By the digest of what the registry serves, which is the list where there are many architectures."""
        if "@" in name:
            return name
        manifest = _run(*self._skopeo, "inspect", "--raw", f"docker://{name}", stdout=subprocess.PIPE)
        return f"{re.sub(r':[^:/]+$', '', name)}@sha256:{hashlib.sha256(manifest).hexdigest()}"


def _run(*command: str | Path, stdout: int | None = None) -> bytes:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=stdout)
    if result.returncode:
        raise ImageError(f"`{shlex.join(map(str, command))}` failed with status {result.returncode}.")
    return result.stdout
