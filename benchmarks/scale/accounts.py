"""Seeded accounts. Each one's id, name and token follow from its number, in Python and in SQL alike."""

from api import Client, Message
from databases import Database

PASSWORD = "the same for everyone"
# Multiplying by a large prime scatters the numbers below any smaller modulus, and repeats none.
PRIME = 2_654_435_761
NAME_LENGTH = 8
# The start of a UUIDv7 from the past, so that what the server adds sorts after what was seeded.
ID_PREFIX = "01800000000070008000"


def seeded_id(number: int) -> str:
    """Of an account, a game or a ticket."""
    return f"{ID_PREFIX}{number:012x}"


def id_sql(database: Database, number: str) -> str:
    return f"'{ID_PREFIX}' || {database.hex(number, 12)}"


def name(number: int) -> str:
    return f"{number * PRIME % 16**NAME_LENGTH:0{NAME_LENGTH}x}"


def token(number: int) -> str:
    return f"tst_{number:043x}"


def register_model(client: Client, suffix: str = "") -> Message:
    """An account to clone. Its name has no hexadecimal digit, so no search for a seeded name finds it."""
    return client.call("PlayerService/Register", name=f"knight{suffix}", password=PASSWORD)


def scripts(database: Database, model: Message, count: int) -> dict[str, str]:
    """Accounts as Register leaves them: found by a search, and logged in once."""
    numbers, player, model_id = database.series(count), id_sql(database, "n"), model["player"]["id"]
    named = f"(SELECT n, {database.hex(f'n * {PRIME} % {16**NAME_LENGTH}', NAME_LENGTH)} AS name FROM {numbers} AS numbers)"
    starts = ", ".join(f"({start + 1})" for start in range(NAME_LENGTH))
    tail = database.utf8("substr(name, start) || ' ' || substr(name, 1, start - 1)")
    secret = database.utf8(f"'tst_' || {database.hex('n', 43)}")
    return {
        "player_name_tails": f"""
            WITH names AS MATERIALIZED {named}, starts(start) AS (VALUES {starts})
            INSERT INTO player_name_tails (tail, country) SELECT {tail}, '' FROM names, starts ORDER BY 1""",
        "players": database.clone(
            "players", f"id = '{model_id}'", named, id=player, name="source.name", folded_name="source.name"
        ),
        "player_tokens": database.clone(
            "player_tokens", f"player_id = '{model_id}'", numbers, id=player, player_id=player, hash=f"sha256({secret})"
        ),
    }
