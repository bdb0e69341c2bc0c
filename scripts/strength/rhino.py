#!/usr/bin/env python3
"""GRhino as a UGI engine for Reversi. Needs `gtp-rhino` on the PATH: Debian's `grhino` puts it in /usr/games.

It has no clock, so the time offered is ignored. Arguments go to `gtp-rhino`, whose `--help` lists its levels and depths.

turnstone match reversi --margin 60000 --engine 'turnstone ugi' --engine 'scripts/strength/rhino.py --level=4'
"""

import subprocess
import sys

import ugi

COLORS = ("black", "white")


class Rhino:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin
        assert process.stdout
        self.commands, self.answers = process.stdin, process.stdout

    def ask(self, command: str) -> str:
        print(command, file=self.commands, flush=True)
        answer = self.answers.readline().strip()
        if not answer.startswith("="):
            sys.exit(f"gtp-rhino answered {command!r} with {answer!r}")
        self.answers.readline()  # An empty line ends each answer.
        return answer[1:].strip()

    def start(self, variant: str) -> None:
        self.ask("boardsize 8")
        self.ask("clear_board")
        self.plies = 0

    def play(self, move: str) -> None:
        if move != "pass":  # It passes by itself.
            self.ask(f"play {COLORS[self.plies % 2]} {move}")
        self.plies += 1

    def choose(self, millis: int | None) -> str:
        return self.ask(f"reg_genmove {COLORS[self.plies % 2]}").lower()


if __name__ == "__main__":
    arguments = sys.argv[1:]
    with subprocess.Popen(["gtp-rhino", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        rhino = Rhino(process)
        ugi.serve(rhino, " ".join(["GRhino", rhino.ask("version"), *arguments]), ["reversi"])
