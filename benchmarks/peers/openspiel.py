#!/usr/bin/env python3
"""Times random Breakthrough games on one thread, in OpenSpiel's C++ and in Turnstone's rules.

It needs Cargo, and the packages in examples/openspiel/requirements.txt.
"""

import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pyspiel

ROUNDS = 3
SECONDS = 2
GAMES_A_CALL = 1000
CARGO_BENCH = ["cargo", "bench", "--quiet", "--locked", "-p", "turnstone-rules-core", "--bench", "rules"]
PREFIXES = {"": 1, "K": 1e3, "M": 1e6, "G": 1e9}


def openspiel_rate() -> float:
    game = pyspiel.load_game("breakthrough", {"rows": 8, "columns": 8})
    # Python cannot call the evaluator. A search of one simulation calls it once, on the starting position.
    evaluator = pyspiel.RandomRolloutEvaluator(GAMES_A_CALL, 1)
    bot = pyspiel.MCTSBot(game, evaluator, uct_c=2, max_simulations=1, max_memory_mb=100, solve=False, seed=1, verbose=False)
    start = game.new_initial_state()
    games, started = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - started) < SECONDS:
        bot.mcts_search(start)
        games += GAMES_A_CALL
    return games / elapsed


def mean_rate(table: str) -> float:
    """Reads divan's table of one benchmark, whose rates are the fastest, the slowest, the median and the mean."""
    rates = re.findall(r"([\d.]+) ([KMG]?)item/s", table)
    if len(rates) != 4:
        sys.exit(f"Expected one row of four rates from cargo bench, but it printed:\n{table}")
    number, prefix = rates[-1]
    return float(number) * PREFIXES[prefix]


def turnstone_rate() -> float:
    command = [*CARGO_BENCH, "--", "random_game::Breakthrough", "--min-time", str(SECONDS), "--color", "never"]
    return mean_rate(subprocess.check_output(command, cwd=Path(__file__).parent, encoding="utf-8"))


def main() -> None:
    # They alternate, so that a change in the machine's speed falls on both.
    rounds = [(turnstone_rate(), openspiel_rate()) for _ in range(ROUNDS)]
    turnstone, openspiel = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    print(f"OpenSpiel {openspiel:12,.0f} games a second")
    print(f"Turnstone {turnstone:12,.0f} games a second")
    print(f"Ratio     {turnstone / openspiel:12.1f}")


if __name__ == "__main__":
    main()
