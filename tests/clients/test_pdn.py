"""Checkers records, passed each way between the server and pydraughts."""

import random
import re

import draughts
import pytest
from draughts.PDN import PDNReader, PDNWriter
from turnstone.v1 import challenge_pb2, common_pb2, game_pb2, record_pb2
from turnstone.v1.record_pb2_grpc import RecordServiceStub

from harness import Opponent

# PDN's squares 1 to 32 run along each rank from Black's right hand.
SQUARES = [f"{file}{rank}" for rank in range(1, 9) for file in ("geca" if rank % 2 else "hfdb")]
ENDGAME = "1w1w4/8/1w3B2/8/3W4/2b5/5b2/b7"


@pytest.fixture
def bob(server):
    opponent = Opponent(server.url, "bob")
    yield opponent
    opponent.channel.close()


def pieces_of_position(position):
    board, side = position.split()
    ranks = re.sub(r"\d", lambda run: "." * int(run[0]), board).split("/")[::-1]
    return side, {square: piece for square in SQUARES if (piece := ranks[int(square[1]) - 1][ord(square[0]) - 97]) != "."}


def pieces_of_fen(fen):
    side, *lists = fen.split(":")
    pieces = {
        SQUARES[int(number) - 1]: squares[0] if king else squares[0].lower()
        for squares in lists
        for king, number in re.findall(r"(K?)(\d+)", squares)
    }
    return side.lower(), pieces


def play_at_random(ada, bob, seed, start_position=""):
    """Ada has Black. Returns the finished game, and its record as pydraughts reads it."""
    terms = {"variant": common_pb2.VARIANT_CHECKERS, "color": common_pb2.COLOR_BLACK, "start_position": start_position}
    made = ada.challenges.CreateChallenge(challenge_pb2.CreateChallengeRequest(opponent_id=bob.id, **terms), **ada.options)
    accept = challenge_pb2.AcceptChallengeRequest(challenge_id=made.challenge.id)
    game_id = bob.challenges.AcceptChallenge(accept, **bob.options).challenge.game_id
    game, dice = ada.games.GetGame(game_pb2.GetGameRequest(game_id=game_id), **ada.options).game, random.Random(seed)
    while not game.HasField("outcome"):
        mover = ada if game.turn == common_pb2.COLOR_BLACK else bob
        request = game_pb2.MakeMoveRequest(game_id=game_id, move=dice.choice(sorted(game.legal_moves)), ply=len(game.moves))
        game = mover.games.MakeMove(request, **mover.options).game
    export = RecordServiceStub(ada.channel).ExportGame(record_pb2.ExportGameRequest(game_id=game_id), **ada.options)
    [record] = PDNReader(pdn_text=export.document.text).games
    return game, record


# The seeds give each result.
@pytest.mark.parametrize(
    ("seed", "start_position", "result"), [(6, "", "1-0"), (2, "", "0-1"), (18, "", "1/2-1/2"), (0, f"{ENDGAME} w", "1-0")]
)
def test_pydraughts_replays_an_exported_game(seed, start_position, result, ada, bob):
    game, record = play_at_random(ada, bob, seed, start_position)
    assert (record.variant, record.tags["Black"], record.tags["White"]) == ("english", "ada", "bob")
    assert record.tags["Result"] == record.game_ending == result

    board = draughts.Board(record.variant, record.tags.get("FEN", "startpos"))
    assert pieces_of_fen(board.fen) == pieces_of_position(game.start_position)
    for move in record.moves:
        board.push(draughts.Move(board, pdn_move=move))
    assert len(record.moves) == len(game.moves)
    assert pieces_of_fen(board.fen) == pieces_of_position(game.position)
    # The winner is the side that made the last move, and the result names Black's score first.
    last_mover = "1-0" if board.fen.startswith("W") else "0-1"
    assert result == ("1/2-1/2" if board.legal_moves() else last_mover)


def test_pydraughts_sets_up_a_position_with_black_to_move(ada, bob):
    """Its reader doubles the first move after such a FEN, even in its own files, so the moves cannot be compared."""
    _, record = play_at_random(ada, bob, 0, f"{ENDGAME} b")
    assert pieces_of_fen(draughts.Board("english", record.tags["FEN"]).fen) == pieces_of_position(f"{ENDGAME} b")


@pytest.mark.parametrize(
    ("fen", "result", "winner"),
    [("startpos", "1-0", common_pb2.COLOR_BLACK), ("W:W21,22,27,30,K15:B1,5,6,12,K28", "0-1", common_pb2.COLOR_WHITE)],
)
def test_reads_what_pydraughts_writes(fen, result, winner, ada):
    board, dice, moves = draughts.Board("english", fen), random.Random(0), []
    start = board.fen
    while len(moves) < 40 and not board.is_over():
        move = dice.choice(sorted(board.legal_moves(), key=lambda move: move.steps_move))
        moves.append("".join(SQUARES[number - 1] for number in move.steps_move))
        board.push(move)
    assert any(len(move) > 4 for move in moves), "It writes only the ends of a chain of jumps, which is the hard case"
    text = PDNWriter("", board=board, tags={"Black": "ada", "White": "bob"}, game_ending=result).pdn_text

    [read] = RecordServiceStub(ada.channel).ReadRecords(record_pb2.ReadRecordsRequest(text=text), **ada.options).results
    record = read.record
    assert record.variant == common_pb2.VARIANT_CHECKERS, read.problem.message
    assert (record.black_name, record.white_name, record.outcome.winner) == ("ada", "bob", winner)
    assert record.moves == moves
    assert pieces_of_position(record.start_position) == pieces_of_fen(start)
    assert pieces_of_position(record.position) == pieces_of_fen(board.fen)
