"""The real server, the example clients as processes, and an opponent for them."""

import importlib
import json
import os
import random
import re
import select
import subprocess
import sys
import time
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import grpc
import pytest
from turnstone.v1 import challenge_pb2, common_pb2, game_pb2, matchmaking_pb2, player_pb2
from turnstone.v1.challenge_pb2_grpc import ChallengeServiceStub
from turnstone.v1.game_pb2_grpc import GameServiceStub
from turnstone.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from turnstone.v1.player_pb2_grpc import PlayerServiceStub

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
PASSWORD = "correct horse"
TIMEOUT = 60
BLITZ = {"fischer": {"initial": {"seconds": 180}, "increment": {"seconds": 2}}}


def program(variable):
    path = Path(os.environ.get(variable, ""))
    if not path.is_file():
        pytest.fail(f"Set {variable} to the path of the program.", pytrace=False)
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


def node(folder, *arguments, **settings):
    """Runs TypeScript in a folder beside this file, and returns what it prints."""
    command, folder = ["node", "--import", "tsx", *arguments], Path(__file__).parent / folder
    run = subprocess.run(
        command, cwd=folder, env=environment(**settings), stdout=subprocess.PIPE, text=True, timeout=TIMEOUT
    )
    print(run.stdout)
    assert run.returncode == 0, re.findall(r"not ok \d+ - (.*)", run.stdout)
    return run.stdout


def node_tests(folder, file, **settings):
    report = node(folder, "--test", "--test-force-exit", "--test-reporter=tap", file, **settings)
    assert re.search(r"# pass [1-9]", report)


def public_protos():
    paths = sorted((ROOT / "proto/turnstone/v1").glob("*.proto"))
    return [importlib.import_module(f"turnstone.v1.{path.stem}_pb2").DESCRIPTOR for path in paths]


@contextmanager
def listening(handler):
    """Gives the URL of an HTTP server of the test's own."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as listener:
        Thread(target=listener.serve_forever, args=[0.02]).start()
        try:
            yield f"http://127.0.0.1:{listener.server_port}"
        finally:
            listener.shutdown()


class Server:
    def __init__(self, folder, *arguments, key=None):
        """With scopes in `key`, the site has a service key."""
        if key:
            create = [program("TURNSTONE"), "key", "create", "studio", "--scope", key, "--data-dir", folder]
            self.key = subprocess.check_output(create, env=environment(), text=True, timeout=TIMEOUT).split()[-1]
        self.command = [program("TURNSTONE"), "--data-dir", folder, "--no-rate-limits", "--log-level", "warn", *arguments]
        self.url = "http://127.0.0.1:0"
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        command = [*self.command, "--listen", self.url.removeprefix("http://")]
        self.process = subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, text=True)
        ready = first_line(self.process)
        assert ready.startswith("listening on ")
        self.url = ready.removeprefix("listening on ")

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def crash_and_restart(self):
        self.kill()
        time.sleep(1.5)  # Long enough for a client's first attempt to be refused.
        self.start()


def start_game(studio):
    """With a key's client. Returns the game's id, and Black's and White's tokens."""
    issue = studio.service(PlayerServiceStub).IssuePlayerToken
    black, white = (issue(player_pb2.IssuePlayerTokenRequest(external_id=name)) for name in ("ada", "bob"))
    request = game_pb2.CreateGameRequest(variant="VARIANT_BREAKTHROUGH", black_id=black.player.id, white_id=white.player.id)
    return studio.service(GameServiceStub).CreateGame(request).game.id, (black.token, white.token)


def plain_channel(url):
    """grpcio alone, with the settings that docs/clients.md gives for it."""
    settings = json.loads((EXAMPLES / "python/grpc.json").read_text())
    options = [*settings["options"].items(), ("grpc.service_config", json.dumps(settings["serviceConfig"]))]
    return grpc.insecure_channel(url.removeprefix("http://"), options)


class Opponent:
    """Plays at random. Its account is a bot's, so that auto-match pairs it with the examples."""

    def __init__(self, url, name):
        self.channel = plain_channel(url)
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
