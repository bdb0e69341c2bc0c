"""A cluster in which no two services share a database."""

import json
import sys
from contextlib import closing
from pathlib import Path

import pytest
from turnstone.v1 import account_pb2
from turnstone.v1.account_pb2_grpc import AccountServiceStub

# The benchmarks' modules start the stores and the cluster.
sys.path.append(str(Path(__file__).resolve().parents[2] / "benchmarks/scale"))

from api import BREAKTHROUGH, Client
from cluster import running_cluster
from databases import Postgres
from harness import PASSWORD, TIMEOUT, plain_channel, program, wait_for
from stores import postgres_and_redis

# Each service that stores anything, and one of its tables.
TABLES = {
    "player": "players",
    "game": "games",
    "ladder": "ratings",
    "matchmaking": "tickets",
    "tournament": "tournaments",
    "event": "events",
}
BLITZ = {"fischer": {"initial": "180s", "increment": "2s"}}


@pytest.fixture
def site():
    with postgres_and_redis("fsync=off") as stores:
        stores.database.psql("".join(f"CREATE DATABASE {service};" for service in TABLES))
        databases = {service: Postgres(f"{stores.database.url.rpartition('/')[0]}/{service}") for service in TABLES}
        with running_cluster(program("TURNSTONE"), stores, list(TABLES), databases) as cluster:
            yield cluster.url, databases


def win(client, game_id, winner, loser):
    """Both move first, since a game that ends sooner counts for nothing."""
    game = client.call("GameService/GetGame", gameId=game_id)["game"]
    black, white = (winner, loser) if game["black"]["id"] == winner["player"]["id"] else (loser, winner)
    client.call("GameService/MakeMove", black["token"], gameId=game_id, move="a2a3")
    client.call("GameService/MakeMove", white["token"], gameId=game_id, move="a7a6")
    client.call("GameService/Resign", loser["token"], gameId=game_id)


def auto_match(client, *players):
    terms = {"variant": BREAKTHROUGH, "timeControl": BLITZ, "rated": True}
    tickets = [client.call("MatchmakingService/CreateTicket", each["token"], **terms)["ticket"] for each in players]

    def matched():
        return client.call("MatchmakingService/GetTicket", players[0]["token"], ticketId=tickets[0]["id"])["ticket"]

    return wait_for("a match", lambda: matched().get("gameId"))


def test_games_are_matched_rated_ranked_and_exported(site):
    url, databases = site
    with closing(Client(url)) as client:
        ada, bob = (client.call("PlayerService/Register", name=name, password=PASSWORD) for name in ("ada", "bob"))

        def rating(account):
            def listed():
                return client.call("RatingService/ListRatings", playerId=account["player"]["id"]).get("ratings", [])

            return wait_for("a rating", lambda: [each for each in listed() if each.get("games")])[0]["rating"]

        def ladder():
            return [rung["player"]["name"] for rung in client.call("LadderService/ListRungs", variant=BREAKTHROUGH)["rungs"]]

        matched = auto_match(client, ada, bob)
        win(client, matched, ada, bob)
        assert rating(ada) > 1500 > rating(bob)

        for account in (bob, ada):
            client.call("LadderService/JoinLadder", account["token"], variant=BREAKTHROUGH)
        assert ladder() == ["bob", "ada"]
        terms = {"variant": BREAKTHROUGH, "opponentId": bob["player"]["id"]}
        climbed = client.call("LadderService/ChallengeRung", ada["token"], **terms)["gameId"]
        win(client, climbed, ada, bob)
        wait_for("ada to climb", lambda: ladder() == ["ada", "bob"])

    with plain_channel(url) as channel:
        options = {"metadata": [("authorization", f"Bearer {ada['token']}")], "timeout": TIMEOUT}
        replies = AccountServiceStub(channel).ExportAccount(account_pb2.ExportAccountRequest(), **options)
        export = [json.loads(reply.json) for reply in replies]

    def exported(kind, field):
        return {line[field] for line in export if line["type"] == kind}

    assert exported("account", "name") == {"ada"}
    assert exported("game", "id") == {matched, climbed}
    assert matched in exported("rating_change", "game_id")
    assert exported("rung", "rank") == {1}
    assert exported("ticket", "game_id") == {matched}

    for service, database in databases.items():
        assert [table for table in TABLES.values() if database.columns(table)] == [TABLES[service]]
