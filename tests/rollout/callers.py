"""Players who never send a call twice, and who note all that they are told."""

import json
import struct
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from queue import SimpleQueue
from random import Random
from threading import Thread
from typing import TypeVar

from api import BREAKTHROUGH, Client, Message

T = TypeVar("T")
BLITZ = {"variant": BREAKTHROUGH, "rated": True, "timeControl": {"fischer": {"initial": "180s", "increment": "2s"}}}
PASSWORD = "correct horse"
WAITING, MATCHED = "TICKET_STATUS_WAITING", "TICKET_STATUS_MATCHED"
SECONDS_TO_THINK = 0.1
END_OF_STREAM = 2


def wait_for(what: str, look: Callable[[], T | None], seconds: float = 60) -> T:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return found


def read_ahead(messages: Iterator[Message]) -> Iterator[Message]:
    """Takes each message, or an error, when it arrives, however long the caller spends over the one before."""
    arrived: SimpleQueue[Message | Exception | None] = SimpleQueue()

    def read() -> None:
        try:
            for message in messages:
                arrived.put(message)
        except Exception as error:
            arrived.put(error)
        arrived.put(None)

    Thread(target=read, daemon=True).start()
    while (item := arrived.get()) is not None:
        if isinstance(item, Exception):
            raise item
        yield item


@dataclass
class Site:
    """As seen through a load balancer, which picks a gateway for each call."""

    pick_url: Callable[[], str]
    is_stopping_a_pod: Callable[[], bool] = lambda: False
    reopened_streams: list[str] = field(default_factory=list)

    def call(self, rpc: str, token: str = "", **request: object) -> Message:
        with closing(Client(self.pick_url())) as client:
            return client.call(rpc, token, **request)

    def watch(self, rpc: str, token: str, kind: str, **request: object) -> Iterator[Message]:
        """Opens the stream again only if it had started, and the server then ended it in order while a pod stopped."""
        body = json.dumps(request).encode()
        headers = {"content-type": "application/connect+json"} | ({"authorization": f"Bearer {token}"} if token else {})
        while True:
            with closing(Client(self.pick_url())) as client:
                client.connection.request("POST", f"/turnstone.v1.{rpc}", struct.pack("!BI", 0, len(body)) + body, headers)
                response, has_started = client.connection.getresponse(), False
                assert response.status == 200, f"{rpc} answered {response.status}: {response.read()!r}"
                while True:
                    flags, length = struct.unpack("!BI", response.read(5))
                    reply = json.loads(response.read(length))
                    if flags & END_OF_STREAM:
                        break
                    has_started = True
                    if kind in reply:
                        yield reply[kind]
            if "error" not in reply:
                return
            assert "restarting" in reply["error"]["message"], f"{rpc} ended with {reply}"
            assert has_started, f"{rpc} ended before its first message, with {reply}"
            assert self.is_stopping_a_pod(), f"{rpc} ended while no pod was stopping, with {reply}"
            self.reopened_streams.append(rpc)

    def watch_game(self, game_id: str) -> Iterator[Message]:
        last: Message = {}
        # A player may think for longer than a pod takes to stop.
        for game in read_ahead(self.watch("GameService/WatchGame", "", "game", gameId=game_id)):
            before = last.get("moves", [])
            is_later = game.get("version", 0) >= last.get("version", 0) and game.get("moves", [])[: len(before)] == before
            assert is_later, f"A watcher saw {last} and then {game}"
            yield (last := game)
        assert "outcome" in last, f"The stream of a running game ended: {last}"


class Player:
    def __init__(self, site: Site, name: str) -> None:
        account = site.call("PlayerService/Register", name=name, password=PASSWORD)
        self.site, self.name, self.id, self.token = site, name, account["player"]["id"], account["token"]
        self.dice = Random(name)
        # The last state of each ticket, the acknowledged moves of each game by ply, and each game as it ended.
        self.tickets: dict[str, Message] = {}
        self.moves: dict[str, dict[int, str]] = {}
        self.endings: dict[str, Message] = {}

    def call(self, rpc: str, **request: object) -> Message:
        return self.site.call(rpc, self.token, **request)

    def list_all(self, rpc: str, kind: str) -> list[Message]:
        page = self.call(rpc, pageSize=200)
        found: list[Message] = page.get(kind, [])
        while token := page.get("nextPageToken"):
            page = self.call(rpc, pageSize=200, pageToken=token)
            found += page.get(kind, [])
        return found

    def note(self, ticket: Message) -> Message:
        known = self.tickets.get(ticket["id"], ticket)
        is_same = (ticket["status"], ticket.get("gameId")) == (known["status"], known.get("gameId"))
        assert is_same or known["status"] == WAITING, f"A ticket was {known} and then {ticket}"
        self.tickets[ticket["id"]] = ticket
        return ticket

    def queue(self, terms: Message = BLITZ) -> Message:
        return self.note(self.call("MatchmakingService/CreateTicket", **terms, requestId=str(uuid.uuid4()))["ticket"])

    def cancel(self, ticket: Message) -> Message:
        return self.note(self.call("MatchmakingService/CancelTicket", ticketId=ticket["id"])["ticket"])

    def wait_for_match(self, ticket: Message) -> str:
        """Gives the game's id."""
        if ticket["status"] == WAITING:
            for seen in self.site.watch("MatchmakingService/WatchTicket", self.token, "ticket", ticketId=ticket["id"]):
                ticket = self.note(seen)
        assert ticket["status"] == MATCHED, f"A ticket closed without a game: {ticket}"
        return str(ticket["gameId"])

    def challenge(self, opponent_id: str, terms: Message = BLITZ) -> str:
        request = terms | {"opponentId": opponent_id, "requestId": str(uuid.uuid4())}
        return str(self.call("ChallengeService/CreateChallenge", **request)["challenge"]["id"])

    def accept(self, challenge_id: str) -> str:
        return str(self.call("ChallengeService/AcceptChallenge", challengeId=challenge_id)["challenge"]["gameId"])

    def play(self, game_id: str, has_had_enough: Callable[[int], bool], seconds: float = SECONDS_TO_THINK) -> None:
        """Moves at random, and resigns at a ply at which it has had enough, though never before the game counts."""
        moves, acted_at = self.moves.setdefault(game_id, {}), -1
        for game in self.site.watch_game(game_id):
            ply = len(game.get("moves", []))
            if "outcome" in game:
                self.endings[game_id] = game
            elif ply > acted_at and game[game["turn"].removeprefix("COLOR_").lower()]["id"] == self.id:
                acted_at = ply
                time.sleep(seconds)
                if ply >= 2 and has_had_enough(ply):
                    self.call("GameService/Resign", gameId=game_id, requestId=str(uuid.uuid4()))
                else:
                    move = self.dice.choice(game["legalMoves"])
                    self.call("GameService/MakeMove", gameId=game_id, move=move, ply=ply)
                    moves[ply] = move

    def play_briefly(self, game_id: str) -> None:
        length = self.dice.randrange(4, 30)
        self.play(game_id, lambda ply: ply >= length)
