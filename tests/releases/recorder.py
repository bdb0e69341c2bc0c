"""Calls a server as named players, and keeps what a later test needs to know of the site."""

import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from api import BREAKTHROUGH, Client, Message
from command_line import check

Found = TypeVar("Found")
PASSWORD = "correct horse"
# Signals reach only the main thread, which ends the waits of the others with this.
interrupted = threading.Event()


def wait_for(what: str, look: Callable[[], Found | None], seconds: float = 20) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := look()):
        check(time.monotonic() < deadline, f"gave up waiting for {what}")
        check(not interrupted.wait(0.2), "interrupted")
    return found


@dataclass
class Recorder:
    url: str
    players: dict[str, Message] = field(default_factory=dict)
    ids: dict[str, str] = field(default_factory=dict)
    reads: list[Message] = field(default_factory=list)

    def call(self, name: str | None, rpc: str, /, **request: object) -> Message:
        # A connection of its own, since the server closes idle ones.
        client = Client(self.url)
        try:
            return client.call(rpc, self.players[name]["token"] if name else "", **request)
        finally:
            client.close()

    def read(self, name: str | None, rpc: str, /, **request: object) -> Message:
        response = self.call(name, rpc, **request)
        self.reads.append({"rpc": rpc, "as": name, "request": request, "response": response})
        return response

    def id(self, name: str) -> str:
        return str(self.players[name]["id"])

    def labelled(self, kind: str) -> list[str]:
        return [value for label, value in self.ids.items() if label.startswith(f"{kind}.")]

    def register(self, name: str, password: str = PASSWORD, **request: object) -> None:
        account = self.call(None, "PlayerService/Register", name=name, password=password, **request)
        self.players[name] = {"id": account["player"]["id"], "token": account["token"], "password": password}

    def challenge(self, name: str, opponent: str | None, **terms: object) -> str:
        request = {"variant": BREAKTHROUGH, "color": "COLOR_BLACK", "opponentId": self.id(opponent) if opponent else ""}
        return str(self.call(name, "ChallengeService/CreateChallenge", **request | terms)["challenge"]["id"])

    def start(self, black: str, white: str, plies: int, **terms: object) -> str:
        accepted = self.call(white, "ChallengeService/AcceptChallenge", challengeId=self.challenge(black, white, **terms))
        return self.play(accepted["challenge"]["gameId"], plies)

    def game(self, game_id: str) -> Message:
        game: Message = self.call(None, "GameService/GetGame", gameId=game_id)["game"]
        return game

    def name_of(self, player: Message) -> str:
        return next(name for name in self.players if self.id(name) == player["id"])

    def play(self, game_id: str, plies: int) -> str:
        """Each side plays its first legal move, until the game ends or this many are played."""
        game = self.game(game_id)
        for _ in range(plies):
            if "outcome" in game:
                break
            mover = self.name_of(game["black" if game["turn"] == "COLOR_BLACK" else "white"])
            game = self.call(mover, "GameService/MakeMove", gameId=game_id, move=game["legalMoves"][0])["game"]
        return game_id

    def resign(self, name: str, game_id: str) -> str:
        self.call(name, "GameService/Resign", gameId=game_id)
        return game_id

    def save(self, path: Path, time_ms: int) -> None:
        """With a line for each read, which keeps the file small and its differences legible."""
        head = json.dumps({"time_ms": time_ms, "players": self.players, "ids": self.ids}, indent=1).removesuffix("\n}")
        reads = ",\n".join(json.dumps(read, separators=(",", ":")) for read in self.reads)
        path.write_text(f'{head},\n "reads": [\n{reads}\n]}}\n')
