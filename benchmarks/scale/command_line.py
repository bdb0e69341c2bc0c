"""What the benchmarks share at the terminal: arguments, failures and tables."""

import argparse
import shutil
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description, epilog="Data goes into a throw-away folder in TMPDIR.")
    made.add_argument("turnstone", type=program, help="the program to measure, such as target/release/turnstone")
    return made


def program(name: str) -> Path:
    if not (found := shutil.which(name)):
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found).absolute()


def at_least(least: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return count


def run(main: Callable[[], None]) -> None:
    """Turns signals into exits, so that servers are stopped and their data is deleted."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    main()


def check(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(f"Failed: {complaint}")


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for title, *cells in rows:
        print(title.ljust(first), *map(str.rjust, cells, widths), sep="   ")
