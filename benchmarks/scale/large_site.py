#!/usr/bin/env python3
"""Times everyday calls on a site with millions of accounts, and on one a tenth of its size."""

import math
import random
import statistics
import time
from collections.abc import Callable
from contextlib import ExitStack, closing

import command_line
from api import Client
from command_line import at_least, print_table, progress
from processes import serving
from seeded_site import Site, seed
from site_calls import PAGE, Visitor
from stores import embedded, postgres_and_redis

AIM = 2
# The defaults suit a far smaller database, and would make seeding slow.
POSTGRES_SETTINGS = ("shared_buffers=1GB", "max_wal_size=4GB")
CALLS = {
    "Empty call": Visitor.ping,
    "A move": Visitor.move,
    "My games": Visitor.my_games,
    "Logging in": Visitor.log_in,
    "Name search": Visitor.search,
    "Leaderboard, first page": Visitor.first_page,
    "Leaderboard, any page": Visitor.deep_page,
    "My rank on the leaderboard": Visitor.leaderboard_rank,
    "My rank on the ladder": Visitor.ladder_rank,
}


def median_milliseconds(call: Callable[[Visitor, float], None], visitors: list[Visitor], spots: list[float]) -> list[float]:
    times: dict[Visitor, list[float]] = {visitor: [] for visitor in visitors}
    for turn, spot in enumerate(spots):
        # The sites take turns, also at going first, so that the machine's noise hits both.
        for visitor in reversed(visitors) if turn % 2 else visitors:
            call(visitor, spot)
            times[visitor].append(1000 * visitor.client.seconds)
    return [statistics.median(each) for each in times.values()]


def main() -> None:
    parser = command_line.parser(__doc__)
    parser.add_argument("--accounts", type=at_least(30_000), default=3_000_000, help="on the large site (%(default)s)")
    parser.add_argument("--ranked", type=at_least(1000), help="on its leaderboard and its ladder (a third of the accounts)")
    parser.add_argument("--calls", type=at_least(1), default=500, help="of each kind, to each site (%(default)s)")
    parser.add_argument("--postgres", action="store_true", help="use PostgreSQL and Redis instead of SQLite")
    parser.add_argument("--unwarmed", action="store_true", help="do not read the databases into memory before each row")
    arguments = parser.parse_args()
    large = Site(arguments.accounts, arguments.ranked or arguments.accounts // 3)
    if large.ranked > large.accounts:
        parser.error("--ranked is more than --accounts")
    small = Site(large.accounts // 10, large.ranked // 10)
    # The longest queries that find three pages on the small site. A name has about six places for one.
    query_length = int(math.log(6 * small.accounts / (3 * PAGE), 16))

    with ExitStack() as stack:
        seeded = []
        for site in (small, large):
            progress(f"Seeding {site.accounts:,} accounts, {site.games:,} games and {site.ranked:,} ranks")
            started = time.monotonic()
            stores = stack.enter_context(postgres_and_redis(*POSTGRES_SETTINGS) if arguments.postgres else embedded())
            seeded.append((site, stores, seed(arguments.turnstone, stores, site)))
            progress(f"  took {time.monotonic() - started:.0f} s")
        visitors = []
        for site, stores, legal_move in seeded:
            server = stack.enter_context(serving(arguments.turnstone, *stores.options))
            visitors.append(Visitor(stack.enter_context(closing(Client(server.url))), site, legal_move, query_length))

        rows = [["Median ms, by accounts", f"{small.accounts:,}", f"{large.accounts:,}", "Ratio", f"Within {AIM}"]]
        dice, count = random.Random(1), min(arguments.calls, small.regulars)
        for title, call in CALLS.items():
            progress(f"Timing: {title}")
            if not arguments.unwarmed:
                for _, stores, _ in seeded:
                    stores.warm()
            # No spot comes twice, since a running game takes the prepared move only once.
            spots = [(regular + 0.5) / small.regulars for regular in dice.sample(range(small.regulars), count)]
            few, many = median_milliseconds(call, visitors, spots)
            rows.append([title, f"{few:.2f}", f"{many:.2f}", f"{many / few:.2f}", "yes" if many <= AIM * few else "no"])
    print_table(rows)


if __name__ == "__main__":
    command_line.run(main)
