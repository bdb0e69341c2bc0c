"""A bot that plays at random. docs/clients.md shows how to run it."""

import math
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

from turnstone import Client, TurnstoneError
from turnstone.v1 import challenge_pb2, common_pb2, errors_pb2, game_pb2, matchmaking_pb2, player_pb2
from turnstone.v1.challenge_pb2_grpc import ChallengeServiceStub
from turnstone.v1.game_pb2_grpc import GameServiceStub
from turnstone.v1.matchmaking_pb2_grpc import MatchmakingServiceStub
from turnstone.v1.player_pb2_grpc import PlayerServiceStub


@contextmanager
def forgiving() -> Iterator[None]:
    """A game or a challenge may have moved on meanwhile, or the bot may have as many games as it can."""
    try:
        yield
    except TurnstoneError as error:
        if error.code.name not in ("ABORTED", "FAILED_PRECONDITION", "RESOURCE_EXHAUSTED"):
            raise
        print(error, file=sys.stderr)


class Bot:
    def choose_move(self, game: game_pb2.Game) -> str | None:
        return random.choice(game.legal_moves)

    def answer(self, challenge: challenge_pb2.Challenge, stub: ChallengeServiceStub) -> None:
        stub.AcceptChallenge(challenge_pb2.AcceptChallengeRequest(challenge_id=challenge.id))

    def run(self, queue: bool) -> None:
        name, password = (os.environ.get(key) or sys.exit(f"Set {key}.") for key in ("TURNSTONE_NAME", "TURNSTONE_PASSWORD"))
        url = os.environ.get("TURNSTONE_URL", "http://127.0.0.1:8080")
        print("Connecting to", url, file=sys.stderr)
        try:
            # The client retries calls and resumes streams, here for as long as an outage lasts.
            self.sign_in(Client(url, patience=math.inf), name, password)
            if not queue:
                Thread(target=self.answer_challenges, daemon=True).start()
            self.play(last_game=self.find_game() if queue else None)
        except TurnstoneError as error:
            sys.exit(error.message)

    def sign_in(self, visitor: Client, name: str, password: str) -> None:
        players = visitor.service(PlayerServiceStub)
        try:
            players.Register(player_pb2.RegisterRequest(name=name, password=password, bot=True))
        except TurnstoneError as error:
            if error.reason != errors_pb2.ERROR_REASON_NAME_TAKEN:
                raise
        login = players.Login(player_pb2.LoginRequest(name=name, password=password))
        self.client, self.id = visitor.with_token(login.token), login.player.id
        print("Signed in as", name, flush=True)

    def find_game(self) -> str:
        stub = self.client.service(MatchmakingServiceStub)
        request = matchmaking_pb2.CreateTicketRequest(variant=common_pb2.VARIANT_BREAKTHROUGH)
        request.time_control.fischer.initial.seconds, request.time_control.fischer.increment.seconds = 180, 2
        *_, last = stub.WatchTicket(matchmaking_pb2.WatchTicketRequest(ticket_id=stub.CreateTicket(request).ticket.id))
        return last.ticket.game_id or sys.exit("The ticket closed unmatched.")

    def answer_challenges(self) -> None:
        stub = self.client.service(ChallengeServiceStub)
        for event in stub.WatchChallenges(challenge_pb2.WatchChallengesRequest()):
            if event.challenge.status == challenge_pb2.CHALLENGE_STATUS_PENDING and event.challenge.opponent.id == self.id:
                with forgiving():
                    self.answer(event.challenge, stub)

    def play(self, last_game: str | None) -> None:
        stub = self.client.service(GameServiceStub)
        for game in (event.game for event in stub.WatchMyGames(game_pb2.WatchMyGamesRequest())):
            to_move = game.black if game.turn == common_pb2.COLOR_BLACK else game.white
            if game.HasField("outcome") and game.id == last_game:
                print("Game over:", common_pb2.EndReason.Name(game.outcome.reason))
                return
            if game.legal_moves and to_move.id == self.id and (move := self.choose_move(game)):
                ply, takebacks = len(game.moves), game.takeback_count  # These make a retry safe.
                with forgiving():
                    stub.MakeMove(game_pb2.MakeMoveRequest(game_id=game.id, move=move, ply=ply, takeback_count=takebacks))


if __name__ == "__main__":
    Bot().run(queue="--queue" in sys.argv)
