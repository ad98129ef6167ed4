"""The parts that need neither root nor a cluster."""

import subprocess
import sys

import pytest

from localcluster import LocalCluster, LocalClusterError
from localcluster.daemons.provisioner import parse_quantity
from localcluster.host import cache
from localcluster.images.operator import copy_inputs, digest_of_files
from localcluster.images.release import resolve_commit
from localcluster.layout import CHECKOUT


@pytest.mark.parametrize(
    ("quantity", "size"),
    [
        ("10Gi", 10 * 2**30),
        ("1.5Gi", 3 * 2**29),
        ("500M", 5 * 10**8),
        ("1e9", 10**9),
        ("1E", 10**18),
        ("1500m", 2),
    ],
)
def test_a_quantity_is_read_as_kubernetes_reads_it(quantity, size):
    assert parse_quantity(quantity) == size


@pytest.mark.parametrize("name", ["../other", "Upper", "a-b", "1st", "x" * 17, "bin"])
def test_a_name_that_could_clash_or_stray_is_refused(name):
    with pytest.raises(LocalClusterError, match="LOCALCLUSTER_NAME must be"):
        LocalCluster(name)


def test_bad_arguments_are_refused_by_name():
    with pytest.raises(LocalClusterError, match="invalid choice: 'node-4'"):
        LocalCluster("unused").stop("node-4")
    with pytest.raises(LocalClusterError, match="must be from 0 to 3600 seconds"):
        LocalCluster("unused").restart_api(down_for=-1)


@pytest.mark.parametrize("daemon", ["forwarder", "provisioner"])
def test_a_daemon_needs_only_the_standard_library(daemon):
    command = [sys.executable, "-S", "-c", f"import localcluster.daemons.{daemon}"]
    assert subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, timeout=60).stderr == ""


def test_a_build_that_fails_is_not_cached_and_one_that_works_is(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "HOME", tmp_path)
    monkeypatch.setattr(cache, "CACHE", tmp_path / "cache")

    def fail(folder):
        (folder / "half").touch()
        raise LocalClusterError("The download broke off.")

    with pytest.raises(LocalClusterError):
        cache.cached("thing", recipe=1, build=fail)
    folder = cache.cached("thing", recipe=1, build=lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]
    assert cache.cached("thing", recipe=1, build=fail) == folder
    with pytest.raises(LocalClusterError):
        cache.cached("thing", recipe=2, build=fail)


@pytest.mark.parametrize(
    ("edited", "rebuilds"),
    [("Dockerfile", True), ("code/new.py", True), ("notes.md", False), ("code/__pycache__/old.pyc", False)],
)
def test_only_an_edit_to_the_images_inputs_changes_their_digest(tmp_path, edited, rebuilds):
    checkout = tmp_path / "checkout"
    (checkout / "code" / "__pycache__").mkdir(parents=True)
    (checkout / ".dockerignore").write_text("\ufeff*\r\n!code\r\n")
    (checkout / "Dockerfile").write_text("FROM scratch")

    def digest(context):
        context.mkdir()
        copy_inputs(checkout, context)
        return digest_of_files(context)

    before = digest(tmp_path / "before")
    (checkout / edited).write_text("edited")
    assert (digest(tmp_path / "after") != before) == rebuilds


def test_a_release_is_found_in_a_full_clone_and_missed_by_name_in_a_shallow_one_or_a_tarball(tmp_path):
    def git(*arguments):
        author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
        return subprocess.check_output(["git", *author, *arguments], cwd=tmp_path, text=True).strip()

    git("init", "--quiet", "full")
    for subject in ("released", "later"):
        git("-C", "full", "commit", "--quiet", "--allow-empty", "--no-gpg-sign", f"--message={subject}")
    released = git("-C", "full", "rev-parse", "HEAD^")
    git("clone", "--quiet", "--depth=1", (tmp_path / "full").as_uri(), "shallow")
    (tmp_path / "tarball").mkdir()

    assert resolve_commit(released[:7], tmp_path / "full") == released
    for checkout in ("shallow", "tarball"):
        with pytest.raises(LocalClusterError, match=f"no commit {released[:7]} in .*; use a full clone"):
            resolve_commit(released[:7], tmp_path / checkout)
