#!/usr/bin/env python3
"""Measures moves in one process, on SQLite, against the empty call and against --released. Needs Linux.

The servers take turns under the same `turnstone bench`, which is never the released one. A figure is the median of the
rounds, and a ratio is the median of each round's own, with their range. move_costs.py measures moves between processes.
With --together they are loaded at the same time, so that a noisy machine disturbs them alike: then only the ratios count.
"""

import json
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import command_line
from command_line import at_least, check, in_turns, print_table, program, ratio
from processes import running, serving
from stores import embedded


@dataclass
class Target:
    url: str
    pid: int
    rounds: list[dict[str, dict[str, float]]] = field(default_factory=list)

    def sample(self, turnstone: Path, seconds: int, in_flight: int) -> None:
        command = [str(turnstone), "bench", f"--server={self.url}", "--only=empty-call,move", "--json"]
        command += [f"--seconds={seconds}", f"--in-flight={in_flight}", f"--pid={self.pid}"]
        with running(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as load:
            report, errors = load.communicate(timeout=2 * seconds + 600)
        check(load.returncode == 0, f"turnstone bench: {errors}")
        self.rounds.append({row["work"]: row for row in json.loads(report)["rows"]})

    def figures(self, work: str, name: str = "per_second") -> list[float]:
        return [rows[work][name] for rows in self.rounds]


def one_process(stack: ExitStack, turnstone: Path) -> Target:
    server = stack.enter_context(serving(turnstone, *stack.enter_context(embedded()).options))
    return Target(server.url, server.pid)


def main() -> None:
    parser = command_line.parser(__doc__)
    parser.add_argument("--released", type=program, metavar="BIN", help="an earlier program, to compare with")
    parser.add_argument("--rounds", type=at_least(1), default=3, help="default: %(default)s")
    parser.add_argument("--seconds", type=at_least(1), default=2, help="of each sample (default: %(default)s)")
    parser.add_argument("--in-flight", type=at_least(2), default=64, help="default: %(default)s")
    parser.add_argument("--together", action="store_true", help="load the servers at the same time")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        targets = {"One process": one_process(stack, arguments.turnstone)}
        if arguments.released:
            targets["Released"] = one_process(stack, arguments.released)

        def sample(target: Target) -> None:
            target.sample(arguments.turnstone, arguments.seconds, arguments.in_flight)

        if arguments.together:
            with ThreadPoolExecutor(len(targets)) as pool:
                for _ in range(arguments.rounds):
                    list(pool.map(sample, targets.values()))
        else:
            for target in in_turns(list(targets.values()), arguments.rounds):
                sample(target)

    def medians(title: str, work: str, name: str) -> list[str]:
        return [title, *(f"{statistics.median(each.figures(work, name)):,.0f}" for each in targets.values())]

    rows = [
        ["", *targets],
        medians("Empty calls a second", "empty_call", "per_second"),
        medians("Moves a second", "move", "per_second"),
        medians("Moves refused", "move", "refused"),
        medians("CPU µs an empty call", "empty_call", "cpu_us_each"),
        medians("CPU µs a move", "move", "cpu_us_each"),
        ["Moves against the empty call", *(ratio(t.figures("move"), t.figures("empty_call")) for t in targets.values())],
    ]
    if released := targets.get("Released"):
        against = ratio(targets["One process"].figures("move"), released.figures("move"))
        rows.append(["Moves against the released", *(against if name == "One process" else "-" for name in targets)])
    print_table(rows)


if __name__ == "__main__":
    command_line.run(main)
