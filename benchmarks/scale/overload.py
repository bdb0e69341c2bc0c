#!/usr/bin/env python3
"""Offers a server on one core twice the moves that it can take, and times its answers.

It writes gRPC's frames itself, since an ordinary client spends more CPU on a refusal than the server does.
"""

import gc
import os
import random
import selectors
import socket
import statistics
import struct
import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

import command_line
import seeded_games
from command_line import at_least, check, print_table
from http2 import ACK, DATA, END_STREAM, HEADERS, SETTINGS, call_frames, connect, frame, header_block
from processes import serving
from stores import embedded

GAMES = 6_000
# With fewer, a connection could pass its limit of streams.
FEWEST_CONNECTIONS = 3
# Short and in turns, since a machine's speed drifts.
PEAK_SECONDS = 0.75
OVERLOAD_SECONDS = 1.5
# Until then the server's queues fill, and it takes more calls than it answers.
SETTLING_SECONDS = 0.5
ROUNDS_ON_A_SERVER = 5
# A fast server uses up its games' moves sooner.
MOST_PLIES_TO_GO_ON = len(seeded_games.MOVES) * 3 // 4


@dataclass
class Link:
    socket: socket.socket
    stream: int = -1
    unread: bytes = b""
    unsent: bytes = b""
    # The game, when its move was due, and whether the reply has come, by stream.
    calls: dict[int, tuple[int, float, bool]] = field(default_factory=dict)


class Load:
    def __init__(self, url: str, tokens: list[str], connections: int, in_flight: int) -> None:
        self.in_flight = in_flight
        self.blocks = [header_block("GameService/MakeMove", token) for token in tokens]
        # Moves in the order of the games' ids would share the database's pages, as real ones do not.
        self.plies, self.idle = [0] * GAMES, deque(random.Random(1).sample(range(GAMES), GAMES))
        self.selector, self.links = selectors.DefaultSelector(), deque[Link]()
        self.served: list[float] = []
        self.refused: list[float] = []
        for _ in range(connections):
            link = Link(connect(url))
            self.selector.register(link.socket, selectors.EVENT_READ, link)
            self.links.appendleft(link)
            # A connection that makes no call soon is closed.
            self.send(time.monotonic())
            self.receive()

    def send(self, due: float) -> None:
        game, link = self.idle.popleft(), self.links[0]
        ply = self.plies[game]
        link.stream += 2
        link.calls[link.stream] = (game, due, False)
        link.unsent += call_frames(link.stream, self.blocks[ply % 2], seeded_games.move_request(game, ply))

    def receive(self) -> None:
        """Also sends what has come due since the last time, all on the next connection."""
        self.links[0].socket.sendall(self.links[0].unsent)
        self.links[0].unsent = b""
        self.links.rotate()
        for key, _ in self.selector.select(0.001):
            link = key.data
            data, start, now = link.unread + link.socket.recv(1 << 18), 0, time.monotonic()
            while start + 9 <= len(data):
                head, flags, stream = struct.unpack_from(">IBI", data, start)
                kind, end = head & 255, start + 9 + (head >> 8)
                if end > len(data):
                    break
                start = end
                if kind == SETTINGS and not flags & ACK:
                    link.socket.sendall(frame(SETTINGS, ACK, 0, b""))
                elif kind == DATA:
                    link.calls[stream] = (*link.calls[stream][:2], True)
                elif kind == HEADERS and flags & END_STREAM:
                    game, due, has_reply = link.calls.pop(stream)
                    (self.served if has_reply else self.refused).append(now - due)
                    self.plies[game] += has_reply
                    self.idle.append(game)
            link.unread = data[start:]

    def run(self, seconds: float, rate: float | None = None) -> float:
        """Without a rate, a fixed number of calls are in flight. Returns the moves served a second, once settled."""
        self.served, self.refused = [], []
        due = time.monotonic()
        end, settled, early = due + seconds, due + (SETTLING_SECONDS if rate else 0), 0
        while (now := time.monotonic()) < end:
            early = len(self.served) if now < settled else early
            while rate and due <= now and self.idle:
                self.send(due)
                due += 1 / rate
            while not rate and GAMES - len(self.idle) < self.in_flight:
                self.send(now)
            self.receive()
        served = len(self.served) - early
        while len(self.idle) < GAMES:
            self.receive()
        return served / (end - settled)


def p99_ms(times: list[float]) -> float:
    return 1000 * sorted(times)[len(times) * 99 // 100] if times else 0


def measure_round(load: Load) -> list[float]:
    before = load.run(PEAK_SECONDS)
    served = load.run(OVERLOAD_SECONDS, 2 * before)
    times = [p99_ms(load.served), p99_ms(load.refused)]
    offered = (len(load.served) + len(load.refused)) / OVERLOAD_SECONDS
    peak = statistics.mean([before, load.run(PEAK_SECONDS)])
    return [peak, 100 * offered / peak, 100 * served / peak, *times]


def measure(turnstone: Path, connections: int, in_flight: int) -> list[list[float]]:
    server_core, own_core, *_ = cores = sorted(os.sched_getaffinity(0))
    with embedded() as stores:
        tokens = seeded_games.seed(turnstone, stores, GAMES)
        os.sched_setaffinity(0, [server_core])
        with serving(turnstone, *stores.options) as server:
            os.sched_setaffinity(0, [own_core])
            load = Load(server.url, tokens, connections, in_flight)
            while min(load.plies) == 0:
                check(load.run(1) and not load.refused, "a move was refused below the peak")
            rounds = [measure_round(load) for _ in range(ROUNDS_ON_A_SERVER) if max(load.plies) < MOST_PLIES_TO_GO_ON]
        (stored,) = stores.database.numbers("SELECT SUM(version - 1) FROM games")
        check(stored == sum(load.plies), f"{sum(load.plies)} moves were acknowledged, and {stored} are stored")
    os.sched_setaffinity(0, cores)
    return rounds


def main() -> None:
    parser = command_line.parser(__doc__)
    parser.add_argument("--runs", type=at_least(1), default=4, help="of up to five rounds each (default: %(default)s)")
    parser.add_argument("--connections", type=at_least(FEWEST_CONNECTIONS), default=64, help="default: %(default)s")
    parser.add_argument("--in-flight", type=at_least(1), default=64, help="for the peak (default: %(default)s)")
    arguments = parser.parse_args()
    check(len(os.sched_getaffinity(0)) > 1, "this needs two cores")
    # A collection would count as a slow answer.
    gc.disable()
    runs = (measure(arguments.turnstone, arguments.connections, arguments.in_flight) for _ in range(arguments.runs))
    rounds = [figures for run in runs for figures in run]
    titles = [
        "Peak, moves a second",
        "Offered, % of the peak",
        "Served, % of the peak",
        "A move's p99 ms",
        "A refusal's p99 ms",
    ]
    rows = [["", "Lowest", "First quartile", "Median", "Third quartile", "Highest"]]
    for title, *each in zip(titles, *rounds, strict=True):
        rows.append([title, *(f"{figure:,.0f}" for figure in (min(each), *statistics.quantiles(each), max(each)))])
    print_table(rows)


if __name__ == "__main__":
    command_line.run(main)
