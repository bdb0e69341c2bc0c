"""Starts and stops child processes, and reads what they have used."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from command_line import check


def environment() -> dict[str, str]:
    """Without the settings that could lead a child to someone's real site."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("TURNSTONE_", "OTEL_", "PG"))}


def free_ports(count: int) -> list[int]:
    # All are held at once, so that they differ.
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


@contextmanager
def running(command: Sequence[str | Path], stop: int = signal.SIGTERM, **options: Any) -> Iterator[subprocess.Popen[str]]:
    # In a group of its own, Ctrl-C misses it, and so servers stop before their stores do.
    with subprocess.Popen(command, env=environment(), text=True, process_group=0, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(stop)
            try:
                process.wait(15)
            except subprocess.TimeoutExpired:
                process.kill()


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


@contextmanager
def serving(
    turnstone: Path, *options: str, port: int = 0, has_limits: bool = False, launcher: Sequence[str] = ()
) -> Iterator[Server]:
    command = [*launcher, str(turnstone), "serve", f"--listen=127.0.0.1:{port}", "--log-level=error", *options]
    command += [] if has_limits else ["--no-rate-limits"]
    with running(command, stdout=subprocess.PIPE) as process:
        line = process.stdout.readline() if process.stdout else ""
        check(line.startswith("listening on "), "a server did not start")
        yield Server(line.split()[-1], process.pid)


def cpu_seconds(parts: Mapping[str, Sequence[int]]) -> dict[str, float]:
    """For each part's processes with their children, alive or not: PostgreSQL has one for each connection."""
    seconds = dict.fromkeys(parts, 0.0)
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It has just ended.
            fields = (folder / "stat").read_text(errors="replace").rpartition(")")[2].split()
            for part, pids in parts.items():
                if int(folder.name) in pids or int(fields[1]) in pids:
                    # This is clock_getcpuclockid's clock, which counts nanoseconds where `stat` has hundredths.
                    own = time.clock_gettime(~int(folder.name) << 3 | 2)
                    seconds[part] += own + sum(map(int, fields[13:15])) / os.sysconf("SC_CLK_TCK")
    return seconds


def bytes_moved(pid: int) -> tuple[int, int]:
    """What a process has read and written through system calls, whether or not it reached the disk."""
    counts = dict(line.split(": ") for line in Path(f"/proc/{pid}/io").read_text().splitlines())
    return int(counts["rchar"]), int(counts["wchar"])
