"""Many numbered games of Breakthrough between two players, and moves that are legal in each."""

from contextlib import closing
from pathlib import Path

import accounts
from api import BREAKTHROUGH, Client
from command_line import check
from costly_calls import challenge
from processes import serving
from stores import Stores

# Each piece goes two squares forwards, and meets nothing.
MOVES = [
    f"{file}{start}{file}{end}"
    for rank in (2, 3, 1, 2)
    for file in "abcdefgh"
    for start, end in ((rank, rank + 1), (9 - rank, 8 - rank))
]


def seed(turnstone: Path, stores: Stores, count: int) -> list[str]:
    """Returns Black's and White's tokens. No server may be running."""
    with serving(turnstone, *stores.options) as server, closing(Client(server.url)) as client:
        black, white = (accounts.register_model(client, suffix) for suffix in "xy")
        model = challenge(client, black, white, BREAKTHROUGH)["id"]
    database = stores.database
    copies = database.clone("games", f"id = '{model}'", database.series(count), id=accounts.id_sql(database, "n"))
    database.fill({"games": copies})
    return [black["token"], white["token"]]


def game_request(game: int) -> bytes:
    """In protobuf, any request whose first field is the game's id."""
    return b"\x0a\x20" + accounts.seeded_id(game).encode()


def move_request(game: int, ply: int) -> bytes:
    check(ply < len(MOVES), "the games have run out of moves. Give fewer --seconds")
    return b"%s\x12\x04%s\x18%c" % (game_request(game), MOVES[ply].encode(), ply)
