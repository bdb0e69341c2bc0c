"""Lets any OpenSpiel bot play Breakthrough on a Turnstone server. docs/clients.md shows how to run it."""

import argparse
import pkgutil
import random
import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import pyspiel

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))

from turnstone.v1 import challenge_pb2, challenge_pb2_grpc, common_pb2, game_pb2

from bot import Bot

BREAKTHROUGH = pyspiel.load_game("breakthrough")
# A challenge leaves the usual start empty, and a game spells it out.
USUAL_START = {"", "wwwwwwww/wwwwwwww/8/8/8/8/bbbbbbbb/bbbbbbbb b"}
# OpenSpiel's first player starts on ranks 7 and 8, and Turnstone's on 1 and 2. It marks a capture with a star.
MIRROR_RANKS = str.maketrans("12345678", "87654321", "*")

MakeBot = Callable[[pyspiel.Game, int], pyspiel.Bot]


def actions_by_move(state: pyspiel.State) -> dict[str, int]:
    """OpenSpiel's legal actions, by their names in Turnstone's notation."""
    return {state.action_to_string(action).translate(MIRROR_RANKS): action for action in state.legal_actions()}


def can_play(terms: game_pb2.Game | challenge_pb2.Challenge) -> bool:
    return terms.variant == common_pb2.VARIANT_BREAKTHROUGH and terms.start_position in USUAL_START


class Seat:
    """One bot in one game. It is told of every move, since a bot may keep a state of its own."""

    def __init__(self, make_bot: MakeBot, player: int) -> None:
        self.make_bot, self.player = make_bot, player
        self.start_over()

    def start_over(self) -> None:
        self.bot = self.make_bot(BREAKTHROUGH, self.player)
        self.state = BREAKTHROUGH.new_initial_state()
        self.moves: list[str] = []

    def reply_to(self, moves: list[str]) -> str:
        if moves[: len(self.moves)] != self.moves:  # The last reply never arrived, or was taken back.
            self.start_over()
        for move in moves[len(self.moves) :]:
            action = actions_by_move(self.state)[move]
            if self.state.current_player() == self.player and self.bot.provides_force_action():
                self.bot.force_action(self.state, action)
            else:
                self.bot.inform_action(self.state, self.state.current_player(), action)
            self.state.apply_action(action)
        action = self.bot.step(self.state)
        reply: str = self.state.action_to_string(action).translate(MIRROR_RANKS)
        self.state.apply_action(action)
        self.moves = [*moves, reply]
        return reply


class Bridge(Bot):
    def __init__(self, make_bot: MakeBot) -> None:
        # A seat that drops out of the cache is rebuilt from the game's moves.
        self.seat = lru_cache(maxsize=64)(lambda _game_id, player: Seat(make_bot, player))

    def answer(self, challenge: challenge_pb2.Challenge, stub: challenge_pb2_grpc.ChallengeServiceStub) -> None:
        if can_play(challenge):
            super().answer(challenge, stub)
        else:
            stub.DeclineChallenge(challenge_pb2.DeclineChallengeRequest(challenge_id=challenge.id))

    def choose_move(self, game: game_pb2.Game) -> str | None:
        return self.seat(game.id, len(game.moves) % 2).reply_to(list(game.moves)) if can_play(game) else None


def mcts(game: pyspiel.Game, _player: int) -> pyspiel.Bot:
    seed = random.getrandbits(31)
    rollouts = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed)
    return pyspiel.MCTSBot(
        game, rollouts, uct_c=2, max_simulations=1000, max_memory_mb=100, solve=True, seed=seed, verbose=False
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queue", action="store_true", help="play one game by auto-match, and exit")
    parser.add_argument("--bot", metavar="MODULE:FUNCTION", help="makes a bot from a game and a player (default: MCTS)")
    arguments = parser.parse_args()
    try:
        make_bot = pkgutil.resolve_name(arguments.bot) if arguments.bot else mcts
    except (ImportError, AttributeError, ValueError) as error:
        parser.error(f"--bot: {error}. Is its folder in PYTHONPATH?")
    if not callable(make_bot):
        parser.error("--bot must name a function, as in mine:make")
    Bridge(make_bot).run(arguments.queue)
