#!/usr/bin/env python3
"""Measures what a service key and a webhook cost the rate of moves, and how soon a reader of the feed sees a result."""

import http.client
import json
import re
import signal
import socketserver
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.request import urlopen

import command_line
from api import Client, Message
from command_line import at_least, check, print_table, progress
from processes import environment, free_ports, running, serving
from stores import embedded, postgres_and_redis

# The machine's speed drifts, so the load goes on while a feature is switched on and off.
SAMPLE_SECONDS = 0.7


class Receiver(socketserver.StreamRequestHandler):
    """As cheap as can be, since it shares the server's cores."""

    count = 0

    def handle(self) -> None:
        length = 0
        while line := self.rfile.readline():
            if line.startswith(b"content-length:"):
                length = int(line[15:])
            elif line == b"\r\n":
                self.rfile.read(length)
                self.wfile.write(b"HTTP/1.1 204 No Content\r\n\r\n")
                Receiver.count += 1


def output(turnstone: Path, *arguments: str) -> str:
    ran = subprocess.run([turnstone, *arguments], env=environment(), capture_output=True, text=True, check=False)
    check(ran.returncode == 0, f"turnstone {arguments[0]}: {ran.stderr}")
    return ran.stdout.strip()


def follow_results(url: str, key: str, delays: list[float]) -> None:
    """Notes the time from each game's end, which is before its commit, until the stream has it."""
    wanted: Message = {"types": ["game.ended"], "pageSize": 200}
    page: Message = {"cursor": "", "hasMore": True}
    with closing(Client(url)) as client:
        while page.get("hasMore"):
            page = client.call("EventService/ListEvents", key, cursor=page["cursor"], **wanted)
    started = time.time()
    request = json.dumps(wanted | {"cursor": page["cursor"]}).encode()
    headers = {"content-type": "application/connect+json", "authorization": f"Bearer {key}"}
    with closing(http.client.HTTPConnection(url.removeprefix("http://"))) as connection:
        connection.request("POST", "/turnstone.v1.EventService/WatchEvents", len(request).to_bytes(5) + request, headers)
        stream = connection.getresponse()
        while (prefix := stream.read(5)) and prefix[0] == 0:
            page, now = json.loads(stream.read(int.from_bytes(prefix))), time.time()
            ends = (datetime.fromisoformat(event["time"]).timestamp() for event in page.get("events", []))
            delays.extend(now - end for end in ends if end > started)


@dataclass(frozen=True)
class Site:
    turnstone: Path
    url: str
    records: str
    metrics_port: int
    hook: str

    @contextmanager
    def load(self, *options: str) -> Iterator[None]:
        command = [str(self.turnstone), "bench", "--server", self.url, "--only", "move", "--seconds", "3600", *options]
        with running(command, signal.SIGKILL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as bench:
            while not self.moves_a_second():
                check(bench.poll() is None, "turnstone bench did not start")
            yield
            check(bench.poll() is None, "turnstone bench has failed")

    def moves(self) -> int:
        with urlopen(f"http://127.0.0.1:{self.metrics_port}/metrics") as page:
            lines = re.findall(r"^turnstone_calls_total.*MakeMove.*", page.read().decode(), re.M)
        return sum(int(line.split()[-1]) for line in lines if '"gateway"' in line and '"ok"' in line)

    def moves_a_second(self) -> float:
        before, started = self.moves(), time.monotonic()
        time.sleep(SAMPLE_SECONDS)
        return (self.moves() - before) / (time.monotonic() - started)

    @contextmanager
    def key(self) -> Iterator[str]:
        yield output(self.turnstone, "key", "create", "bench", "--scope=events", self.records)
        output(self.turnstone, "key", "revoke", output(self.turnstone, "key", "list", self.records).split()[0], self.records)
        time.sleep(0.6)

    @contextmanager
    def webhook(self, key: str, *types: str) -> Iterator[None]:
        with closing(Client(self.url)) as client:
            made = client.call("EventService/CreateWebhook", key, url=self.hook, types=types)["webhook"]
            time.sleep(0.2)
            yield
            client.call("EventService/DeleteWebhook", key, webhookId=made["id"])

    def compare(self, title: str, feature: Callable[[], AbstractContextManager[object]], pairs: int) -> list[str]:
        progress(title)
        without, shares = [], []
        for _ in range(pairs):
            without.append(self.moves_a_second())
            with feature():
                shares.append(100 * self.moves_a_second() / without[-1])
        low, median, high = statistics.quantiles(shares, n=4)
        return [title, f"{statistics.median(without):,.0f}", f"{median:.0f}%", f"{low:.0f} to {high:.0f}%"]


def main() -> None:
    parser = command_line.parser(__doc__)
    parser.add_argument("--postgres", action="store_true", help="use PostgreSQL and Redis, and not SQLite")
    parser.add_argument("--pairs", type=at_least(2), default=40, help="of samples, for each feature (default: %(default)s)")
    arguments = parser.parse_args()
    (port,) = free_ports(1)
    socketserver.ThreadingTCPServer.daemon_threads = True
    with (
        socketserver.ThreadingTCPServer(("127.0.0.1", 0), Receiver) as receiver,
        postgres_and_redis() if arguments.postgres else embedded() as stores,
        serving(
            arguments.turnstone, *stores.options, "--webhook-network=127.0.0.1", f"--metrics-listen=127.0.0.1:{port}"
        ) as server,
    ):
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        site = Site(
            arguments.turnstone, server.url, stores.options[0], port, f"http://127.0.0.1:{receiver.server_address[1]}/"
        )
        rows = [["With", "Moves a second without it", "Share that is kept", "Quartiles"]]
        with site.load():
            half = round(statistics.median(site.moves_a_second() for _ in range(7)) / 2)
            rows.append(site.compare("A key", site.key, arguments.pairs))
        delays: list[float] = []
        with site.key() as key:
            with site.load():
                rows.append(site.compare("Also a webhook", lambda: site.webhook(key), arguments.pairs))
            check(Receiver.count, "no webhook was called")
            with site.load("--rate", str(half)), site.webhook(key):
                threading.Thread(target=follow_results, args=(site.url, key, delays), daemon=True).start()
                time.sleep(15)
                cuts, count = statistics.quantiles(delays, n=100), len(delays)
            with site.load():
                # Moves stay in demand for days, so this cannot be switched off again.
                before = statistics.median(site.moves_a_second() for _ in range(5))
                with site.webhook(key, "game.moved"):
                    share = statistics.median(site.moves_a_second() for _ in range(5)) / before
                rows.append(["Also a webhook for `game.moved`", f"{before:,.0f}", f"{share:.0%}", ""])
    print_table(rows)
    print(f"At {half:,} moves a second, {count:,} results reached a reader:", end=" ")
    print(f"median {1000 * cuts[49]:.0f} ms, p99 {1000 * cuts[98]:.0f} ms.")


if __name__ == "__main__":
    command_line.run(main)
