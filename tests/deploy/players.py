"""Players who use the API in JSON."""

import json
import ssl
import struct
from urllib.error import HTTPError, URLError
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import pytest

from programs import TIMEOUT, eventually

LIVE = {"fischer": {"initial": "300s", "increment": "5s"}}
GAMES = [
    ("HASAMI_CLASSIC", "a2a3 a8a7 b2b3 b8b7 c2c3 c8c7 d2d3 d8d7 e2e3", "FIVE_IN_A_ROW", "a3 b3 c3 d3 e3"),
    (
        "HASAMI_MODERN",
        "a2a3 i8i7 b2b3 i7i6 c2c3 i6i5 d2d3 i5i4 e2e3 i4i3 b3b4 h8h7 c3c5 h7h6 d3d6 h6h5 e3e7",
        "FIVE_IN_A_ROW",
        "a3 b4 c5 d6 e7",
    ),
    ("BREAKTHROUGH", "a2a3 h7h6 a3a4 h6h5 a4a5 h5h4 a5a6 h4h3 a6b7 h3g2 b7a8", "FAR_ROW", "a8"),
]


def opener(authority=None):
    """It trusts only that authority, and ignores any proxy."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if authority:
        context.load_verify_locations(cadata=authority)
    return build_opener(ProxyHandler({}), HTTPSHandler(context=context))


PLAIN = opener()


def status(url):
    try:
        with PLAIN.open(url, timeout=TIMEOUT) as reply:
            return reply.status
    except HTTPError as error:
        return error.code
    except URLError:
        return None


class Player:
    def __init__(self, url, name, authority=None):
        self.url, self.name, self.opener, self.headers = url, name, opener(authority), {}
        token = self.call("PlayerService/Register", name=name, password="correct horse", requestId=name)["token"]
        self.headers = {"authorization": f"Bearer {token}"}

    def post(self, rpc, kind, body):
        """Waits, as clients do, while a service has yet to be found."""

        def send():
            request = Request(f"{self.url}/turnstone.v1.{rpc}", body, self.headers | {"content-type": kind})
            try:
                return self.opener.open(request, timeout=TIMEOUT)
            except HTTPError as error:
                if error.code != 503:
                    error.add_note(error.read().decode())
                    raise

        return eventually(rpc, send)

    def call(self, rpc, **request):
        with self.post(rpc, "application/json", json.dumps(request).encode()) as reply:
            return json.load(reply)

    def watch(self, rpc, **request):
        """Opens a stream at once, and gives its messages."""
        body = json.dumps(request).encode()
        reply = self.post(rpc, "application/connect+json", struct.pack(">BI", 0, len(body)) + body)

        def messages():
            with reply:
                while True:
                    is_last, length = struct.unpack(">BI", reply.read(5))
                    message = json.loads(reply.read(length))
                    if is_last:
                        assert "error" not in message
                        return
                    yield message

        return messages()

    def queue(self, variant="BREAKTHROUGH", **terms):
        return self.call("MatchmakingService/CreateTicket", variant=f"VARIANT_{variant}", rated=True, **terms)["ticket"]

    def game_of(self, ticket):
        def look():
            return self.call("MatchmakingService/GetTicket", ticketId=ticket["id"])["ticket"].get("gameId")

        return eventually("a match", look)

    def meet(self, other, variant="BREAKTHROUGH", **terms):
        """Both queue. Returns their game's id, Black and White."""
        first, second = self.queue(variant, **terms), other.queue(variant, **terms)
        assert (first["status"], second["status"]) == ("TICKET_STATUS_WAITING", "TICKET_STATUS_MATCHED")
        game_id = self.game_of(first)
        assert game_id == second["gameId"]
        black = self.call("GameService/GetGame", gameId=game_id)["game"]["black"]["name"]
        return game_id, *{self.name: (self, other), other.name: (other, self)}[black]


def play_every_variant(url, authority=None):
    for number, (variant, moves, reason, line) in enumerate(GAMES):
        ada, bob = (Player(url, f"{name}-{number}", authority) for name in ("ada", "bob"))
        game_id, *sides = ada.meet(bob, variant, timeControl=LIVE)
        watched = ada.watch("GameService/WatchGame", gameId=game_id)
        for ply, move in enumerate(moves.split()):
            game = sides[ply % 2].call("GameService/MakeMove", gameId=game_id, move=move, ply=ply)["game"]
        outcome = game["outcome"]
        assert (outcome["winner"], outcome["reason"]) == ("COLOR_BLACK", f"END_REASON_{reason}")
        assert outcome["winningLine"] == line.split()
        assert [message["game"] for message in watched if "game" in message][-1]["moves"] == moves.split()

        for side, expected in zip(sides, (1662.3, 1337.7), strict=True):
            [rating] = eventually("a rating", lambda side=side: side.call("RatingService/ListRatings").get("ratings"))
            assert (rating["variant"], rating["speed"], rating["games"]) == (f"VARIANT_{variant}", "SPEED_LIVE", 1)
            assert (rating["rating"], rating["provisional"]) == (pytest.approx(expected, abs=0.05), True)
