"""A cluster's DNS, whose answers can lag behind its pods."""

import math
import socket
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager
from socketserver import BaseRequestHandler, UDPServer
from threading import Thread

from specs import NAMESPACE

DOMAIN = f"{NAMESPACE}.svc.cluster.local"
# What a kubelet writes for a pod, after the `nameserver` line.
SEARCH = f"search {DOMAIN} svc.cluster.local cluster.local\noptions ndots:5\n"
TYPE_A = 1
NO_SUCH_NAME = 3
Records = dict[str, list[str]]


class Resolver:
    def __init__(self) -> None:
        self.lag = 0.0
        self.history: list[tuple[float, Records]] = [(-math.inf, {})]

    def publish(self, records: Records) -> None:
        """The addresses of each Service, by its name."""
        self.history.append((time.monotonic(), records))

    def lag_by(self, seconds: float) -> None:
        """From now on each answer is this old, which is the worst that a cache of as many seconds can do."""
        self.history = [(-math.inf, self.history[-1][1])]
        self.lag = seconds

    def addresses(self, name: str) -> list[str]:
        then = time.monotonic() - self.lag
        records = [records for since, records in self.history if since <= then][-1]
        service, _, domain = name.partition(".")
        return records.get(service, []) if domain == DOMAIN else []

    def answer(self, query: bytes) -> bytes:
        labels, at = [], 12
        while length := query[at]:
            labels.append(query[at + 1 : at + 1 + length].decode().lower())
            at += 1 + length
        addresses = self.addresses(".".join(labels))
        listed = addresses if int.from_bytes(query[at + 1 : at + 3]) == TYPE_A else []
        header = struct.pack("!5H", 0x8580 | (0 if addresses else NO_SUCH_NAME), 1, len(listed), 0, 0)
        # Each record points at the question's name, and may not be cached.
        record = struct.pack("!3HIH", 0xC00C, TYPE_A, 1, 0, 4)
        return query[:2] + header + query[12 : at + 5] + b"".join(record + socket.inet_aton(each) for each in listed)


@contextmanager
def resolving(address: str) -> Iterator[Resolver]:
    resolver = Resolver()

    class Handler(BaseRequestHandler):
        def handle(self) -> None:
            query, listener = self.request
            listener.sendto(resolver.answer(query), self.client_address)

    with UDPServer((address, 53), Handler) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield resolver
        finally:
            server.shutdown()
