"""Reads and fills a site's database behind the server's back."""

import hashlib
import math
import os
import sqlite3
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from command_line import check
from processes import environment


class Database(ABC):
    """Both kinds take the same SQL, with `sha256` and `floor`. The methods that return SQL cover the differences."""

    @abstractmethod
    def numbers(self, query: str) -> list[int]:
        """The one row of a query, with 0 for NULL."""

    @abstractmethod
    def columns(self, table: str) -> list[str]: ...

    @abstractmethod
    def fill(self, scripts: Mapping[str, str]) -> None:
        """Runs a script for each table, in any order. No server may be running."""

    @abstractmethod
    def series(self, count: int) -> str:
        """A subquery whose column `n` runs from 0 to `count` - 1."""

    @abstractmethod
    def hex(self, number: str, digits: int) -> str:
        """SQL for a number in hexadecimal, padded with zeros."""

    @abstractmethod
    def utf8(self, text: str) -> str:
        """SQL for the bytes of a text."""

    def clone(self, table: str, where: str, source: str, **changes: str) -> str:
        """A script that copies a row for each row of `source`. Other columns stay as the server wrote them."""
        columns = self.columns(table)
        check(changes.keys() <= set(columns), f"{table} no longer has {changes.keys() - set(columns)}")
        values = ", ".join(changes.get(column, f"model.{column}") for column in columns)
        return f"""
            CREATE TEMPORARY TABLE model AS SELECT * FROM {table} WHERE {where} LIMIT 1;
            INSERT INTO {table} ({", ".join(columns)}) SELECT {values} FROM {source} AS source CROSS JOIN model;
            DROP TABLE model;"""


class Sqlite(Database):
    def __init__(self, path: Path) -> None:
        self.path = path

    def numbers(self, query: str) -> list[int]:
        with closing(sqlite3.connect(self.path)) as connection:
            return [value or 0 for value in connection.execute(query).fetchone()]

    def columns(self, table: str) -> list[str]:
        with closing(sqlite3.connect(self.path)) as connection:
            return [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", [table])]

    def fill(self, scripts: Mapping[str, str]) -> None:
        with closing(sqlite3.connect(self.path)) as connection:
            connection.create_function("sha256", 1, lambda data: hashlib.sha256(data).digest())
            connection.create_function("floor", 1, math.floor)
            connection.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000")
            for script in scripts.values():
                connection.executescript(script)
        # Or else the server's first commits would wait for all of this to reach the disk.
        with self.path.open("rb") as file:
            os.fsync(file)

    def series(self, count: int) -> str:
        return f"(WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up LIMIT {count}) SELECT n FROM up)"

    def hex(self, number: str, digits: int) -> str:
        return f"printf('%0{digits}x', {number})"

    def utf8(self, text: str) -> str:
        return f"CAST({text} AS BLOB)"


class Postgres(Database):
    def __init__(self, url: str) -> None:
        self.url = url

    def psql(self, script: str) -> str:
        command = ["psql", "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--set=ON_ERROR_STOP=1", self.url]
        done = subprocess.run(command, input=script, capture_output=True, text=True, env=environment())
        check(done.returncode == 0, done.stderr)
        return done.stdout.strip()

    def numbers(self, query: str) -> list[int]:
        return [int(value or 0) for value in self.psql(query).split("|")]

    def columns(self, table: str) -> list[str]:
        return self.psql(f"SELECT column_name FROM information_schema.columns WHERE table_name = '{table}'").split()

    def fill(self, scripts: Mapping[str, str]) -> None:
        # Autovacuum would have come by while a real site grew, and must not do so during the measurement.
        whole = [f"SET work_mem = '512MB'; {script}; VACUUM ANALYZE {table}" for table, script in scripts.items()]
        pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
        try:
            list(pool.map(self.psql, whole))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        self.psql("CHECKPOINT")

    def series(self, count: int) -> str:
        return f"(SELECT generate_series(0, CAST({count - 1} AS BIGINT)) AS n)"

    def hex(self, number: str, digits: int) -> str:
        return f"lpad(to_hex({number}), {digits}, '0')"

    def utf8(self, text: str) -> str:
        return f"convert_to({text}, 'UTF8')"
