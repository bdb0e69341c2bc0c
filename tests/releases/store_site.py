"""Has a released server store a small site on each back end, and saves both. tests/releases/store runs it."""

import argparse
import gzip
import re
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import community
import competitions
import games
import reads
from command_line import check, program, progress, run
from databases import Database, Postgres, Sqlite
from mail_server import mail_server
from processes import environment, free_ports, running
from recorder import Recorder, interrupted, wait_for
from stores import Stores, embedded, postgres_and_redis

OUTBOXES = [f"{service}_outbox" for service in ("game", "ladder", "matchmaking", "player", "tournament")]


def count(database: Database, table: str) -> int:
    return database.numbers(f"SELECT count(*) FROM {table}")[0]


def is_settled(database: Database) -> bool:
    # Closing an account tells each service again later. Those messages stay, for the next server to deliver.
    return not any(count(database, f"{table} WHERE id NOT LIKE '% again'") for table in OUTBOXES)


@contextmanager
def serving(turnstone: Path, stores: Stores, mail_port: int) -> Iterator[Recorder]:
    settings = ["--listen=127.0.0.1:0", "--log-level=error", "--public-url=https://turnstone.example"]
    command = [str(turnstone), *settings, f"--smtp-url=smtp://127.0.0.1:{mail_port}", *stores.options]
    with running(command, stdout=subprocess.PIPE) as server:
        ready = server.stdout.readline() if server.stdout else ""
        check(ready.startswith("listening on "), "the server did not start")
        yield Recorder(ready.split()[-1])
    check(server.returncode == 0, "the server did not stop cleanly")


def fill(turnstone: Path, stores: Stores) -> Recorder:
    (mail_port,) = free_ports(1)
    with serving(turnstone, stores, mail_port) as site:
        community.accounts(site)
        subprocess.run([turnstone, "admin", "grant", "admin", stores.options[0]], check=True, env=environment())
        wait_for("the admin's rights", lambda: site.call("admin", "ProfileService/GetProfile")["profile"].get("admin"))
        with mail_server(mail_port) as mailbox:
            community.addresses(site, mailbox)
            community.reminder(site, mailbox)
        community.relations(site)
        games.finished(site)
        games.running(site)
        games.waiting(site)
        competitions.ladders(site)
        competitions.slow_tournaments(site)
        community.administration(site)
        community.departures(site)
        competitions.live_tournament(site)
        community.loose_ends(site)

        # Reading as a player marks them as here, a moment later. So only the second answers stay true.
        reads.take(site)
        time.sleep(6)
        wait_for("the services' messages", lambda: is_settled(stores.database))
        reads.take(site)
    return site


def sqlite_file(database: Sqlite) -> tuple[bytes, list[str]]:
    """The file as the server left it, with its free pages, and its tables."""
    # Closing the last connection moves the write-ahead log into the file.
    with closing(sqlite3.connect(database.path)) as connection:
        tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
    check(not Path(f"{database.path}-wal").exists(), "a write-ahead log is left")
    return database.path.read_bytes(), tables


def postgres_dump(database: Postgres) -> tuple[bytes, list[str]]:
    """Plain SQL, and its tables."""
    dump = subprocess.check_output(["pg_dump", "--no-owner", "--inserts", database.url], env=environment(), text=True)
    # A newer pg_dump writes these, and PostgreSQL 15.0 refuses them.
    dump = re.sub(r"(?m)^(\\(un)?restrict |SET transaction_timeout ).*\n", "", dump)
    return dump.encode(), re.findall(r"CREATE TABLE public\.(\w+)", dump)


def store(turnstone: Path, stores: Stores, target: Path) -> None:
    site = fill(turnstone, stores)
    site.save(target.with_name(f"{target.name.partition('.')[0]}.json"), time.time_ns() // 1_000_000)
    match stores.database:
        case Sqlite():
            content, tables = sqlite_file(stores.database)
        case Postgres():
            content, tables = postgres_dump(stores.database)
    target.write_bytes(gzip.compress(content, mtime=0))
    progress(f"{target} has no rows in: {', '.join(table for table in tables if not count(stores.database, table))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("turnstone", type=program, help="the released program")
    parser.add_argument("folder", type=Path, help="where the files go")
    arguments = parser.parse_args()
    progress("This takes 16 minutes, most of them in waiting for a reminder mail.")
    with embedded() as on_sqlite, postgres_and_redis() as on_postgres, ThreadPoolExecutor() as pool:
        targets = (arguments.folder / "sqlite.db.gz", arguments.folder / "postgres.sql.gz")
        try:
            list(pool.map(partial(store, arguments.turnstone), (on_sqlite, on_postgres), targets))
        finally:
            interrupted.set()


if __name__ == "__main__":
    run(main)
