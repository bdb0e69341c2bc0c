#!/usr/bin/env python3
"""Times how a server that has been down works off a backlog of auto-match tickets, and one a tenth as long."""

import statistics
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import accounts
import command_line
from accounts import PRIME, id_sql
from api import BREAKTHROUGH, Client
from command_line import at_least, check, print_table, progress
from databases import Database
from processes import bytes_moved, cpu_seconds, serving
from stores import Stores, embedded, postgres_and_redis

# After an hour anyone fits a slow ticket, so no last pair waits for its windows to widen.
WAITED_MS = 2 * 3_600_000
# From indexes alone, so that asking costs the same for any backlog.
WORK_LEFT = """SELECT (SELECT MIN(next_try_at) FROM tickets WHERE status = 'waiting' AND next_try_at <> 0),
    (SELECT MIN(due_at) FROM matchmaking_outbox)"""
OUTCOME = """SELECT COUNT(*), COUNT(DISTINCT games.id), MIN(tickets.closed_at), MAX(games.created_at)
    FROM tickets JOIN games ON games.id = tickets.game_id AND tickets.player_id IN (black_id, white_id)
    WHERE tickets.status = 'matched'"""


class Run(NamedTuple):
    tickets: int
    seconds: float
    cpu_seconds: float
    bytes_read: int
    bytes_written: int


def seed(turnstone: Path, stores: Stores, players: int, tickets: int, stride: int) -> None:
    with serving(turnstone, *stores.options) as server, closing(Client(server.url)) as client:
        player = accounts.register_model(client)
        ticket = client.call("MatchmakingService/CreateTicket", player["token"], variant=BREAKTHROUGH, rated=True)["ticket"]
    database, is_model = stores.database, f"id = '{ticket['id']}'"
    since = f"model.created_at - {WAITED_MS + tickets} + n"
    backlog = database.clone(
        "tickets",
        is_model,
        database.series(tickets),
        id=id_sql(database, "n"),
        player_id=id_sql(database, f"n * {stride} % {players}"),
        rating=f"900 + n * {PRIME} % 1201",
        created_at=since,
        next_try_at=since,
    )
    database.fill(
        accounts.scripts(database, player, players) | {"tickets": f"{backlog} DELETE FROM tickets WHERE {is_model}"}
    )


def work_off(turnstone: Path, stores: Stores, tickets: int) -> Run:
    with serving(turnstone, *stores.options) as server:
        ready_at, parts = time.time(), stores.pids | {"server": [server.pid]}
        cpu_before = sum(cpu_seconds(parts).values())
        wait_until_done(stores.database, timeout=60 + tickets / 20)
        cpu = sum(cpu_seconds(parts).values()) - cpu_before
        read, written = bytes_moved(server.pid)
    seated, games, first_pairing, last_game = stores.database.numbers(OUTCOME)
    [all_games] = stores.database.numbers("SELECT COUNT(*) FROM games")
    check(
        seated == tickets == 2 * games == 2 * all_games, f"{seated} of {tickets} tickets sit in {games} of {all_games} games"
    )
    # The rows' own times are finer than the polling. Pairing may begin just before the server says that it is ready.
    return Run(tickets, last_game / 1000 - min(ready_at, first_pairing / 1000), cpu, read, written)


def wait_until_done(database: Database, timeout: float) -> None:
    deadline = time.monotonic() + timeout
    while any(database.numbers(WORK_LEFT)):
        check(time.monotonic() < deadline, f"the backlog was not cleared in {timeout:.0f} s")
        time.sleep(0.5)


def main() -> None:
    parser = command_line.parser(__doc__)
    parser.add_argument("--tickets", type=at_least(200), default=100_000, help="in the long backlog (%(default)s)")
    parser.add_argument("--postgres", action="store_true", help="use PostgreSQL and Redis instead of SQLite")
    parser.add_argument("--in-order", action="store_true", help="let players queue in the order of their ids, as a control")
    arguments = parser.parse_args()
    short = arguments.tickets // 20 * 2
    long = 10 * short

    runs = []
    # The short one runs before and after, which shows how far the machine drifted. All have the same accounts.
    for tickets in (short, long, short):
        progress(f"Seeding and working off {tickets:,} tickets")
        with postgres_and_redis() if arguments.postgres else embedded() as stores:
            seed(arguments.turnstone, stores, long, tickets, 1 if arguments.in_order else PRIME)
            runs.append(work_off(arguments.turnstone, stores, tickets))

    def row(title: str, each: list[float], places: int = 0) -> list[str]:
        before, during, after = each
        return [title, *(f"{figure:,.{places}f}" for figure in each), f"{during / statistics.mean([before, after]):.2f}"]

    rows = [
        ["Tickets", *(f"{run.tickets:,}" for run in runs), "Ratio"],
        row("Seconds until the last game", [run.seconds for run in runs], places=2),
        row("µs a ticket", [1e6 * run.seconds / run.tickets for run in runs]),
        row("CPU µs a ticket, with the stores", [1e6 * run.cpu_seconds / run.tickets for run in runs]),
    ]
    if not arguments.postgres:
        rows.append(row("KB read a ticket", [run.bytes_read / 1000 / run.tickets for run in runs], places=1))
        rows.append(row("KB written a ticket", [run.bytes_written / 1000 / run.tickets for run in runs], places=1))
    print_table(rows)


if __name__ == "__main__":
    command_line.run(main)
