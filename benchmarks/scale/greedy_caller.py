#!/usr/bin/env python3
"""Times moves while one address makes the costliest call of each RPC, at its limits."""

import gc
import random
import re
import statistics
import threading
import time
from contextlib import closing

import accounts
import command_line
import costly_calls
from api import BREAKTHROUGH, Client, Message
from command_line import at_least, check, print_table, progress
from costly_calls import Rich
from flood import CALLS_A_SECOND, flooding
from processes import serving
from stores import embedded, postgres_and_redis


class Players:
    """Two who play one game after another, at up to 200 moves a second."""

    def __init__(self, client: Client) -> None:
        self.client, self.dice = client, random.Random(1)
        self.black, self.white = (accounts.register_model(client, suffix) for suffix in "vw")
        self.game: Message = {}

    def move_times(self, seconds: float) -> list[float]:
        times, end = [], time.monotonic() + seconds
        while time.monotonic() < end:
            if "legalMoves" not in self.game:
                self.game = costly_calls.challenge(self.client, self.black, self.white, BREAKTHROUGH)
            mover = self.black if self.game["turn"] == "COLOR_BLACK" else self.white
            move = self.dice.choice(self.game["legalMoves"])
            self.game = self.client.call("GameService/MakeMove", mover["token"], gameId=self.game["id"], move=move)["game"]
            times.append(self.client.seconds)
            time.sleep(0.005)
        return times


def play_the_watched_game(site: Rich, url: str, seconds: float) -> None:
    with closing(Client(url)) as client:
        game, dice = client.call("GameService/GetGame", gameId=site.game["id"])["game"], random.Random()
        for _ in range(20):
            time.sleep(seconds / 21)
            move = costly_calls.quiet_move(game, dice)
            game = client.call("GameService/MakeMove", site.movers[game["turn"]], gameId=game["id"], move=move)["game"]


def p99(times: list[float]) -> float:
    return sorted(times)[len(times) * 99 // 100]


def main() -> None:
    parser = command_line.parser(__doc__)
    parser.add_argument("--postgres", action="store_true", help="use PostgreSQL and Redis, and not SQLite")
    parser.add_argument("--only", default="", metavar="PATTERN", help="only the RPCs whose names match")
    parser.add_argument("--seconds", type=at_least(1), default=2, help="for each call (default: %(default)s)")
    parser.add_argument(
        "--rate", type=at_least(1), default=CALLS_A_SECOND, help="the most calls a second (default: the limit)"
    )
    arguments = parser.parse_args()
    # A collection would count as a slow move.
    gc.disable()

    with postgres_and_redis() if arguments.postgres else embedded() as stores:
        progress("Seeding")
        site = costly_calls.seed(arguments.turnstone, stores)
        floods = [(kind, flood) for kind, flood in costly_calls.floods(site) if re.search(arguments.only, flood.method)]
        with serving(arguments.turnstone, *stores.options, has_limits=True) as server, closing(Client(server.url)) as client:
            players = Players(client)
            players.move_times(1)
            idle = players.move_times(2 * arguments.seconds)
            results = []
            for number, (kind, flood) in enumerate(floods):
                progress(f"{number + 1} of {len(floods)}: {flood.method} by a {kind}")
                (outage,) = stores.database.numbers("SELECT outage FROM game_time")
                # Each has an address of its own, so that all start with whole bursts.
                source = f"127.0.{1 + number // 200}.{1 + number % 200}"
                with flooding(flood, source, server.url, arguments.rate, arguments.seconds) as statuses:
                    if flood.method.endswith("/WatchGame") and kind != "guest":
                        threading.Thread(target=play_the_watched_game, args=(site, server.url, arguments.seconds)).start()
                    times = players.move_times(arguments.seconds)
                check(
                    401 not in statuses or flood.method.partition("/")[2] in costly_calls.LAST,
                    f"{flood.method}: a token has died",
                )
                stopped = stores.database.numbers("SELECT outage FROM game_time")[0] - outage
                results.append((p99(times), flood.method.partition("/")[2], kind, statuses, stopped))
                if number % 20 == 0:
                    idle += players.move_times(arguments.seconds)

    rows = [["Call", "By a", "Answers by HTTP status", "A move's p99 ms", "Ratio", "Clocks stopped ms"]]
    rows.append(["None", "", "", f"{1000 * p99(idle):.1f}", "", ""])
    for time_taken, name, kind, statuses, stopped in sorted(results, key=lambda result: -result[0]):
        answers = ", ".join(f"{status}: {count}" for status, count in sorted(statuses.items()))
        rows.append([name, kind, answers, f"{1000 * time_taken:.1f}", f"{time_taken / p99(idle):.1f}", str(stopped)])
    print_table(rows)
    print(f"The median ratio is {statistics.median(result[0] for result in results) / p99(idle):.1f}.")


if __name__ == "__main__":
    command_line.run(main)
