"""Limits a process's CPU as a pod's limit does: by the scheduler's quota, in a cgroup of its own."""

import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path("/sys/fs/cgroup")
# The default, in both the kernel and the kubelet.
PERIOD_MICROS = 100_000


@dataclass(frozen=True)
class Quota:
    folder: Path

    def allow(self, cores: float) -> None:
        is_version_1 = (self.folder / "tasks").exists()
        (self.folder / ("cpu.cfs_quota_us" if is_version_1 else "cpu.max")).write_text(str(round(cores * PERIOD_MICROS)))

    def launcher(self) -> list[str]:
        """Goes before a command. A server counts its cores as it starts, so it cannot be moved in afterwards."""
        return ["sh", "-c", 'echo $$ >"$0" && exec "$@"', str(self.folder / "cgroup.procs")]


def parent() -> Path:
    paths = dict(line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    for controllers, path in paths.items():
        if "cpu" in controllers.split(","):
            return ROOT / controllers / path.lstrip("/")
    # In version 2, a group that holds processes cannot limit its children, so the new one goes beside this one.
    return ROOT / Path(paths.get("", "").lstrip("/")).parent


@contextmanager
def quota() -> Iterator[Quota]:
    """It starts at one core, for which a server has as many threads as for any less."""
    with ExitStack() as stack:
        made = Quota(parent() / f"turnstone-scale-{secrets.token_hex(4)}")
        try:
            made.folder.mkdir()
            stack.callback(made.folder.rmdir)
            made.allow(1)
        except OSError as error:
            sys.exit(f"Failed: no CPU limit can be set. It takes root, or a cgroup with the cpu controller: {error}")
        yield made
