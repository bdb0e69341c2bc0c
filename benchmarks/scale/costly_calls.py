"""A site that holds much of everything, and the costliest request that each kind of caller can make of each RPC."""

import random
import re
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import accounts
from api import BREAKTHROUGH, Client, Message
from flood import Flood
from processes import serving
from stores import Stores

HASAMI = "VARIANT_HASAMI_CLASSIC"
CROWD = 500
LONG_GAMES = 1900
PLIES = 900
# Each may make 200 calls a second, and their address 2,000.
TOKENS = 10
# These spoil the site for the others, or end the caller's tokens.
LAST = ["LeaveLadder", "WithdrawFromTournament", "CancelTournament", "DeleteMessages", "Resign", "KeepGuestAccount"]
LAST += ["ChangePassword", "CloseAccount", "Logout"]


@dataclass(frozen=True)
class Rich:
    tokens: dict[str, list[str]]
    # A value for each name of a field, and those that one RPC has instead.
    by_field: Message
    by_rpc: dict[str, Message]
    # A long game that can go on, and its players' tokens.
    game: Message
    movers: dict[str, str]


def challenge(client: Client, black: Message, white: Message, variant: str) -> Message:
    terms = {"opponentId": white["player"]["id"], "variant": variant, "color": "COLOR_BLACK"}
    made = client.call("ChallengeService/CreateChallenge", black["token"], **terms)["challenge"]
    accepted = client.call("ChallengeService/AcceptChallenge", white["token"], challengeId=made["id"])["challenge"]
    game: Message = client.call("GameService/GetGame", gameId=accepted["gameId"])["game"]
    return game


def quiet_move(game: Message, dice: random.Random) -> str:
    """Within the mover's own three ranks, where nothing is captured, and off the square that five in a row needs."""
    ranks = "123" if game["turn"] == "COLOR_BLACK" else "789"
    return str(dice.choice([move for move in game["legalMoves"] if move[-1] in ranks and move[2:] not in ("e3", "e7")]))


def long_game(client: Client, black: Message, white: Message) -> Message:
    game, dice = challenge(client, black, white, HASAMI), random.Random(1)
    for ply in range(PLIES):
        token = [black, white][ply % 2]["token"]
        game = client.call("GameService/MakeMove", token, gameId=game["id"], move=quiet_move(game, dice))["game"]
    return game


def fill_community(client: Client, owner: Message, partner: Message, game: Message) -> Message:
    """Returns the ids of what it made."""
    token = owner["token"]
    crowd = [accounts.token(number) for number in range(CROWD)]
    settings = {"name": "Open", "variant": BREAKTHROUGH, "format": "TOURNAMENT_FORMAT_SWISS", "maxPlayers": CROWD + 1}
    settings["startTime"] = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 86_400))
    tournament, open_one = (
        client.call("TournamentService/CreateTournament", token, settings=settings)["tournament"]["id"] for _ in "ab"
    )
    for number, member in enumerate([*crowd, token]):
        client.call("TournamentService/JoinTournament", member, tournamentId=tournament)
        client.call("LadderService/JoinLadder", member, variant=BREAKTHROUGH)
        client.call("ProfileService/UpdateProfile", member, about="é" * 1000)
        if member != token:
            client.call("ChallengeService/CreateChallenge", member, variant=BREAKTHROUGH)
            client.call("MessageService/SendMessage", member, playerId=owner["player"]["id"], text="é" * 4000)
            client.call("RelationService/AddBuddy", token, playerId=accounts.seeded_id(number))
    # Until a limit refuses more.
    with suppress(SystemExit):
        for _ in range(200):
            client.call("MessageService/SendMessage", token, playerId=partner["player"]["id"], text="é" * 4000)
    with suppress(SystemExit):
        for _ in range(200):
            client.call("ChatService/SendChatMessage", token, gameId=game["id"], text="é" * 500)
    ticket = client.call("MatchmakingService/CreateTicket", token, variant=HASAMI)["ticket"]
    offer = client.call("ChallengeService/CreateChallenge", token, variant=HASAMI)["challenge"]
    return {
        "tournament_id": tournament,
        "open_one": open_one,
        "ticket_id": ticket["id"],
        "challenge_id": offer["id"],
        "settings": settings,
    }


def seed(turnstone: Path, stores: Stores) -> Rich:
    database = stores.database
    with serving(turnstone, *stores.options) as server, closing(Client(server.url)) as client:
        owner, partner, model = (accounts.register_model(client, suffix) for suffix in "xyz")
        guest = client.call("PlayerService/CreateGuest")
        game, finished = long_game(client, owner, partner), long_game(client, owner, partner)
        guests_game = long_game(client, guest, partner)
        client.call("GameService/Resign", partner["token"], gameId=finished["id"])
        login = {"name": owner["player"]["name"], "password": accounts.PASSWORD}
        tokens = [client.call("PlayerService/Login", **login)["token"] for _ in range(TOKENS)]
        record = client.call("RecordService/ExportGame", gameId=game["id"])["document"]["text"]
    copies = database.clone("games", f"id = '{game['id']}'", database.series(LONG_GAMES), id=accounts.id_sql(database, "n"))
    database.fill(accounts.scripts(database, model, CROWD) | {"games": copies})
    with serving(turnstone, *stores.options) as server, closing(Client(server.url)) as client:
        made = fill_community(client, owner, partner, game)

    other = partner["player"]["id"]
    by_field = made | login
    by_field |= {"game_id": game["id"], "player_id": owner["player"]["id"], "opponent_id": other, "page_size": 200}
    by_field |= {"variant": BREAKTHROUGH, "speed": "SPEED_SLOW", "text": "é" * 500, "note": "é" * 2000, "query": "a"}
    by_field |= {"current_password": accounts.PASSWORD, "new_password": accounts.PASSWORD, "code": "x" * 43}
    # It is refused, but only after the whole game has been read and replayed.
    by_field |= {"move": "a1b2", "about": "é" * 1000, "slug": "clocks", "level": "STARTING_LEVEL_BEGINNER"}
    replayed = {"variant": HASAMI, "moves": game["moves"]}
    by_rpc: dict[str, Message] = {name: {"player_id": other} for name in ["SendMessage", "ListMessages", "MarkRead"]}
    by_rpc |= {name: {"player_id": other} for name in ["DeleteMessages", "AddBuddy", "RemoveBuddy", "ReportPlayer"]}
    by_rpc |= {name: {"player_id": accounts.seeded_id(0)} for name in ["Ignore", "Unignore"]}
    by_rpc |= {name: {"game_id": finished["id"]} for name in ["ReviewGame", "CreateRematch"]}
    by_rpc |= {name: {"name": "newcomer"} for name in ["Register", "KeepGuestAccount", "CreateApiToken"]}
    by_rpc |= {name: {"name": ""} for name in ["GetPlayer", "GetProfile"]}
    by_rpc |= {
        # Another account, since many new logins end the old ones.
        "Login": {"name": model["player"]["name"]},
        "ValidateMoves": replayed,
        "DrawPosition": replayed,
        "ReadRecords": {"text": "\n".join([record] * (900_000 // len(record))), "variant": HASAMI},
        "InviteToTournament": {"tournament_id": made["open_one"], "player_ids": [*map(accounts.seeded_id, range(CROWD))]},
        "ListTournaments": {"player_id": ""},
        "ListRatingChanges": {"game_id": ""},
        # A megabyte of JSON, whatever the RPC.
        "GetPage": {"slug": "é" * 170_000},
        "guest": {"game_id": guests_game["id"]},
    }
    movers = {"COLOR_BLACK": tokens[0], "COLOR_WHITE": partner["token"]}
    return Rich({"visitor": [""], "guest": [guest["token"]], "player": tokens}, by_field, by_rpc, game, movers)


def floods(site: Rich) -> Iterator[tuple[str, Flood]]:
    """For each public RPC in the protos, and each kind of caller that it admits. An admin and a key are trusted."""
    protos = Path(__file__).resolve().parents[2].glob("proto/turnstone/v1/*.proto")
    text = "".join(path.read_text() for path in sorted(protos))
    rpcs = [
        (service, *rpc)
        for service, body in re.findall(r"^service (\w+) \{(.*?)^\}", text, re.S | re.M)
        for rpc in re.findall(r"rpc (\w+)\(\w+\) returns \((stream )?.*?ACCESS_(\w+)", body, re.S)
    ]
    kinds = {"ANYONE": ["visitor", "player"], "GUEST": ["guest", "player"], "ADMIN": [], "KEY": []}
    for service, name, stream, access in sorted(rpcs, key=lambda rpc: LAST.index(rpc[1]) if rpc[1] in LAST else -1):
        (message,) = re.findall(rf"^message {name}Request \{{(\}}|.*?^\}})", text, re.S | re.M)
        for kind in kinds.get(access, ["player"]):
            values = site.by_field | site.by_rpc.get(kind, {}) | site.by_rpc.get(name, {})
            fields = {field: values[field] for field in re.findall(r"(\w+) = \d+;", message) if field in values}
            connections = 1000 if stream and kind == "visitor" else 200
            yield kind, Flood(f"{service}/{name}", fields, site.tokens[kind], connections, bool(stream))
