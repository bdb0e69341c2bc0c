#!/usr/bin/env python3
"""Loads auto-match on separate processes, with one matchmaking replica and then with three. Needs Linux."""

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import command_line
from cluster import Counters, running_cluster
from command_line import at_least, check, print_table, progress
from processes import cpu_seconds, running

REPLICAS = (1, 3)
STORED = """SELECT COUNT(*), COUNT(DISTINCT games.id)
    FROM tickets JOIN games ON games.id = tickets.game_id AND tickets.player_id IN (black_id, white_id)
    WHERE tickets.status = 'matched'"""


class Sample(NamedTuple):
    paired: int
    cpu_seconds: dict[str, float]


@dataclass(frozen=True)
class Run:
    per_second: float
    replicas: list[Counters]
    cpu_micros: dict[str, float]

    def conflict_share(self) -> float:
        conflicts = sum(replica.conflicts for replica in self.replicas)
        return conflicts / (conflicts + sum(replica.paired for replica in self.replicas))


def measure(turnstone: Path, replicas: int, seconds: int) -> Run:
    with running_cluster(turnstone, replicas) as cluster:
        command = [str(turnstone), "bench", "--server", cluster.url, "--json", "--only", "match", "--seconds", str(seconds)]
        samples, deadline = [], time.monotonic() + seconds + 600
        # Its errors are piped too, which keeps its progress bar off the terminal.
        with running(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as load:
            while load.poll() is None:
                check(time.monotonic() < deadline, "turnstone bench did not end")
                paired = sum(replica.paired for replica in cluster.counters())
                samples.append(Sample(paired, cpu_seconds(cluster.pids | {"turnstone bench": [load.pid]})))
                time.sleep(min(1, seconds / 10))
            report, errors = load.communicate()
        check(load.returncode == 0, f"turnstone bench: {errors}")
        counters = cluster.counters()
        seated, games = cluster.database.numbers(STORED)

    [row] = (row for row in json.loads(report)["rows"] if row["work"] == "match")
    paired = sum(replica.paired for replica in counters)
    check(0 < row["done"] <= games == paired, f"{row['done']} matches were heard of, {paired} counted and {games} stored")
    check(seated == 2 * games, f"{seated} tickets sit in {games} games")
    check(any(replica.tickets for replica in counters), "no replica counted a ticket")
    return Run(row["per_second"], counters, cpu_micros_a_match(samples, row["done"]))


def cpu_micros_a_match(samples: list[Sample], matches: int) -> dict[str, float]:
    """Over the steady part only. Before it the load hashes passwords, and after it closes accounts and their games."""
    steady = [sample for sample in samples if 0 < sample.paired < matches]
    check(steady and steady[0].paired < steady[-1].paired, "the load was too short to sample: raise --seconds")
    first, last = steady[0], steady[-1]
    paired = last.paired - first.paired
    return {part: 1e6 * (cpu - first.cpu_seconds[part]) / paired for part, cpu in last.cpu_seconds.items()}


def shares(counts: list[int]) -> str:
    return " ".join(f"{count / sum(counts):.0%}" for count in counts)


def main() -> None:
    parser = command_line.parser(__doc__)
    parser.add_argument("--seconds", type=at_least(2), default=10, help="how long each load lasts (%(default)s)")
    arguments = parser.parse_args()
    runs = []
    for replicas in REPLICAS:
        progress(f"Matchmaking replicas: {replicas}")
        runs.append(measure(arguments.turnstone, replicas, arguments.seconds))

    def compared(title: str, figures: list[float]) -> list[str]:
        one, several = figures
        return [title, f"{one:,.0f}", f"{several:,.0f}", f"{several / one:.2f}" if one else "-"]

    def described(title: str, cell: Callable[[Run], str]) -> list[str]:
        return [title, *map(cell, runs), "-"]

    print_table(
        [
            ["Matchmaking replicas", *map(str, REPLICAS), "Ratio"],
            compared("Matches a second", [run.per_second for run in runs]),
            described("Each one's share of tickets", lambda run: shares([each.tickets for each in run.replicas])),
            described("Each one's share of pairings", lambda run: shares([each.paired for each in run.replicas])),
            described("Pairings that conflict", lambda run: f"{run.conflict_share():.2%}"),
            compared("CPU µs a match", [sum(run.cpu_micros.values()) for run in runs]),
            *(compared(f"  {part}", [run.cpu_micros[part] for run in runs]) for part in runs[0].cpu_micros),
        ]
    )


if __name__ == "__main__":
    command_line.run(main)
