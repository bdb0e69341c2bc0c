"""A bot that plays at random. docs/clients.md shows how to run it."""

import json
import os
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from threading import Thread

import grpc
from turnstone.v1 import challenge_pb2, challenge_pb2_grpc, common_pb2, game_pb2, game_pb2_grpc, player_pb2, player_pb2_grpc
from turnstone.v1.matchmaking_pb2 import TICKET_STATUS_WAITING, CreateTicketRequest
from turnstone.v1.matchmaking_pb2_grpc import MatchmakingServiceStub


def connect(url: str) -> grpc.Channel:
    settings = json.loads(Path(__file__).with_name("grpc.json").read_text())
    options = [*settings["options"].items(), ("grpc.service_config", json.dumps(settings["serviceConfig"]))]
    scheme, _, address = url.rstrip("/").rpartition("://")
    print("Connecting to", url, file=sys.stderr)
    tls = grpc.ssl_channel_credentials() if scheme == "https" else None
    return grpc.secure_channel(address, tls, options) if tls else grpc.insecure_channel(address, options)


def keep_trying(task: Callable[[], object]) -> None:
    """Repeats `task` until it returns true. A stream never does, and starts again with the present state."""
    while True:
        try:
            if task():
                return
        except grpc.RpcError as e:  # Other codes than these mean an outage, a limit, or a state that has moved on.
            if e.code().name in ("INVALID_ARGUMENT", "UNAUTHENTICATED", "PERMISSION_DENIED", "NOT_FOUND", "UNIMPLEMENTED"):
                sys.exit(e.details())
            print("Trying again:", e.details(), file=sys.stderr)
        time.sleep(1)


class Bot:
    def choose_move(self, game: game_pb2.Game) -> str | None:
        return random.choice(game.legal_moves)

    def answer(self, challenge: challenge_pb2.Challenge, stub: challenge_pb2_grpc.ChallengeServiceStub) -> None:
        stub.AcceptChallenge(challenge_pb2.AcceptChallengeRequest(challenge_id=challenge.id), metadata=self.auth)

    def run(self, queue: bool) -> None:
        self.channel = connect(os.environ.get("TURNSTONE_URL", "http://127.0.0.1:8080"))
        name, password = (os.environ.get(key) or sys.exit(f"Set {key}.") for key in ("TURNSTONE_NAME", "TURNSTONE_PASSWORD"))
        keep_trying(lambda: self.sign_in(name, password))
        self.queued_game = ""  # The bot exits when this game ends.
        if queue:
            request = CreateTicketRequest(variant=common_pb2.VARIANT_BREAKTHROUGH, request_id=os.urandom(16).hex())
            request.time_control.fischer.initial.seconds, request.time_control.fischer.increment.seconds = 180, 2
            keep_trying(lambda: self.find_game(request))  # With a request id, a repeat finds the same ticket.
        else:
            Thread(target=keep_trying, args=[self.answer_challenges], daemon=True).start()
        keep_trying(self.play)

    def sign_in(self, name: str, password: str) -> bool:
        players = player_pb2_grpc.PlayerServiceStub(self.channel)
        try:
            token = players.Register(player_pb2.RegisterRequest(name=name, password=password, bot=True)).token
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.ALREADY_EXISTS:
                raise
            token = players.Login(player_pb2.LoginRequest(name=name, password=password)).token
        self.auth = (("authorization", f"Bearer {token}"),)
        self.id = players.GetPlayer(player_pb2.GetPlayerRequest(name=name)).player.id
        print("Signed in as", name, flush=True)
        return True

    def find_game(self, request: CreateTicketRequest) -> bool:
        ticket = MatchmakingServiceStub(self.channel).CreateTicket(request, metadata=self.auth).ticket
        if ticket.status != TICKET_STATUS_WAITING:
            self.queued_game = ticket.game_id or sys.exit("The ticket closed unmatched.")
        return bool(self.queued_game)

    def answer_challenges(self) -> None:
        stub = challenge_pb2_grpc.ChallengeServiceStub(self.channel)
        for event in stub.WatchChallenges(challenge_pb2.WatchChallengesRequest(), metadata=self.auth):
            if event.challenge.status == challenge_pb2.CHALLENGE_STATUS_PENDING and event.challenge.opponent.id == self.id:
                self.answer(event.challenge, stub)

    def play(self) -> None:
        stub = game_pb2_grpc.GameServiceStub(self.channel)
        for game in (event.game for event in stub.WatchMyGames(game_pb2.WatchMyGamesRequest(), metadata=self.auth)):
            to_move = game.black if game.turn == common_pb2.COLOR_BLACK else game.white
            if game.HasField("outcome") and game.id == self.queued_game:
                print("Game over:", common_pb2.EndReason.Name(game.outcome.reason))
                sys.exit()
            if game.legal_moves and to_move.id == self.id and (move := self.choose_move(game)):
                ply, takebacks = len(game.moves), game.takeback_count  # These make a retry safe.
                request = game_pb2.MakeMoveRequest(game_id=game.id, move=move, ply=ply, takeback_count=takebacks)
                stub.MakeMove(request, metadata=self.auth)


if __name__ == "__main__":
    Bot().run(queue="--queue" in sys.argv)
