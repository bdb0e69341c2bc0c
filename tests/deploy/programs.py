"""Runs programs, and waits for what they do."""

import os
import subprocess
import time
from pathlib import Path

import pytest

from processes import environment
from stores import is_listening

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT = 90
# Below the range that outgoing connections draw from, and that of the Rust tests.
PORTS = iter(range(12_000 + os.getpid() % 20 * 400, 21_000))


def turnstone():
    path = Path(os.environ.get("TURNSTONE", ""))
    if not path.is_file():
        pytest.fail("Set TURNSTONE to the path of the program.", pytrace=False)
    return path.resolve()


def attempt(*command, **options):
    return subprocess.run(command, env=environment(), capture_output=True, text=True, timeout=TIMEOUT, **options)


def run(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
    return result.stdout


def refusal(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode != 0, f"{command} succeeded"
    return result.stderr


def eventually(what, look):
    deadline = time.monotonic() + TIMEOUT
    while not (found := look()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return found


def ports_in_a_row(count):
    while True:
        ports = [next(PORTS) for _ in range(count)]
        if not any(map(is_listening, ports)):
            return ports


def make_certificates(folder):
    """A new authority's `ca.crt`, and its `tls.crt` and `tls.key` for this machine."""
    folder.mkdir(exist_ok=True)
    new = "openssl req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
    run(*f"{new} -subj /CN={folder.name} -keyout ca.key -out ca.crt".split(), cwd=folder)
    names = "-addext subjectAltName=DNS:localhost,IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    run(*f"{new} -subj /CN=localhost -keyout tls.key -out tls.crt -CA ca.crt -CAkey ca.key {names}".split(), cwd=folder)
    return {name: (folder / name).read_text() for name in ("ca.crt", "tls.crt", "tls.key")}
