#!/usr/bin/env python3
"""Plays Breakthrough between Turnstone and OpenSpiel's C++ MCTS bot.

Needs `pip install open-spiel`. Both sides get one thread and the same time a move. A
busy machine could slow one more than the other, so their CPU time is also counted,
Turnstone's with its start-up. Whenever the bot has had less, its next move gets the
difference on top. Turnstone is never compensated.
"""

import argparse
import json
import re
import resource
import subprocess
import time
from dataclasses import dataclass

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

GAME = pyspiel.load_game("breakthrough")
# OpenSpiel's first player, also `b`, starts on ranks 7 and 8.
MIRROR_RANKS = str.maketrans("12345678", "87654321")


@dataclass
class Usage:
    """What one side has used."""

    moves: int = 0
    cpu_seconds: float = 0.0
    work: int = 0

    def add(self, cpu_seconds: float, work: int) -> None:
        self.moves += 1
        self.cpu_seconds += cpu_seconds
        self.work += work

    def describe(self, unit: str) -> str:
        millis = 1000 * self.cpu_seconds / self.moves
        return f"{millis:.1f} ms of CPU and {self.work // self.moves} {unit} a move"


def position_text(state: pyspiel.State) -> str:
    """The position in Turnstone's notation."""
    rows = [row[1:] for row in reversed(str(state).splitlines()[:8])]
    board = re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(rows))
    return f"{board} {'bw'[state.current_player()]}"


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Match:
    def __init__(self, program: str, millis: int) -> None:
        self.program = program
        self.millis = millis
        self.turnstone = Usage()
        self.bot = Usage()

    def turnstone_action(self, state: pyspiel.State) -> int:
        command = [self.program, "analyse", "--variant", "KB", "--json"]
        command += ["--position", position_text(state), "--millis", str(self.millis)]
        before = children_cpu_seconds()
        answer = json.loads(subprocess.check_output(command))
        self.turnstone.add(children_cpu_seconds() - before, answer["nodes"])
        actions: dict[str, int] = {state.action_to_string(action).rstrip("*"): action for action in state.legal_actions()}
        return actions[answer["best"].translate(MIRROR_RANKS)]

    def bot_action(self, state: pyspiel.State) -> int:
        owed = max(0.0, self.turnstone.cpu_seconds - self.bot.cpu_seconds)
        seed = self.bot.moves
        bot = pyspiel.MCTSBot(
            GAME,
            pyspiel.RandomRolloutEvaluator(1, seed),
            uct_c=2.0,
            max_simulations=10**9,
            max_memory_mb=1000,
            solve=True,
            seed=seed,
            verbose=False,
            max_wall_clock_time=self.millis / 1000 + owed,
        )
        before = time.process_time()
        root = bot.mcts_search(state)
        self.bot.add(time.process_time() - before, root.explore_count)
        return int(root.best_child().action)

    def turnstone_wins_as(self, player: int) -> bool:
        state = GAME.new_initial_state()
        while not state.is_terminal():
            is_turnstone = state.current_player() == player
            choose = self.turnstone_action if is_turnstone else self.bot_action
            state.apply_action(choose(state))
        return bool(state.returns()[player] > 0)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the turnstone program, built with --release")
    parser.add_argument("--games", type=positive, default=100)
    parser.add_argument("--millis", type=positive, default=50, help="time for a move")
    arguments = parser.parse_args()

    match = Match(arguments.program, arguments.millis)
    wins = 0
    for number in range(arguments.games):
        won = match.turnstone_wins_as(number % 2)
        wins += won
        color = ("Black", "White")[number % 2]
        print(f"Game {number + 1}: {'won' if won else 'lost'} as {color}", flush=True)
    print(f"Turnstone won {wins} of {arguments.games}")
    print(f"Turnstone: {match.turnstone.describe('positions')}")
    print(f"OpenSpiel {pyspiel.__version__}: {match.bot.describe('simulations')}")


if __name__ == "__main__":
    main()
