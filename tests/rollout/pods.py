"""A pod's life as a kubelet leads it: the start, the probes, and the stop."""

import http.client
import json
import os
import select
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

import grpc
from specs import Deployment, only

from processes import environment

SERVING = b"\x08\x01"


class Pod:
    def __init__(
        self, deployment: Deployment, address: str, folder: Path, command: Sequence[str], variables: Mapping[str, str]
    ) -> None:
        self.deployment, self.address, self.name, self.log = deployment, address, folder.name, folder / "log"
        self.is_listed = False
        self.signalled_at: float | None = None
        self.exited_at: float | None = None
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, env=environment() | dict(variables), cwd=folder, stdout=log, stderr=log, process_group=0
            )

    def port(self, name_or_number: str | int) -> int:
        named = {port["name"]: port["containerPort"] for port in self.deployment.container["ports"]}
        return int(named.get(name_or_number, name_or_number))

    def passes(self, kind: str) -> bool:
        probe = only(self.deployment.container[kind], "grpc httpGet periodSeconds timeoutSeconds failureThreshold")
        timeout = probe.get("timeoutSeconds", 1)
        try:
            if "grpc" in probe:
                service = only(probe["grpc"], "port service").get("service", "").encode()
                options = [("grpc.enable_http_proxy", 0)]
                with grpc.insecure_channel(f"{self.address}:{probe['grpc']['port']}", options) as channel:
                    check: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary("/grpc.health.v1.Health/Check")
                    return check(bytes([0x0A, len(service)]) + service, timeout=timeout) == SERVING
            get = only(probe["httpGet"], "path port")
            with closing(http.client.HTTPConnection(self.address, self.port(get["port"]), timeout=timeout)) as connection:
                connection.request("GET", get["path"])
                return connection.getresponse().status == 200
        except (OSError, grpc.RpcError):
            return False

    def wait_until_ready(self) -> None:
        """Asks more often than a kubelet, which makes a rollout as fast as it can ever be."""
        deadline = time.monotonic() + 90
        while not self.passes("readinessProbe"):
            assert self.process.poll() is None, f"{self.name} has exited:\n{self.log.read_text()}"
            assert time.monotonic() < deadline, f"{self.name} is not ready:\n{self.log.read_text()}"
            time.sleep(0.2)

    def stop(self) -> None:
        """The sleep before SIGTERM counts towards the grace period."""
        timings = self.deployment.timings
        time.sleep(timings.pre_stop)
        assert self.passes("livenessProbe"), f"{self.name} is not alive:\n{self.log.read_text()}"
        with os.fdopen(os.pidfd_open(self.pid()), "rb") as server:
            self.signalled_at = time.monotonic()
            signal.pidfd_send_signal(server.fileno(), signal.SIGTERM)
            has_exited = select.select([server], [], [], timings.grace - timings.pre_stop)[0]
        assert has_exited, f"{self.name} has outlived its grace period:\n{self.log.read_text()}"
        self.exited_at = time.monotonic()
        status = self.exit_status()
        assert status == 0, f"{self.name} exited with {status}:\n{self.log.read_text()}"

    def pid(self) -> int:
        return self.process.pid

    def exit_status(self) -> int:
        return self.process.wait()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def faults(self) -> list[str]:
        """The lines of its log that mean a bug or damaged data."""
        lines = self.log.read_text().splitlines()
        return [line for line in lines if "panicked" in line or (line[:1] == "{" and json.loads(line)["level"] == "ERROR")]
