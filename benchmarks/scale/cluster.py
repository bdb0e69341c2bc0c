"""Runs each service in a process of its own, and reads the matchmaking replicas' counters."""

import http.client
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from command_line import check
from databases import Database
from processes import free_ports, serving
from stores import postgres_and_redis


class Counters(NamedTuple):
    tickets: int
    paired: int
    conflicts: int


@dataclass(frozen=True)
class Cluster:
    url: str
    database: Database
    pids: dict[str, list[int]]
    metrics_ports: list[int]

    def counters(self) -> list[Counters]:
        """For each matchmaking replica."""
        return [scrape(port) for port in self.metrics_ports]


@contextmanager
def running_cluster(turnstone: Path, replicas: int) -> Iterator[Cluster]:
    services = ["player", "game", "ladder", *["matchmaking"] * replicas, "tournament", "bot", "gateway"]
    with ExitStack() as stack:
        stores = stack.enter_context(postgres_and_redis())
        ports = free_ports(2 * len(services))
        places = list(zip(services, ports[::2], ports[1::2], strict=True))
        shared = [*stores.options, f"--cluster-secret={secrets.token_hex(16)}"]
        shared += [f"--peer={service}=127.0.0.1:{port}" for service, port, _ in places if service != "gateway"]
        pids: dict[str, list[int]] = {}
        for service, port, metrics_port in places:
            own = [f"--services={service}", f"--metrics-listen=127.0.0.1:{metrics_port}"]
            server = stack.enter_context(serving(turnstone, *shared, *own, port=port))
            pids.setdefault(service, []).append(server.pid)
        metrics_ports = [port for service, _, port in places if service == "matchmaking"]
        yield Cluster(server.url, stores.database, pids | stores.pids, metrics_ports)


def scrape(port: int) -> Counters:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.request("GET", "/metrics")
        response = connection.getresponse()
        check(response.status == 200, f"/metrics answered {response.status}")
        lines = response.read().decode().splitlines()

    def total(name: str, *labels: str) -> int:
        """A counter that has never risen is absent."""
        found = (line for line in lines if line.startswith(name + "{") and all(label in line for label in labels))
        return sum(int(line.split()[-1]) for line in found)

    return Counters(
        tickets=total("turnstone_calls_total", 'layer="service"', 'CreateTicket"', 'code="ok"'),
        paired=total("turnstone_pairings_total", 'result="paired"'),
        conflicts=total("turnstone_pairings_total", 'result="conflict"'),
    )
