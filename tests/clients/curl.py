"""Plain HTTP through curl, which speaks both versions."""

import subprocess
from dataclasses import dataclass

import pytest

from harness import TIMEOUT

VERSIONS = {"1.1": "--http1.1", "2": "--http2-prior-knowledge"}
each_version = pytest.mark.parametrize("version", VERSIONS)


@dataclass
class Reply:
    status: int
    headers: dict[str, str]
    body: bytes


def fetch(version, url, *headers, body=None, head=False):
    command = ["curl", "--disable", "--silent", "--show-error", "--include", "--noproxy", "*", VERSIONS[version], url]
    if body is not None:
        command += ["--data-binary", "@-"]
    if head:
        # --head would pass over a body. This reads until the server has no more to send.
        command += ["--request", "HEAD", "--ignore-content-length", "--header", "connection: close"]
    for header in headers:
        command += ["--header", header]
    run = subprocess.run(command, input=body, capture_output=True, timeout=TIMEOUT)
    assert run.returncode == 0, run.stderr.decode()
    top, _, content = run.stdout.partition(b"\r\n\r\n")
    first, *lines = top.decode().split("\r\n")
    assert first.startswith(f"HTTP/{version} ")
    fields = (line.split(": ", 1) for line in lines)
    return Reply(int(first.split()[1]), {name.lower(): value for name, value in fields}, content)
