"""Checkers and Reversi beside OpenSpiel's, at every ply of seeded random games. OPENSPIEL_GAMES says how many of each."""

import os
import random
import re
from collections import Counter

import pyspiel
import pytest
from turnstone.v1 import common_pb2, rules_pb2
from turnstone.v1.rules_pb2_grpc import RulesServiceStub

from harness import TIMEOUT, plain_channel

GAMES = int(os.environ.get("OPENSPIEL_GAMES", "40"))
COLORS = [common_pb2.COLOR_BLACK, common_pb2.COLOR_WHITE]
WINNERS = {1: common_pb2.COLOR_BLACK, -1: common_pb2.COLOR_WHITE, 0: common_pb2.COLOR_UNSPECIFIED}


@pytest.fixture
def rules(server):
    with plain_channel(server.url) as channel:
        yield RulesServiceStub(channel)


def position_text(ranks, player):
    return re.sub(r"\.+", lambda run: str(len(run[0])), "/".join(ranks)) + " " + "bw"[player]


def checkers_position(state, player):
    return position_text([line[1:].translate(str.maketrans("o8+*", "bBwW")) for line in str(state).splitlines()[:8]], player)


def reversi_position(state, player):
    ranks = [line[1:-1].translate(str.maketrans("xo-", "bw.", " ")) for line in str(state).splitlines()[2:10]]
    return position_text(ranks[::-1], player)


def checkers_moves(state):
    """The state after each move. OpenSpiel makes each jump an action, so a move runs until the turn changes."""
    moves = {}
    for action in state.legal_actions():
        step, after = state.action_to_string(action), state.child(action)
        if after.current_player() == state.current_player():
            moves |= {step + rest[2:]: end for rest, end in checkers_moves(after).items()}
        else:
            moves[step] = after
    return moves


def reversi_moves(state):
    return {state.action_to_string(action): state.child(action) for action in state.legal_actions()}


def random_game(rules, variant, name, seed, moves_of, position_of):
    """Compares the board and the turn at each ply. Yields the moves so far, the reply, the state and its moves."""
    state, played, dice = pyspiel.load_game(name).new_initial_state(), [], random.Random(seed)
    while True:
        # With all the moves each time, the server has the history that its draws need.
        reply = rules.ValidateMoves(rules_pb2.ValidateMovesRequest(variant=variant, moves=played), timeout=TIMEOUT)
        player = len(played) % 2 if state.is_terminal() else state.current_player()
        assert (reply.position, reply.turn) == (position_of(state, player), COLORS[player]), played
        moves = moves_of(state)
        yield played, reply, state, moves
        if not moves:
            return
        played = [*played, dice.choice(sorted(moves))]
        state = moves[played[-1]]


def assert_same_moves_and_result(played, reply, state, moves, reason):
    assert sorted(reply.legal_moves) == sorted(moves), played
    assert reply.HasField("outcome") == state.is_terminal(), played
    if state.is_terminal():
        assert (reply.outcome.winner, reply.outcome.reason) == (WINNERS[state.returns()[0]], reason), played


def test_checkers(rules):
    seen = Counter()
    for seed in range(GAMES):
        stood = Counter()
        game = random_game(rules, common_pb2.VARIANT_CHECKERS, "checkers", seed, checkers_moves, checkers_position)
        for played, reply, state, moves in game:
            seen["positions"] += 1
            seen["chains"] += any(len(move) > 4 for move in moves)
            stood[reply.position] += 1
            if stood[reply.position] == 3:  # OpenSpiel has no such draw, and plays on.
                assert reply.outcome == common_pb2.Outcome(reason=common_pb2.END_REASON_REPETITION), played
                seen["repetitions"] += 1
                break
            if state.is_terminal() and state.returns() == [0, 0]:
                # OpenSpiel draws after 40 plies without a capture. Ours takes 80, so it is not drawn yet.
                assert reply.legal_moves or reply.outcome.winner, played
                seen["OpenSpiel's draws"] += 1
                break
            assert_same_moves_and_result(played, reply, state, moves, common_pb2.END_REASON_NO_MOVES)
            if state.is_terminal():
                seen[common_pb2.Color.Name(reply.outcome.winner)] += 1
    print(seen)
    assert (+seen).keys() >= {"chains", "repetitions", "COLOR_BLACK", "COLOR_WHITE"}, "Too few games to meet every case"


def test_reversi(rules):
    seen = Counter()
    for seed in range(GAMES):
        game = random_game(rules, common_pb2.VARIANT_REVERSI, "othello", seed, reversi_moves, reversi_position)
        for played, reply, state, moves in game:
            seen["positions"] += 1
            seen["passes"] += "pass" in moves
            assert_same_moves_and_result(played, reply, state, moves, common_pb2.END_REASON_PIECE_COUNT)
        seen[common_pb2.Color.Name(reply.outcome.winner) if reply.outcome.winner else "draws"] += 1
    print(seen)
    assert (+seen).keys() >= {"passes", "draws", "COLOR_BLACK", "COLOR_WHITE"}, "Too few games to meet every case"
