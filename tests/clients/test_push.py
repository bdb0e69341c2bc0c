"""Web Push, received by a push service of the test's own, and read by libraries that are not ours."""

import json
import os
import re
import subprocess
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler
from importlib import import_module
from itertools import count
from queue import Queue

import grpc
import http_ece
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from turnstone import Client, TurnstoneError

from harness import BLITZ, PASSWORD, TIMEOUT, Server, environment, listening, program, wait_for

VARIANT = "VARIANT_BREAKTHROUGH"
SLOW = {"per_move": {"seconds": 86_400}}
SITE = "https://games.example"
HANG_UP = None
# After a later push has arrived, how long an earlier one that must not come is still awaited.
GRACE = 0.3
numbers = count()


def encode(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


@dataclass
class Push:
    headers: Message
    body: bytes
    time: float


class PushService:
    """Keeps each path's requests, and gives the answers that are set for it, and then 201."""

    def __init__(self):
        self.received, self.answers = defaultdict(Queue), defaultdict(list)

    def handler(self):
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                answers = service.answers[self.path]
                status = answers.pop(0) if answers else 201
                service.received[self.path].put(Push(self.headers, body, time.monotonic()))
                if status is not HANG_UP:
                    self.send_response(status)
                    self.send_header("location", f"{self.path}/moved")
                    self.end_headers()

            def do_GET(self):
                self.do_POST()

            def log_message(self, *_):
                pass

        return Handler


class Browser:
    """One subscription's keys, and what arrives for it."""

    def __init__(self, service, *answers):
        self.key, self.secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.path = f"/push/{next(numbers)}"
        self.received = service.received[self.path]
        service.answers[self.path] += answers
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.subscription = {"endpoint": service.url + self.path, "p256dh": encode(point), "auth": encode(self.secret)}

    def next_push(self):
        return self.received.get(timeout=TIMEOUT)

    def read(self, push):
        return json.loads(http_ece.decrypt(push.body, private_key=self.key, auth_secret=self.secret, version="aes128gcm"))

    def next_message(self):
        return self.read(self.next_push())


class Player:
    def __init__(self, visitor):
        self.client, self.name = visitor, f"player{next(numbers)}"
        account = self.call("Player/Register", name=self.name, password=PASSWORD)
        self.client, self.id = visitor.with_token(account.token), account.player.id

    def call(self, method, **fields):
        service, name = method.split("/")
        stub = getattr(import_module(f"turnstone.v1.{service.lower()}_pb2_grpc"), f"{service}ServiceStub")
        request = getattr(import_module(f"turnstone.v1.{service.lower()}_pb2"), f"{name}Request")
        return getattr(self.client.service(stub), name)(request(**fields))

    def subscribe(self, service, *answers):
        browser = Browser(service, *answers)
        self.call("Push/SubscribeToPush", **browser.subscription)
        return browser

    def endpoint(self):
        return self.call("Push/GetPushSettings").endpoint

    def challenge(self, opponent_id, clock=SLOW, color="COLOR_BLACK"):
        terms = {"opponent_id": opponent_id, "variant": VARIANT, "time_control": clock, "color": color}
        return self.call("Challenge/CreateChallenge", **terms).challenge

    def accept(self, challenge):
        return self.call("Challenge/AcceptChallenge", challenge_id=challenge.id).challenge.game_id

    def move(self, game_id, move):
        self.call("Game/MakeMove", game_id=game_id, move=move)


@pytest.fixture(scope="module")
def service():
    service = PushService()
    with listening(service.handler()) as service.url:
        yield service


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("push")


@pytest.fixture(scope="module")
def visitor(folder):
    with Server(folder, "--webhook-network", "127.0.0.1/32", "--public-url", SITE) as server, Client(server.url) as client:
        yield client


@pytest.fixture
def ada(visitor):
    return Player(visitor)


@pytest.fixture
def bob(visitor):
    return Player(visitor)


@pytest.fixture
def assert_silent(visitor, service):
    """Waits for a push to someone else, which sets out after any to these browsers would have."""

    def assert_silent(*browsers):
        witness = Player(visitor)
        browser = witness.subscribe(service)
        Player(visitor).accept(witness.challenge(""))
        browser.next_push()
        time.sleep(GRACE)
        assert [each.next_message() for each in browsers if not each.received.empty()] == []

    return assert_silent


def test_a_push_is_encrypted_for_the_browser_and_signed_by_the_site(service, ada, bob):
    browser = ada.subscribe(service)
    assert ada.endpoint() == browser.subscription["endpoint"]
    game_id = bob.accept(ada.challenge(bob.id))
    push = browser.next_push()

    message = browser.read(push)
    assert message.keys() == {"title", "body", "url", "tag"}
    assert message["url"] == f"/game/{game_id}"
    assert bob.name in message["body"]
    with pytest.raises(http_ece.ECEException):
        Browser(service).read(push)

    assert push.headers["content-encoding"] == "aes128gcm"
    assert int(push.headers["ttl"]) > 0
    assert push.headers["urgency"] in ("normal", "high")
    assert re.fullmatch(r"[\w-]{1,32}", push.headers["topic"], re.ASCII)

    token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", push.headers["authorization"]).groups()
    assert key == ada.call("Push/GetPushSettings").server_key
    public_key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_b64decode(key + "="))
    claims = jwt.decode(token, public_key, ["ES256"], audience=service.url, options={"require": ["exp", "sub"]})
    assert claims["exp"] <= time.time() + 86_400
    assert claims["sub"].rstrip("/") == SITE


def test_a_turn_in_a_slow_game_replaces_the_last_push(service, ada, bob, assert_silent):
    browser = ada.subscribe(service)
    game_id = bob.accept(ada.challenge(bob.id))
    start = browser.next_push()
    ada.move(game_id, "a2a3")
    bob.move(game_id, "a7a6")
    turn = browser.next_push()
    assert "your turn" in browser.read(turn)["title"].lower()
    assert browser.read(turn)["tag"] == browser.read(start)["tag"]
    assert turn.headers["topic"] == start.headers["topic"]
    assert_silent(browser)


def test_auto_match_tells_of_a_live_game_but_not_of_its_moves(service, ada, bob, assert_silent):
    browser = ada.subscribe(service)
    for player in (ada, bob):
        player.call("Matchmaking/CreateTicket", variant=VARIANT, time_control=BLITZ)
    push = browser.next_push()
    message = browser.read(push)
    assert "opponent found" in message["title"].lower()
    assert push.headers["urgency"] == "high"
    assert int(push.headers["ttl"]) <= 300

    game = ada.call("Game/GetGame", game_id=message["url"].removeprefix("/game/")).game
    black, white = (ada, bob) if game.black.id == ada.id else (bob, ada)
    black.move(game.id, "a2a3")
    white.move(game.id, "a7a6")
    assert_silent(browser)


def test_a_ladder_and_a_tournament_tell_of_their_games(service, ada, bob):
    browser = ada.subscribe(service)
    ladder_id = ada.call("Ladder/ListLadders").ladders[0].id
    for player in (ada, bob):
        player.call("Ladder/JoinLadder", ladder_id=ladder_id)
    game_id = bob.call("Ladder/ChallengeRung", ladder_id=ladder_id, opponent_id=ada.id).game_id
    assert browser.next_message()["url"] == f"/game/{game_id}"

    settings = {"name": "Cup", "format": "TOURNAMENT_FORMAT_SWISS", "variant": VARIANT, "max_players": 2}
    tournament_id = bob.call("Tournament/CreateTournament", settings=settings).tournament.id
    for player in (ada, bob):
        player.call("Tournament/JoinTournament", tournament_id=tournament_id)
    assert "your round starts" in browser.next_message()["title"].lower()


def test_a_game_against_the_computer_sends_nothing(service, ada, assert_silent):
    browser = ada.subscribe(service)
    challenge = ada.challenge(ada.call("Bot/ListBots").bots[0].player.id, color="COLOR_WHITE")
    game_id = wait_for("the game", lambda: ada.call("Challenge/GetChallenge", challenge_id=challenge.id).challenge.game_id)
    wait_for("the computer's move", lambda: ada.call("Game/GetGame", game_id=game_id).game.moves)
    assert_silent(browser)


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_is_gone_is_dropped(service, ada, bob, status):
    browser = ada.subscribe(service, status)
    bob.accept(ada.challenge(bob.id))
    browser.next_push()
    wait_for("the subscription to end", lambda: not ada.endpoint())


def test_a_passing_failure_is_tried_again_and_a_redirect_is_not_followed(visitor, service, bob):
    """Side by side, since the waits are real."""
    browsers = []
    for answers in [(429, 503), (500,), (HANG_UP,), (307,), (302,)]:
        player = Player(visitor)
        browsers.append(player.subscribe(service, *answers))
        bob.accept(player.challenge(bob.id))
    twice, *once = browsers[:3]

    first, second, third = (twice.next_push() for _ in range(3))
    assert second.time - first.time >= 1.9
    assert third.time - second.time >= 7.9
    assert twice.read(third) == twice.read(first)
    assert [browser.received.qsize() for browser in once] == [2, 2]
    for redirected in browsers[3:]:
        assert redirected.received.qsize() == 1
        assert service.received[f"{redirected.path}/moved"].empty()


def test_nothing_follows_a_logout_an_unsubscription_or_a_suspension(visitor, service, folder, assert_silent):
    admin = Player(visitor)
    grant = [program("TURNSTONE"), "admin", "grant", admin.name, "--data-dir", folder]
    subprocess.run(grant, env=environment(), check=True, timeout=TIMEOUT)
    players = logged_out, unsubscribed, suspended = [Player(visitor) for _ in range(3)]
    games = [player.accept(admin.challenge(player.id)) for player in players]
    assert_silent()
    browsers = [player.subscribe(service) for player in players]

    logged_out.call("Player/Logout")
    unsubscribed.call("Push/UnsubscribeFromPush")
    admin.call("Admin/SuspendPlayer", player_id=suspended.id, end_time={"seconds": int(time.time()) + 3600}, reason="Rude")
    for game_id in games:
        admin.move(game_id, "a2a3")
    assert_silent(*browsers)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("p256dh", ""),
        ("p256dh", "not base64!"),
        pytest.param("p256dh", encode(b"\x04" + b"\x01" * 64), id="off the curve"),
        ("auth", ""),
        ("auth", encode(b"short")),
        ("endpoint", "nowhere"),
    ],
)
def test_a_bad_subscription_is_refused_by_name(service, ada, field, value):
    with pytest.raises(TurnstoneError, match=f"(?i){field}") as refusal:
        ada.call("Push/SubscribeToPush", **Browser(service).subscription | {field: value})
    assert refusal.value.code == grpc.StatusCode.INVALID_ARGUMENT
    assert not ada.endpoint()


def test_a_loopback_endpoint_needs_the_operators_leave(server, service):
    with Client(server.url) as visitor:
        ada = Player(visitor)
        subscription = Browser(service).subscription
        for scheme in ("http:", "https:"):
            endpoint = subscription["endpoint"].replace("http:", scheme)
            with pytest.raises(TurnstoneError) as refusal:
                ada.call("Push/SubscribeToPush", **subscription | {"endpoint": endpoint})
            assert refusal.value.code == grpc.StatusCode.INVALID_ARGUMENT
        assert not ada.endpoint()
