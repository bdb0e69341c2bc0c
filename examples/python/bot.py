"""A bot that plays at random. docs/clients.md shows how to run it."""

import os
import random
import sys
import uuid
from threading import Thread

import grpc
from turnstone.v1 import challenge_pb2, common_pb2, game_pb2, matchmaking_pb2, player_pb2
from turnstone.v1.challenge_pb2_grpc import ChallengeServiceStub
from turnstone.v1.game_pb2_grpc import GameServiceStub
from turnstone.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from turnstone.v1.player_pb2_grpc import PlayerServiceStub

from connection import connect, keep_trying


class Bot:
    def choose_move(self, game: game_pb2.Game) -> str:
        return random.choice(game.legal_moves)

    def can_play(self, terms: game_pb2.Game | challenge_pb2.Challenge) -> bool:
        return True

    def run(self, queue: bool) -> None:
        name, password = os.environ.get("TURNSTONE_NAME"), os.environ.get("TURNSTONE_PASSWORD")
        if not name or not password:
            sys.exit("Set TURNSTONE_NAME and TURNSTONE_PASSWORD.")
        self.channel = connect(os.environ.get("TURNSTONE_URL", "http://127.0.0.1:8080"))
        self.games = GameServiceStub(self.channel)
        login = keep_trying(lambda: self.sign_in(name, password))
        self.id, self.auth = login.player.id, (("authorization", f"Bearer {login.token}"),)
        print("Signed in as", login.player.name, flush=True)
        if queue:
            request_id = str(uuid.uuid4())  # With it, a repeat finds the same ticket.
            game_id = keep_trying(lambda: self.find_game(request_id)) or sys.exit("The ticket closed unmatched.")
            print("Game over:", common_pb2.EndReason.Name(keep_trying(lambda: self.play_one(game_id)).reason))
        else:
            Thread(target=keep_trying, args=[self.answer_challenges], daemon=True).start()
            keep_trying(self.play_all)

    def sign_in(self, name: str, password: str) -> player_pb2.RegisterResponse | player_pb2.LoginResponse:
        players = PlayerServiceStub(self.channel)
        try:
            return players.Register(player_pb2.RegisterRequest(name=name, password=password, bot=True))
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.ALREADY_EXISTS:
                raise
        return players.Login(player_pb2.LoginRequest(name=name, password=password))

    def find_game(self, request_id: str) -> str | None:
        matchmaking = MatchmakingServiceStub(self.channel)
        request = matchmaking_pb2.CreateTicketRequest(variant=common_pb2.VARIANT_BREAKTHROUGH, request_id=request_id)
        request.time_control.fischer.initial.seconds, request.time_control.fischer.increment.seconds = 180, 2
        ticket = matchmaking.CreateTicket(request, metadata=self.auth).ticket
        for event in matchmaking.WatchTicket(matchmaking_pb2.WatchTicketRequest(ticket_id=ticket.id), metadata=self.auth):
            if event.HasField("ticket") and event.ticket.status != matchmaking_pb2.TICKET_STATUS_WAITING:
                return event.ticket.game_id
        return None

    def answer_challenges(self) -> None:
        stub = ChallengeServiceStub(self.channel)
        for event in stub.WatchChallenges(challenge_pb2.WatchChallengesRequest(), metadata=self.auth):
            offer = event.challenge
            if offer.status == challenge_pb2.CHALLENGE_STATUS_PENDING and offer.opponent.id == self.id:
                if self.can_play(offer):
                    stub.AcceptChallenge(challenge_pb2.AcceptChallengeRequest(challenge_id=offer.id), metadata=self.auth)
                else:
                    stub.DeclineChallenge(challenge_pb2.DeclineChallengeRequest(challenge_id=offer.id), metadata=self.auth)

    def play_all(self) -> None:
        for event in self.games.WatchMyGames(game_pb2.WatchMyGamesRequest(), metadata=self.auth):
            self.move_if_due(event.game)

    def play_one(self, game_id: str) -> common_pb2.Outcome | None:
        for event in self.games.WatchGame(game_pb2.WatchGameRequest(game_id=game_id), metadata=self.auth):
            if event.game.HasField("outcome"):
                return event.game.outcome
            self.move_if_due(event.game)
        return None

    def move_if_due(self, game: game_pb2.Game) -> None:
        to_move = game.black if game.turn == common_pb2.COLOR_BLACK else game.white
        if game.legal_moves and to_move.id == self.id and self.can_play(game):
            request = game_pb2.MakeMoveRequest(game_id=game.id, move=self.choose_move(game))
            request.ply, request.takeback_count = len(game.moves), game.takeback_count  # These make a retry safe.
            self.games.MakeMove(request, metadata=self.auth)


if __name__ == "__main__":
    Bot().run(queue="--queue" in sys.argv)
