#!/usr/bin/env python3
"""Measures the server's CPU for a watcher of one crowded game, against a watcher of a game of its own. Needs Linux.

Every game gets one move a second. The crowd all watch one game, and each lone watcher has a game of its own. A watcher's
CPU is that of the moves with their watchers, less that of the same moves made at the same time on a server without any,
divided by the states that watchers received. The plain figure subtracts nothing, and so charges a lone watcher with a whole
move. Connecting is not counted. An idle server must wake for each move, so fewer --games make a lone watcher dearer.

Watchers are visitors, on HTTP/2 without TLS. After each sample, every one must have the last state. The crowd and the lone
watchers take turns. A figure is the median of the rounds, and a ratio is the median of each round's own, with their range.
"""

import argparse
import gc
import resource
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

import command_line
import seeded_games
from cluster import running_cluster
from command_line import at_least, check, in_turns, print_table, progress, ratio
from game_streams import CONTENT_TYPES, Links, Move, Watcher
from http2 import header_block
from processes import cpu_seconds, serving
from stores import embedded, postgres_and_redis

MOVERS_CONNECTIONS = 32
# Fewer than the server takes before it refuses calls.
CONNECTING_AT_ONCE = 200


@dataclass(frozen=True)
class Site:
    url: str
    tokens: list[str]
    pids: dict[str, list[int]]


def start_site(stack: ExitStack, arguments: argparse.Namespace, games: int) -> Site:
    stores = stack.enter_context(postgres_and_redis() if arguments.cluster else embedded())
    tokens = seeded_games.seed(arguments.turnstone, stores, games)
    if arguments.cluster:
        cluster = stack.enter_context(running_cluster(arguments.turnstone, stores))
        return Site(cluster.url, tokens, {part: cluster.pids[part] for part in ("gateway", "game", *stores.pids)})
    server = stack.enter_context(serving(arguments.turnstone, *stores.options))
    return Site(server.url, tokens, {"server": [server.pid]})


@dataclass(frozen=True)
class Sample:
    moves: int
    states: int
    cpu_seconds: dict[str, float]


class Games:
    """Some of a site's games, and their watchers."""

    def __init__(self, links: Links, site: Site, numbers: range) -> None:
        self.links, self.site, self.plies = links, site, dict.fromkeys(numbers, 0)
        self.blocks = [header_block("GameService/MakeMove", token) for token in site.tokens]
        self.movers = [links.open(site.url) for _ in range(min(len(numbers), MOVERS_CONNECTIONS))]
        self.moving: set[int] = set()
        self.watchers: list[Watcher] = []
        self.samples: list[Sample] = []

    def watch(self, each: int, protocol: str, streams: int) -> None:
        for number, game in enumerate(game for game in self.plies for _ in range(each)):
            if number % streams == 0:
                link = self.links.open(self.site.url)
            self.watchers.append(link.watch(game, protocol))
            if number % CONNECTING_AT_ONCE == 0:
                self.settle()
        self.settle()

    def settle(self) -> None:
        behind = list(self.watchers)

        def is_settled() -> bool:
            # A game starts at version 1.
            while behind and not self.moving and behind[-1].version == self.plies[behind[-1].game] + 1:
                behind.pop()
            return not (behind or self.moving)

        self.links.receive_until(is_settled, "a move was not answered, or a watcher did not get the last state")

    def move(self, game: int) -> None:
        # A server that cannot keep up slows the moves down.
        self.links.receive_until(lambda: game not in self.moving and len(self.moving) < 200, "a move was not answered")
        ply, call = self.plies[game], Move(partial(self.moving.remove, game))
        self.movers[game % len(self.movers)].start(call, self.blocks[ply % 2], seeded_games.move_request(game, ply))
        self.moving.add(game)
        self.plies[game] += 1

    def reading(self) -> Sample:
        return Sample(sum(self.plies.values()), sum(each.states for each in self.watchers), cpu_seconds(self.site.pids))

    def record_since(self, before: Sample) -> None:
        now = self.reading()
        used = {part: cpu - before.cpu_seconds[part] for part, cpu in now.cpu_seconds.items()}
        self.samples.append(Sample(now.moves - before.moves, now.states - before.states, used))


@dataclass(frozen=True)
class Case:
    watched: Games
    unwatched: Games

    def play(self, seconds: int) -> None:
        """On both sites at once. A watcher adds so little to a move that a drift in speed would hide it."""
        both = (self.watched, self.unwatched)
        readings, due = [games.reading() for games in both], time.monotonic()
        for game in [*self.watched.plies] * seconds:
            for games in both:
                games.move(game)
                due += 0.5 / len(games.plies)
                while (left := due - time.monotonic()) > 0:
                    games.links.receive(left)
        for games in both:
            games.settle()
        for games, reading in zip(both, readings, strict=True):
            games.record_since(reading)

    def added_micros(self, *parts: str) -> list[float]:
        """For each round."""
        return [
            1e6 * sum(one.cpu_seconds[part] - bare.cpu_seconds[part] for part in parts or one.cpu_seconds) / one.states
            for one, bare in zip(self.watched.samples, self.unwatched.samples, strict=True)
        ]

    def plain_micros(self) -> list[float]:
        return [1e6 * sum(each.cpu_seconds.values()) / each.states for each in self.watched.samples]

    def share_received(self) -> str:
        """A watcher that falls behind skips to the newest state."""
        games = self.watched
        due = sum(each.moves for each in games.samples) * len(games.watchers) / len(games.plies)
        return f"{sum(each.states for each in games.samples) / due:.1%}"


def print_cases(crowd: Case, lone: Case) -> None:
    def compared(title: str, figures: Callable[[Case], list[float]], has_ratio: bool = True) -> list[str]:
        medians = (f"{statistics.median(figures(case)):,.1f}" for case in (crowd, lone))
        return [title, *medians, ratio(figures(crowd), figures(lone)) if has_ratio else "-"]

    def of_part(part: str) -> list[str]:
        return compared(f"  {part}", lambda case: case.added_micros(part), has_ratio=False)

    parts = list(crowd.watched.site.pids)
    print_table(
        [
            ["", "One game", "A game each", "Ratio"],
            ["Watchers", *(f"{len(case.watched.watchers):,}" for case in (crowd, lone)), "-"],
            ["States received", crowd.share_received(), lone.share_received(), "-"],
            compared("CPU µs a state, less the moves'", Case.added_micros),
            *map(of_part, parts if len(parts) > 1 else []),
            compared("CPU µs a state, plain", Case.plain_micros),
        ]
    )


def allow_files(count: int) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    check(count <= most, f"this needs {count} open files, and `ulimit -Hn` allows {most}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def main() -> None:
    parser = command_line.parser(__doc__)
    parser.add_argument("--cluster", action="store_true", help="separate processes: count the gateway, game and the stores")
    parser.add_argument("--watchers", type=at_least(1), default=10_000, help="of the one game (default: %(default)s)")
    parser.add_argument("--games", type=at_least(1), help="with a lone watcher each (default: 1000, or 300 with --cluster)")
    parser.add_argument("--streams", type=at_least(1), default=1, help="watchers on a connection (default: %(default)s)")
    parser.add_argument("--protocol", choices=CONTENT_TYPES, default="grpc", help="connect is in JSON (default: grpc)")
    parser.add_argument("--rounds", type=at_least(1), default=5, help="default: %(default)s")
    parser.add_argument("--seconds", type=at_least(1), default=4, help="of each sample (default: %(default)s)")
    arguments = parser.parse_args()
    arguments.games = arguments.games or (300 if arguments.cluster else 1_000)
    most_seconds = len(seeded_games.MOVES) - 1
    check(arguments.rounds * arguments.seconds <= most_seconds, f"--rounds times --seconds can be at most {most_seconds}")
    allow_files((arguments.watchers + arguments.games) // arguments.streams + 200)
    many, one = range(arguments.games), range(arguments.games, arguments.games + 1)
    with ExitStack() as stack:
        progress("Starting three sites")
        crowded, sparse, bare = (start_site(stack, arguments, one.stop) for _ in range(3))
        links = stack.enter_context(Links())
        crowd = Case(Games(links, crowded, one), Games(links, bare, one))
        lone = Case(Games(links, sparse, many), Games(links, bare, many))
        # A connection that makes no call soon is closed. This also brings the games into the servers' memory.
        for games in (crowd.watched, crowd.unwatched, lone.watched, lone.unwatched):
            for game in games.plies:
                games.move(game)
            games.settle()
        progress("Connecting the watchers")
        crowd.watched.watch(arguments.watchers, arguments.protocol, arguments.streams)
        lone.watched.watch(1, arguments.protocol, arguments.streams)
        # A collection would hold up the moves.
        gc.disable()
        for case in in_turns([crowd, lone], arguments.rounds):
            case.play(arguments.seconds)
    print_cases(crowd, lone)


if __name__ == "__main__":
    command_line.run(main)
