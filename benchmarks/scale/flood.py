"""One address that makes one call again and again, in JSON, over many connections."""

import asyncio
import itertools
import json
import multiprocessing
import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection

from api import Message

CALLS_A_SECOND = 2000


@dataclass(frozen=True)
class Flood:
    method: str
    fields: Message
    # Taken in turn. An empty one is a visitor's.
    tokens: list[str]
    connections: int
    is_stream: bool

    def request(self, token: str) -> bytes:
        body = json.dumps(self.fields).encode()
        headers = "content-type: application/json"
        if self.is_stream:
            body = b"\0" + len(body).to_bytes(4) + body
            headers = "content-type: application/connect+json\r\nconnection: close"
        headers += f"\r\nauthorization: Bearer {token}" if token else ""
        start = f"POST /turnstone.v1.{self.method} HTTP/1.1\r\nhost: site\r\ncontent-length: {len(body)}"
        return f"{start}\r\n{headers}\r\n\r\n".encode() + body


async def send_all(flood: Flood, source: str, port: int, rate: float, statuses: Counter[int]) -> None:
    requests = itertools.cycle([flood.request(token) for token in flood.tokens])
    turns = itertools.count(time.monotonic(), 1 / rate)

    async def use_one_connection() -> None:
        await asyncio.sleep(next(turns) - time.monotonic())
        reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(source, 0), limit=1 << 20)
        try:
            while True:
                writer.write(next(requests))
                head = await reader.readuntil(b"\r\n\r\n")
                statuses[int(head[9:12])] += 1
                if not (length := re.search(rb"content-length: (\d+)", head)):
                    while await reader.read(1 << 20):
                        pass
                    return
                await reader.readexactly(int(length[1]))
                await asyncio.sleep(next(turns) - time.monotonic())
        finally:
            writer.close()

    async def lane() -> None:
        while True:
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                await use_one_connection()

    await asyncio.gather(*(lane() for _ in range(flood.connections)))


def run(flood: Flood, source: str, port: int, rate: float, seconds: float, results: Connection) -> None:
    # A real caller has a machine of their own, so this takes only the CPU that nobody else wants.
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    statuses: Counter[int] = Counter()
    with suppress(TimeoutError):
        asyncio.run(asyncio.wait_for(send_all(flood, source, port, rate, statuses), seconds))
    results.send(statuses)


@contextmanager
def flooding(flood: Flood, source: str, url: str, rate: float, seconds: float) -> Iterator[Counter[int]]:
    """`source` is an address of the loopback network. Afterwards, the counter holds the answers' HTTP statuses."""
    results, sender = multiprocessing.Pipe(duplex=False)
    arguments = (flood, source, int(url.rpartition(":")[2]), rate, seconds, sender)
    process = multiprocessing.get_context("fork").Process(target=run, args=arguments, daemon=True)
    process.start()
    sender.close()
    statuses: Counter[int] = Counter()
    yield statuses
    statuses.update(results.recv())
    process.join()
