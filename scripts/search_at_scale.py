#!/usr/bin/env python3
"""Times SearchPlayers on embedded sites of 300,000 and 3 million accounts. Usage: search_at_scale.py TURNSTONE"""

import http.client
import json
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

# Names are eight hexadecimal digits, scattered by a multiplication that repeats none.
SEED = """
PRAGMA synchronous = OFF;
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -500000;
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {accounts})
INSERT INTO players (id, name, folded_name, kind, password_hash, created_at)
SELECT printf('00000000-0000-7000-8000-%012x', n), name, name, 'human', '', 0
FROM (SELECT n, printf('%08x', n * 2654435761 % 4294967296) AS name FROM numbers);
WITH starts(at) AS (VALUES (1), (2), (3), (4), (5), (6), (7), (8))
INSERT INTO player_name_tails
SELECT CAST(substr(name, at) || ' ' || substr(name, 1, at - 1) AS BLOB), '' FROM players, starts
WHERE kind = 'human' ORDER BY 1;
"""


@contextmanager
def serving(folder: str) -> Iterator[http.client.HTTPConnection]:
    command = [sys.argv[1], "serve", "--listen", "127.0.0.1:0", "--no-rate-limits", "--data-dir", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={}) as server:
        assert server.stdout
        try:
            yield http.client.HTTPConnection(server.stdout.readline().strip().partition("//")[2])
        finally:
            server.terminate()


def search_milliseconds(site: http.client.HTTPConnection, query: str) -> float:
    started = time.perf_counter()
    body = json.dumps({"query": query, "pageSize": 20}).encode()
    site.request("POST", "/turnstone.v1.ProfileService/SearchPlayers", body, {"content-type": "application/json"})
    reply = json.load(site.getresponse())
    assert reply.get("profiles"), reply
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    with ExitStack() as stack:
        folders = {size: stack.enter_context(tempfile.TemporaryDirectory()) for size in (300_000, 3_000_000)}
        for accounts, folder in folders.items():
            with serving(folder):
                pass
            with closing(sqlite3.connect(f"{folder}/turnstone.db")) as database:
                database.executescript(SEED.format(accounts=accounts))
        sites = [stack.enter_context(serving(folder)) for folder in folders.values()]
        queries = random.Random(1).sample([f"{number:03x}" for number in range(4096)], 1000)
        times = [[search_milliseconds(site, query) for site in sites] for query in queries]
        small, large = (statistics.median(column) for column in zip(*times, strict=True))
        print(f"A page of 20 takes {small:.2f} ms and {large:.2f} ms (medians): {large / small:.2f} times")


if __name__ == "__main__":
    main()
