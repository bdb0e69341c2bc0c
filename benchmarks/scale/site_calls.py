"""The calls that are timed on a seeded site. Each checks its answer against what was seeded."""

import base64
import struct

import accounts
from api import BREAKTHROUGH, Client, Message
from command_line import check
from seeded_site import ROUNDS, RUNNING_PLIES, Site, breakthrough_ladder

PAGE = 20


class Visitor:
    """Each method ends with the call to time. `spot`, from 0 to 1, picks who or what it is about."""

    def __init__(self, client: Client, site: Site, legal_move: str, query_length: int) -> None:
        self.client, self.site, self.legal_move, self.query_length = client, site, legal_move, query_length
        self.second_page = self.leaderboard_page(0, "")["nextPageToken"]

    def ping(self, _spot: float) -> None:
        self.client.call("RulesService/Ping")

    def move(self, spot: float) -> None:
        member = int(spot * self.site.regulars)
        token, game_id = accounts.token(self.site.account(member)), self.site.running_game(member)
        game = self.client.call("GameService/MakeMove", token, gameId=game_id, move=self.legal_move)["game"]
        check(game["moves"][RUNNING_PLIES:] == [self.legal_move], f"the move is missing from {game}")

    def my_games(self, spot: float) -> None:
        account = self.site.account(int(spot * self.site.regulars))
        games = self.client.call("GameService/ListGames", accounts.token(account), pageSize=PAGE).get("games", [])
        own = [game for game in games if accounts.name(account) in (game["black"]["name"], game["white"]["name"])]
        check(len(own) == min(PAGE, 2 * ROUNDS), f"account {account} got {len(own)} of its games")

    def log_in(self, spot: float) -> None:
        account = int(spot * self.site.accounts)
        reply = self.client.call("PlayerService/Login", name=accounts.name(account), password=accounts.PASSWORD)
        check(reply["player"]["id"] == accounts.seeded_id(account), f"account {account} logged in as {reply['player']}")

    def search(self, spot: float) -> None:
        query = f"{int(spot * 16**self.query_length):0{self.query_length}x}"
        reply = self.client.call("ProfileService/SearchPlayers", query=query, pageSize=PAGE)
        names = [profile["player"]["name"] for profile in reply.get("profiles", [])]
        # A name that holds the query twice leaves its page one short.
        is_full = reply.get("nextPageToken") and len(names) >= PAGE // 2
        check(is_full and all(query in name for name in names), f"a search for {query} found {names}")

    def first_page(self, _spot: float) -> None:
        self.leaderboard_page(0, "")

    def deep_page(self, spot: float) -> None:
        above = int(spot * (self.site.ranked - PAGE))
        self.leaderboard_page(above, page_token(self.second_page, above, self.site.rating(above - 0.5)))

    def leaderboard_rank(self, spot: float) -> None:
        member = int(spot * self.site.ranked)
        token = accounts.token(self.site.account(member))
        reply = self.client.call("RatingService/GetLeaderboardEntry", token, variant=BREAKTHROUGH, speed="SPEED_SLOW")
        is_right = (reply.get("entry", {}).get("rank"), reply.get("playerCount")) == (member + 1, self.site.ranked)
        check(is_right, f"rank {member + 1} of {self.site.ranked} shows as {reply}")

    def ladder_rank(self, spot: float) -> None:
        member = int(spot * self.site.ranked)
        ladder = breakthrough_ladder(
            self.client.call("LadderService/ListLadders", accounts.token(self.site.account(member)))
        )
        is_right = (ladder.get("myRank"), ladder.get("playerCount")) == (member + 1, self.site.ranked)
        check(is_right, f"rank {member + 1} of {self.site.ranked} shows as {ladder}")

    def leaderboard_page(self, above: int, token: str) -> Message:
        fields = {"variant": BREAKTHROUGH, "speed": "SPEED_SLOW", "pageSize": PAGE, "pageToken": token}
        reply = self.client.call("RatingService/ListLeaderboard", "", **fields)
        found = [(entry["rank"], entry["player"]["name"]) for entry in reply.get("entries", [])]
        expected = [(member + 1, accounts.name(self.site.account(member))) for member in range(above, above + PAGE)]
        check(found == expected, f"the leaderboard after rank {above} is {found}")
        return reply


def page_token(real_token: str, rank: int, rating: float) -> str:
    """Moves a leaderboard's token, since paging that far would take minutes and fill the server's caches.

    A token is the rpc crate's `Cursor`, and in Protobuf a field that comes again replaces the earlier one.
    """
    cursor = bytearray(base64.urlsafe_b64decode(real_token + "=="))
    for field, value in enumerate([rank, int.from_bytes(struct.pack(">d", rating))], start=1):
        cursor.append(field << 3)
        rest = value << 1  # A sint64 that is not negative.
        while rest > 0x7F:
            cursor.append(rest & 0x7F | 0x80)
            rest >>= 7
        cursor.append(rest)
    return base64.urlsafe_b64encode(cursor).decode().rstrip("=")
