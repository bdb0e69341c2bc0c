#!/usr/bin/env python3
"""Shows where the CPU goes when moves cross processes, beside the empty call. Needs Linux.

The gateway, player, game, ladder and matchmaking run as a process each, on PostgreSQL and Redis, under `turnstone bench`.
Moves are measured in games that were started beforehand, and with the challenge that starts each next game. Each sample
is taken in the middle of a run, and its calls are counted by the gateway. A figure is the median of the rounds, and a ratio
is the median of each round's own, with their range.
"""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

import command_line
from cluster import Cluster, running_cluster
from command_line import at_least, check, in_turns, print_table, ratio
from processes import cpu_seconds, running
from stores import postgres_and_redis

RUN_SECONDS = 3
SAMPLE_SECONDS = 2
# Enough for 25,000 moves a second.
GAMES_AHEAD = 1200
# The load has begun once it has made this many calls.
WARM_UP_CALLS = 1000


@dataclass
class Work:
    title: str
    rpc: str
    options: list[str]
    rates: list[float] = field(default_factory=list)
    # For each round: microseconds of CPU for a call, by part.
    costs: list[dict[str, float]] = field(default_factory=list)

    def sample(self, turnstone: Path, cluster: Cluster, in_flight: int) -> None:
        command = [str(turnstone), "bench", f"--server={cluster.url}", *self.options]
        command += [f"--seconds={RUN_SECONDS}", f"--in-flight={in_flight}"]
        warm = cluster.answered(self.rpc) + WARM_UP_CALLS
        with running(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as load:
            while load.poll() is None and cluster.answered(self.rpc) < warm:
                time.sleep(0.1)
            parts = cluster.pids | {"the load": [load.pid]}
            first_call, before, began = cluster.answered(self.rpc), cpu_seconds(parts), time.monotonic()
            time.sleep(SAMPLE_SECONDS)
            last_call, after, ended = cluster.answered(self.rpc), cpu_seconds(parts), time.monotonic()
            _, errors = load.communicate(timeout=600)
        check(load.returncode == 0, f"turnstone bench: {errors}")
        check(cluster.answered(self.rpc) > last_call, "the load ended during its sample")

        calls = last_call - first_call
        used = {part: after[part] - before[part] for part in parts}
        used["All of these"] = sum(used.values())
        used["Idle, or in other programs"] = len(os.sched_getaffinity(0)) * (ended - began) - used["All of these"]
        self.rates.append(calls / (ended - began))
        self.costs.append({part: 1e6 * seconds / calls for part, seconds in used.items()})

    def cost(self, part: str) -> float:
        return statistics.median(costs[part] for costs in self.costs)


def main() -> None:
    parser = command_line.parser(__doc__)
    parser.add_argument("--rounds", type=at_least(1), default=3, help="default: %(default)s")
    parser.add_argument("--in-flight", type=at_least(16), default=64, help="default: %(default)s")
    arguments = parser.parse_args()
    ahead = f"--games-ahead={GAMES_AHEAD // arguments.in_flight + 2}"
    empty = Work("Empty call", "RulesService/Ping", ["--only=empty-call"])
    works = [
        empty,
        Work("Move", "GameService/MakeMove", ["--only=move", ahead]),
        Work("Move, with challenges", "GameService/MakeMove", ["--only=move"]),
    ]
    with postgres_and_redis() as stores, running_cluster(arguments.turnstone, stores) as cluster:
        for work in in_turns(works, arguments.rounds):
            work.sample(arguments.turnstone, cluster, arguments.in_flight)

    print_table(
        [
            ["", *(work.title for work in works)],
            ["A second", *(f"{statistics.median(work.rates):,.0f}" for work in works)],
            ["Against the empty call", "-", *(ratio(work.rates, empty.rates) for work in works[1:])],
            *([f"CPU µs: {part}", *(f"{work.cost(part):.1f}" for work in works)] for part in empty.costs[0]),
        ]
    )


if __name__ == "__main__":
    command_line.run(main)
