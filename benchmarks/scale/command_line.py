"""What the benchmarks share at the terminal: arguments, failures and tables."""

import argparse
import shutil
import signal
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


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


def some_of(*names: str) -> Callable[[str], list[str]]:
    def chosen(text: str) -> list[str]:
        if not set(text.split(",")) <= set(names):
            raise argparse.ArgumentTypeError(f"must be some of {','.join(names)}")
        return text.split(",")

    return chosen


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


def in_turns(items: Sequence[T], rounds: int) -> Iterator[T]:
    """Forwards and then backwards, so that a drift in the machine's speed favours none."""
    for number in range(rounds):
        progress(f"Round {number + 1} of {rounds}")
        yield from reversed(items) if number % 2 else items


def ratio(figures: Sequence[float], baselines: Sequence[float]) -> str:
    """The median of each round's own ratio, and their range."""
    if min(baselines) <= 0:
        return "lost in noise"
    each = [figure / baseline for figure, baseline in zip(figures, baselines, strict=True)]
    return f"{statistics.median(each):.2f}" + (f" ({min(each):.2f}-{max(each):.2f})" if len(each) > 1 else "")


def print_table(rows: Sequence[Sequence[str]]) -> None:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for title, *cells in rows:
        print(title.ljust(first), *map(str.rjust, cells, widths), sep="   ")
