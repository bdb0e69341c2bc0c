#!/usr/bin/env python3
"""Times `turnstone perft` against the plain array-based counters in this folder, on one thread. It needs `cc`."""

import argparse
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

# Each game's code, its counter, and a depth at which starting a process is a small part of Turnstone's time.
GAMES = [("CK", "checkers", 12), ("RV", "reversi", 11)]

Command = list[str | Path]


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def count_and_seconds(command: Command) -> tuple[int, float]:
    before = cpu_seconds_of_children()
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    if run.returncode:
        sys.exit(f"{command[0]} failed:\n{run.stderr}")
    return int(run.stdout), cpu_seconds_of_children() - before


def compare(title: str, turnstone: Command, plain: Command, rounds: int) -> None:
    # They alternate, so that a change in the machine's speed falls on both.
    ours, theirs = zip(*[(count_and_seconds(turnstone), count_and_seconds(plain)) for _ in range(rounds)], strict=True)
    if len({count for count, _ in ours + theirs}) != 1:
        sys.exit(f"{title}: Turnstone counts {[c for c, _ in ours]}, but the plain counter {[c for c, _ in theirs]}.")
    # Other work can only add time, so the least is the best estimate.
    (count, our_seconds), (_, their_seconds) = min(ours), min(theirs)
    print(f"{title}: both count {count:,}")
    print(f"  Plain     {count / their_seconds / 1e6:8,.0f} million a second")
    print(f"  Turnstone {count / our_seconds / 1e6:8,.0f} million a second")
    print(f"  Ratio     {their_seconds / our_seconds:8.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("turnstone", type=Path, help="a release build, such as target/release/turnstone")
    parser.add_argument("--rounds", type=int, default=5, help="how often to run each (default: %(default)s)")
    parser.add_argument("--depth", type=int, help="for both games (default: 12 for Checkers and 11 for Reversi)")
    arguments = parser.parse_args()
    if not arguments.turnstone.is_file():
        parser.error(f"{arguments.turnstone} is not a file")
    if arguments.rounds < 1 or (arguments.depth is not None and arguments.depth < 1):
        parser.error("--rounds and --depth must be 1 or more")
    with tempfile.TemporaryDirectory() as folder:
        for code, name, usual_depth in GAMES:
            counter, depth = Path(folder, name), str(arguments.depth or usual_depth)
            subprocess.run(["cc", "-O2", "-o", counter, Path(__file__).with_name(f"{name}.c")], check=True)
            turnstone = [arguments.turnstone.resolve(), "perft", code, depth]
            compare(f"{name.title()}, depth {depth}", turnstone, [counter, depth], arguments.rounds)


if __name__ == "__main__":
    main()
