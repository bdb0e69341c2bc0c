"""Runs each service in a process of its own, and reads their counters."""

import http.client
import os
import secrets
import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from command_line import check
from cpu_quota import Quota
from databases import Postgres
from processes import free_ports, serving
from stores import Stores

# Those that a game needs, from its start to its rating.
CORE = ("player", "game", "ladder", "matchmaking")


class Counters(NamedTuple):
    paired: int
    conflicts: int


@dataclass(frozen=True)
class Cluster:
    url: str
    pids: dict[str, list[int]]
    metrics_ports: dict[str, list[int]]

    def counters(self) -> list[Counters]:
        """For each matchmaking replica."""
        return [
            Counters(*(total(lines, "turnstone_pairings_total", result=result) for result in ("paired", "conflict")))
            for lines in map(scrape, self.metrics_ports["matchmaking"])
        ]

    def answered(self, rpc: str) -> int:
        """How many calls the gateway has answered without an error."""
        [port] = self.metrics_ports["gateway"]
        return total(scrape(port), "turnstone_calls_total", layer="gateway", rpc=rpc, code="ok")


@contextmanager
def running_cluster(
    turnstone: Path,
    stores: Stores,
    services: Sequence[str] = CORE,
    databases: Mapping[str, Postgres] | None = None,
    quotas: Sequence[Quota] = (),
) -> Iterator[Cluster]:
    """A process for each of `services`, and a gateway.

    `databases` has the services that use another than that of `stores`. `quotas` are for the matchmaking replicas.
    """
    with ExitStack() as stack:
        ports = free_ports(2 * len(services) + 2)
        places = list(zip([*services, "gateway"], ports[::2], ports[1::2], strict=True))
        shared = [f"--cluster-secret={secrets.token_hex(16)}"]
        shared += [f"--peer={service}=127.0.0.1:{port}" for service, port, _ in places[:-1]]
        pids: dict[str, list[int]] = {}
        metrics_ports: dict[str, list[int]] = {}
        for service, port, metrics_port in places:
            own = [f"--services={service}", f"--metrics-listen=127.0.0.1:{metrics_port}", *stores.options]
            if databases and service in databases:
                own = [option for option in own if not option.startswith("--database-url=")]
                own.append(f"--database-url={databases[service].url}")
            replicas = pids.setdefault(service, [])
            launcher = quotas[len(replicas)].launcher() if quotas and service == "matchmaking" else []
            server = stack.enter_context(serving(turnstone, *shared, *own, port=port, launcher=launcher))
            replicas.append(server.pid)
            metrics_ports.setdefault(service, []).append(metrics_port)
        # Stopped gently and one by one, each would serve for another second.
        for replicas in pids.values():
            for pid in replicas:
                stack.callback(os.kill, pid, signal.SIGKILL)
        yield Cluster(server.url, pids | stores.pids, metrics_ports)


def scrape(port: int) -> list[str]:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.request("GET", "/metrics")
        response = connection.getresponse()
        check(response.status == 200, f"/metrics answered {response.status}")
        return response.read().decode().splitlines()


def total(lines: Sequence[str], name: str, **labels: str) -> int:
    """A counter that has never risen is absent."""
    wanted = [f'{label}="{value}"' for label, value in labels.items()]
    found = (line for line in lines if line.startswith(name + "{") and all(label in line for label in wanted))
    return sum(int(line.split()[-1]) for line in found)
