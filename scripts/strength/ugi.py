"""The engine's side of UGI, as far as `turnstone match` needs it. docs/ugi.md has the protocol."""

import sys
from typing import Protocol


class Engine(Protocol):
    def start(self, variant: str) -> None:
        """Begins a game from the usual start."""

    def play(self, move: str) -> None:
        """Takes in the next move, whoever made it."""

    def choose(self, millis: int | None) -> str:
        """Finds a move without playing it. `millis` is the `movetime`, if there is one."""


def serve(engine: Engine, name: str, variants: list[str]) -> None:
    """Answers until `quit` or the end of the input."""
    variant = variants[0]
    played: list[str] | None = None
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print(f"id name {name}")
                print(f"option name UGI_Variant type combo default {variants[0]} var {' var '.join(variants)}")
                print("ugiok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", "UGI_Variant", "value", variant]:
                if variant not in variants:
                    sys.exit(f"{name} plays {' and '.join(variants)}, not {variant}")
                played = None
            case ["uginewgame"]:
                played = None
            case ["position", "startpos", *rest]:
                moves = rest[1:]
                # Only new moves are passed on, so that a long game costs no more time a move.
                if played is None or moves[: len(played)] != played:
                    engine.start(variant)
                    played = []
                for move in moves[len(played) :]:
                    engine.play(move)
                played = moves
            case ["position", *_]:
                sys.exit(f"{name} plays only from the usual start")
            case ["go", "movetime", millis]:
                print(f"bestmove {engine.choose(int(millis))}")
            case ["go", *_]:
                print(f"bestmove {engine.choose(None)}")
            case ["quit"]:
                return
        sys.stdout.flush()
