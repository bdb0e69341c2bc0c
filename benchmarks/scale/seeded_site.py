"""Fills a site with accounts, games, a leaderboard and a ladder, and knows what it holds."""

import random
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import accounts
from accounts import PRIME, id_sql
from api import BREAKTHROUGH, Client, Message
from command_line import check
from databases import Database
from processes import serving
from stores import Stores

# In a round, each regular has one game as Black and one as White. The last round is still running.
ROUNDS = 10
RUNNING_PLIES, FINISHED_PLIES = 20, 40
BLOCK_SIZES = (128, 16_384)
HOUR = 3_600_000


@dataclass(frozen=True)
class Site:
    """Members are the accounts in a scattered order. The first `ranked` have ranks, and the first `regulars` games."""

    accounts: int
    ranked: int

    @property
    def regulars(self) -> int:
        return self.accounts // 3 // ROUNDS

    @property
    def games(self) -> int:
        return self.regulars * ROUNDS

    def account(self, member: int) -> int:
        return member * PRIME % self.accounts

    def rating(self, member: float) -> float:
        return 2500 - member * 2000 / self.ranked

    def running_game(self, black: int) -> str:
        return accounts.seeded_id(self.games - self.regulars + black)


def seed(turnstone: Path, stores: Stores, site: Site) -> str:
    """Returns a move that Black can make in any running game."""
    with serving(turnstone, *stores.options) as server, closing(Client(server.url)) as client:
        players = [accounts.register_model(client, suffix) for suffix in "xy"]
        running, finished = play(client, players, RUNNING_PLIES), play(client, players, FINISHED_PLIES)
        client.call("GameService/Resign", players[0]["token"], gameId=finished["id"])
        deadline = time.monotonic() + 10
        while not client.call("RatingService/ListRatings", players[0]["token"]).get("ratings"):
            check(time.monotonic() < deadline, "the model game was not rated")
            time.sleep(0.05)
        ladder = breakthrough_ladder(client.call("LadderService/ListLadders"))

    database = stores.database
    database.fill(
        accounts.scripts(database, players[0], site.accounts)
        | {"games": games_script(database, site, finished["id"], running["id"])}
        | ranking_scripts(database, site, ladder["id"])
    )
    counts = database.numbers("SELECT (SELECT COUNT(*) FROM players), (SELECT COUNT(*) FROM games)")
    check(counts[0] >= site.accounts and counts[1] >= site.games, f"only {counts} accounts and games were seeded")
    return str(running["legalMoves"][0])


def breakthrough_ladder(reply: Message) -> Message:
    ladders: list[Message] = reply["ladders"]
    return next(ladder for ladder in ladders if ladder["variant"] == BREAKTHROUGH)


def play(client: Client, players: list[Message], plies: int) -> Message:
    """A rated, slow game that is still running after `plies` moves. It has the same moves on every site."""
    tokens = {player["player"]["id"]: player["token"] for player in players}
    for token in tokens.values():
        ticket = client.call("MatchmakingService/CreateTicket", token, variant=BREAKTHROUGH, rated=True)["ticket"]
    game: Message = client.call("GameService/GetGame", gameId=ticket["gameId"])["game"]
    dice = random.Random(1)
    for ply in range(plies):
        mover = game["white" if ply % 2 else "black"]["id"]
        # Onto the middle rows only, so that nobody wins.
        move = dice.choice(sorted(move for move in game["legalMoves"] if move[-1] in "3456"))
        game = client.call("GameService/MakeMove", tokens[mover], gameId=game["id"], move=move)["game"]
    return game


def member_sql(database: Database, site: Site, member: str) -> str:
    return id_sql(database, f"({member}) * {PRIME} % {site.accounts}")


def games_script(database: Database, site: Site, finished_id: str, running_id: str) -> str:
    finished = site.games - site.regulars
    black = member_sql(database, site, f"n % {site.regulars}")
    white = member_sql(database, site, f"(n + 1 + n / {site.regulars}) % {site.regulars}")
    seats = {"id": id_sql(database, "n"), "black_id": black, "white_id": white}
    age = f"({site.games} - n)"
    return database.clone(
        "games",
        f"id = '{finished_id}'",
        database.series(finished),
        **seats,
        created_at=f"model.created_at - {age} * 10000",
        ended_at=f"model.ended_at - {age} * 10000",
    ) + database.clone(
        "games",
        f"id = '{running_id}'",
        f"(SELECT n + {finished} AS n FROM {database.series(site.regulars)} AS numbers)",
        **seats,
        waiting_on=black,
        turn_began_at=f"model.turn_began_at - {age}",
        deadline=f"model.deadline - {age}",
        # As after the first reminder. Otherwise all would come due together, a quarter of an hour from now.
        remind_at=f"model.deadline - {age} - {12 * HOUR}",
    )


def ranking_scripts(database: Database, site: Site, ladder_id: str) -> dict[str, str]:
    """Member `n` has rank `n + 1`, on the leaderboard and on the ladder."""
    numbers, later = database.series(site.ranked), int(time.time() * 1000) + 30 * 24 * HOUR
    # Stored by account, since on a real site neighbours in rank are not neighbours on disk.
    members = (
        f"(SELECT n, {member_sql(database, site, 'n')} AS player FROM {numbers} AS numbers ORDER BY 2 LIMIT {site.ranked})"
    )
    rating = f"(2500 - n * CAST(2000 AS DOUBLE PRECISION) / {site.ranked})"
    places = {ladder_id: "(n + 1)", "KB slow": f"({1 << 40} - CAST(floor({rating} * 1024) AS BIGINT))"}
    return {
        "ratings": database.clone(
            "ratings",
            "games > 0",
            members,
            player_id="player",
            rating=rating,
            listed_rating=rating,
            deviation="80",
            games=str(2 * (ROUNDS - 1)),
            settled_until=f"{later} + n",
        ),
        "ladder_rungs": f"""
            INSERT INTO ladder_rungs (ladder_id, place, player_id, idle_at)
            SELECT '{ladder_id}', n + 1, player, {later} + n FROM {members} AS members""",
        "rank_blocks": ";".join(
            f"""INSERT INTO rank_blocks (list_id, size, start, taken)
            SELECT '{list_id}', {size}, {place} / {size} * {size}, COUNT(*) FROM {numbers} AS numbers GROUP BY 3"""
            for list_id, place in places.items()
            for size in BLOCK_SIZES
        ),
    }
