"""Throw-away stores for a site: a data folder, or PostgreSQL with Redis."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from command_line import check
from databases import Database, Postgres, Sqlite
from processes import environment, free_ports, running


@dataclass(frozen=True)
class Stores:
    database: Database
    # For `turnstone serve`.
    options: list[str]
    pids: dict[str, list[int]]
    folder: Path

    def warm(self) -> None:
        """Reads every file, so that the operating system holds as much of them in memory as it can."""
        for path in self.folder.rglob("*"):
            with suppress(FileNotFoundError, IsADirectoryError), path.open("rb") as file:
                while file.read(1 << 20):
                    pass


@contextmanager
def embedded() -> Iterator[Stores]:
    with tempfile.TemporaryDirectory(prefix="turnstone-scale-") as folder:
        yield Stores(Sqlite(Path(folder, "turnstone.db")), [f"--data-dir={folder}"], {}, Path(folder))


@dataclass(frozen=True)
class PostgresServer:
    database: Postgres
    pid: int
    folder: Path


@contextmanager
def postgres(*settings: str) -> Iterator[PostgresServer]:
    """`settings` are written NAME=VALUE."""
    find_programs()
    with tempfile.TemporaryDirectory(prefix="turnstone-scale-") as folder:
        as_owner: dict[str, Any] = {"cwd": folder, "stdout": subprocess.DEVNULL}
        # PostgreSQL refuses to run as root.
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
            as_owner["user"] = "nobody"
        initdb = ["initdb", "-D", "data", "--username=turnstone", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        subprocess.run([*initdb, "--no-sync"], check=True, env=environment(), **as_owner)

        [port] = free_ports(1)
        command = ["postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        command += [f"--{setting}" for setting in ("log_min_messages=panic", *settings)]
        # SIGQUIT skips the last checkpoint.
        with running(command, signal.SIGQUIT, **as_owner) as server:
            url = f"postgres://turnstone@127.0.0.1:{port}/postgres"
            wait_for("PostgreSQL", lambda: subprocess.call(["pg_isready", "-q", "-d", url], env=environment()) == 0)
            yield PostgresServer(Postgres(url), server.pid, Path(folder))


@contextmanager
def postgres_and_redis(*settings: str) -> Iterator[Stores]:
    """`settings` are PostgreSQL's."""
    with postgres(*settings) as server:
        [port] = free_ports(1)
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        with running(redis, cwd=server.folder, stdout=subprocess.DEVNULL) as queue:
            wait_for("Redis", lambda: is_listening(port))
            options = [f"--database-url={server.database.url}", f"--redis-url=redis://127.0.0.1:{port}"]
            yield Stores(server.database, options, {"PostgreSQL": [server.pid], "Redis": [queue.pid]}, server.folder)


@cache
def find_programs() -> None:
    """Finds or installs them as the project's shell scripts do."""
    script = 'source scripts/tools.sh && require initdb redis-server && printf "%s\\n" "$PATH" "${LD_LIBRARY_PATH:-}"'
    found = subprocess.run(
        ["bash", "-c", script], cwd=Path(__file__).resolve().parents[2], stdout=subprocess.PIPE, text=True
    )
    check(found.returncode == 0, "PostgreSQL or Redis is missing")
    os.environ["PATH"], os.environ["LD_LIBRARY_PATH"] = found.stdout.splitlines()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(name: str, is_ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 30
    while not is_ready():
        check(time.monotonic() < deadline, f"{name} did not start")
        time.sleep(0.05)
