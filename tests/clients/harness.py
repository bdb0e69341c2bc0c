"""The real server, the example clients as processes, and an opponent for them."""

import os
import random
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest
from turnstone.v1 import challenge_pb2, common_pb2, game_pb2, matchmaking_pb2, player_pb2
from turnstone.v1.challenge_pb2_grpc import ChallengeServiceStub
from turnstone.v1.game_pb2_grpc import GameServiceStub
from turnstone.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from turnstone.v1.player_pb2_grpc import PlayerServiceStub

from bot import connect

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
PASSWORD = "correct horse"
TIMEOUT = 60
BLITZ = {"fischer": {"initial": {"seconds": 180}, "increment": {"seconds": 2}}}


def program(variable):
    path = Path(os.environ.get(variable, ""))
    if not path.is_file():
        pytest.fail(f"Set {variable} to the path of the built program.", pytrace=False)
    return path.resolve()


def environment(**settings):
    """Without the developer's own settings, which could name a real site or database."""
    return {key: value for key, value in os.environ.items() if not key.startswith("TURNSTONE_")} | settings


def wait_for(what, look):
    deadline = time.monotonic() + TIMEOUT
    while not (found := look()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.02)
    return found


def first_line(process):
    assert select.select([process.stdout], [], [], TIMEOUT)[0], f"{process.args} printed nothing"
    return process.stdout.readline().strip()


def start_client(name, url, *arguments, password=PASSWORD):
    command = {
        "python": lambda: [sys.executable, EXAMPLES / "python/bot.py"],
        "openspiel": lambda: [sys.executable, EXAMPLES / "openspiel/bridge.py"],
        "typescript": lambda: ["node", "--import", "tsx", "bot.ts"],
        "rust": lambda: [program("TURNSTONE_EXAMPLE_BOT")],
    }[name]()
    settings = environment(TURNSTONE_URL=url, TURNSTONE_NAME="bob", TURNSTONE_PASSWORD=password)
    return subprocess.Popen(
        [*command, *arguments], cwd=EXAMPLES / "typescript", env=settings, stdout=subprocess.PIPE, text=True
    )


class Server:
    def __init__(self, folder):
        self.command = [program("TURNSTONE"), "--data-dir", folder, "--no-rate-limits", "--log-level", "warn"]
        self.start("127.0.0.1:0")

    def start(self, address):
        self.process = subprocess.Popen(
            [*self.command, "--listen", address], env=environment(), stdout=subprocess.PIPE, text=True
        )
        ready = first_line(self.process)
        assert ready.startswith("listening on ")
        self.url = ready.removeprefix("listening on ")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def crash_and_restart(self):
        self.kill()
        time.sleep(1.5)  # Long enough for a client's first attempt to be refused.
        self.start(self.url.removeprefix("http://"))


class Opponent:
    """Plays at random. Its account is a bot's, so that auto-match pairs it with the examples."""

    def __init__(self, url, name):
        self.channel = connect(url)
        self.players, self.games = PlayerServiceStub(self.channel), GameServiceStub(self.channel)
        self.challenges, self.matchmaking = ChallengeServiceStub(self.channel), MatchmakingServiceStub(self.channel)
        account = self.players.Register(player_pb2.RegisterRequest(name=name, password=PASSWORD, bot=True))
        self.id = account.player.id
        self.options = {
            "metadata": [("authorization", f"Bearer {account.token}")],
            "wait_for_ready": True,
            "timeout": TIMEOUT,
        }

    def challenge(self, variant=common_pb2.VARIANT_BREAKTHROUGH, **terms):
        """Challenges bob, and returns the challenge once it is answered."""
        bob = self.players.GetPlayer(player_pb2.GetPlayerRequest(name="bob"), **self.options).player
        request = challenge_pb2.CreateChallengeRequest(opponent_id=bob.id, variant=variant, **terms)
        made = self.challenges.CreateChallenge(request, **self.options).challenge

        def answered():
            read = self.challenges.GetChallenge(challenge_pb2.GetChallengeRequest(challenge_id=made.id), **self.options)
            return read.challenge if read.challenge.status != challenge_pb2.CHALLENGE_STATUS_PENDING else None

        return wait_for("an answer to the challenge", answered)

    def waiting_tickets(self):
        pools = self.matchmaking.ListPools(matchmaking_pb2.ListPoolsRequest(), **self.options).pools
        return sum(pool.waiting_count for pool in pools)

    def queue(self):
        request = matchmaking_pb2.CreateTicketRequest(variant=common_pb2.VARIANT_BREAKTHROUGH, time_control=BLITZ)
        ticket = self.matchmaking.CreateTicket(request, **self.options).ticket
        read = matchmaking_pb2.GetTicketRequest(ticket_id=ticket.id)
        return wait_for("a match", lambda: self.matchmaking.GetTicket(read, **self.options).ticket.game_id)

    def play(self, game_id, interrupt):
        """Plays to the end, and returns the game as of each ply seen. `interrupt` is called while the client is to move."""

        def my_turn_or_end():
            game = self.games.GetGame(game_pb2.GetGameRequest(game_id=game_id), **self.options).game
            to_move = game.black if game.turn == common_pb2.COLOR_BLACK else game.white
            return game if game.HasField("outcome") or to_move.id == self.id else None

        seen, dice = {}, random.Random(1)
        while True:
            game = wait_for("the client's move", my_turn_or_end)
            ply = len(game.moves)
            seen[ply] = game
            if game.HasField("outcome"):
                break
            request = game_pb2.MakeMoveRequest(game_id=game_id, move=dice.choice(game.legal_moves), ply=ply)
            seen[ply + 1] = self.games.MakeMove(request, **self.options).game
            if ply in (4, 5):  # No game of Breakthrough ends before its eleventh ply.
                interrupt()
        assert game.outcome.reason in (common_pb2.END_REASON_FAR_ROW, common_pb2.END_REASON_CAPTURES)
        return seen
