"""What only the machine that runs the local cluster can do to a pod."""

import os
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

_AS_ROOT = ["sudo"] if os.geteuid() else []
# It thaws when its input closes, so also if we are killed. It takes only a loop device, as volumes are.
_FREEZE = """exec 3<"$0" && [ $(($(stat -L -c %d /dev/fd/3) >> 8 & 0xfff)) = 7 ] && fsfreeze -f /dev/fd/3 &&
    { echo frozen; read -r _; fsfreeze -u /dev/fd/3; }"""


def processes_of(pod):
    """The oldest first. That one is the sandbox, which holds the network namespace."""
    found = []
    for process in Path("/proc").glob("[0-9]*") if pod else ():
        with suppress(OSError):
            if pod["metadata"]["uid"] in (process / "cgroup").read_text():
                started = int((process / "stat").read_text().rpartition(")")[2].split()[19])
                found.append((started, process.name))
    return [name for _, name in sorted(found)]


def drop_packets(sandbox, addresses):
    """To and from those addresses, and no others."""
    rules = "".join(f"-A INPUT -s {each} -j DROP\n-A OUTPUT -d {each} -j DROP\n" for each in addresses)
    command = [*_AS_ROOT, "nsenter", f"--target={sandbox}", "--net", "iptables-restore"]
    subprocess.run(command, input=f"*filter\n{rules}COMMIT\n", text=True, check=True)


@contextmanager
def frozen(process, path):
    """Every write to the volume that the process has at `path` blocks, without an error."""
    command = [*_AS_ROOT, "sh", "-c", _FREEZE, f"/proc/{process}/root{path}"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True) as freezer:
        assert freezer.stdout.readline(), f"{path} could not be frozen"
        yield
