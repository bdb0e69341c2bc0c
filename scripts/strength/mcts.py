#!/usr/bin/env python3
"""OpenSpiel's C++ MCTS bot as a UGI engine for Checkers and Breakthrough. Needs `pip install open-spiel`.

turnstone match checkers --millis 20 --engine 'turnstone ugi' --engine scripts/strength/mcts.py
"""

import random
import sys

import pyspiel

import ugi

# Breakthrough's first player starts on ranks 7 and 8 in OpenSpiel, which also marks a capture with a star.
NOTATIONS = {"breakthrough": str.maketrans("12345678", "87654321", "*"), "checkers": {}}


def without_draw_count(state: pyspiel.State) -> pyspiel.State:
    """The same position of Checkers, as if the last move had been a capture.

    OpenSpiel draws after 40 plies without one, where Turnstone plays on, and Python cannot set up its board.
    But `undo_action` leaves the count as it is. So this plays at random up to a capture, and takes it all back.
    """
    for _ in range(100):
        ahead, line = state.clone(), []
        while not ahead.is_terminal():
            player, action = ahead.current_player(), random.choice(ahead.legal_actions())
            ahead.apply_action(action)
            line.append((player, action))
            # Odd actions are jumps. A chain must be finished, or its piece stays the only one that may jump.
            if action % 2 and ahead.current_player() != player:
                for step in reversed(line):
                    ahead.undo_action(*step)
                return ahead
    return state


class Mcts:
    def start(self, variant: str) -> None:
        self.variant = variant
        self.game = pyspiel.load_game(variant)
        self.state = self.game.new_initial_state()

    def name(self, state: pyspiel.State, action: int) -> str:
        return str(state.action_to_string(action)).translate(NOTATIONS[self.variant])

    def play(self, move: str) -> None:
        # Each jump of a chain is an action of its own.
        for start in range(0, len(move) - 2, 2):
            actions = {self.name(self.state, action): action for action in self.state.legal_actions()}
            self.state.apply_action(actions[move[start : start + 4]])
        if self.variant == "checkers":
            self.state = without_draw_count(self.state)

    def choose(self, millis: int | None) -> str:
        if not millis:
            sys.exit("OpenSpiel's bot needs a time for each move: use --millis")
        seed = random.getrandbits(31)
        bot = pyspiel.MCTSBot(
            self.game,
            pyspiel.RandomRolloutEvaluator(1, seed),
            uct_c=2.0,
            max_simulations=10**9,
            max_memory_mb=1000,
            solve=True,
            seed=seed,
            verbose=False,
            max_wall_clock_time=millis / 1000,
        )
        state, node, move = self.state.clone(), None, ""
        while state.current_player() == self.state.current_player():
            # A search of a forced jump ends at once. So a chain's first choice gets all the time, and its tree has the rest.
            while node is None or not node.children:
                node = bot.mcts_search(state)
            node = node.best_child()
            move = move[:-2] + self.name(state, node.action)
            state.apply_action(node.action)
        return move


if __name__ == "__main__":
    ugi.serve(Mcts(), f"OpenSpiel {pyspiel.__version__} MCTS", list(NOTATIONS))
