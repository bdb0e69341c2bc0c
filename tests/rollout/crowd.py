"""A site's load: players who queue, challenge, play, watch and browse, each on a thread, until they are told to stop."""

import itertools
import time
from collections.abc import Callable
from functools import partial
from threading import Event, Thread
from typing import Self

from callers import BLITZ, WAITING, Player, Site, wait_for

from api import BREAKTHROUGH, Message

QUEUERS, RIVAL_PAIRS, SLOW_PAIRS, WATCHERS = 16, 2, 10, 3
SLOW = {"variant": BREAKTHROUGH, "rated": True}
PAGES = [
    "BotService/ListBots",
    "ChallengeService/ListOpenChallenges",
    "LadderService/ListLadders",
    "MatchmakingService/ListPools",
    "RatingService/ListRatings",
    "TournamentService/ListTournaments",
]


class Crowd:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.players: list[Player] = []
        self.numbers = itertools.count()
        # Each with its time. Whoever meets an error does nothing more.
        self.errors: list[tuple[float, str]] = []
        self.is_leaving = Event()
        self.threads: list[Thread] = []

    def __enter__(self) -> Self:
        self.queuers = [self.keep(self.auto_match, player) for player in self.register(QUEUERS)]
        for _ in range(RIVAL_PAIRS):
            self.keep(self.challenge, *self.register(2))
        for _ in range(SLOW_PAIRS):
            self.keep(self.play_at_length, *self.register(2))
            # Out of step, so that a pod stops at every moment of someone's thinking.
            time.sleep(0.3)
        self.keep(self.play_the_computer, *self.register(1))
        self.keep(self.browse, *self.register(1))
        self.keep(self.sign_up)
        for _ in range(WATCHERS):
            self.keep(self.watch)
        # This ticket and its stream wait through everything, in a pool that nobody joins until the end.
        self.start(self.meet_someone, *self.register(1), SLOW)
        return self

    def __exit__(self, *_: object) -> None:
        self.is_leaving.set()

    def register(self, count: int) -> list[Player]:
        players = [Player(self.site, f"player{next(self.numbers)}") for _ in range(count)]
        self.players += players
        return players

    def noting_errors(self, work: Callable[[], None]) -> None:
        try:
            work()
        except (Exception, SystemExit) as error:  # `Client` raises the latter.
            self.errors.append((time.monotonic(), repr(error)))

    def start(self, work: Callable[..., None], *arguments: object) -> Thread:
        thread = Thread(target=self.noting_errors, args=[partial(work, *arguments)], daemon=True)
        self.threads.append(thread)
        thread.start()
        return thread

    def keep(self, work: Callable[..., None], *players: Player) -> Thread:
        def repeat() -> None:
            while not self.is_leaving.is_set():
                work(*players)

        return self.start(repeat)

    def both(self, players: tuple[Player, Player], play: Callable[[Player], None]) -> None:
        for thread in [self.start(play, player) for player in players]:
            thread.join()

    def auto_match(self, player: Player) -> None:
        if player.dice.random() < 0.9:
            self.meet_someone(player, BLITZ)
        elif (ticket := player.cancel(player.queue()))["status"] != "TICKET_STATUS_CANCELLED":
            player.play_briefly(ticket["gameId"])

    def meet_someone(self, player: Player, terms: Message) -> None:
        player.play_briefly(player.wait_for_match(player.queue(terms)))

    def challenge(self, one: Player, other: Player) -> None:
        game_id = other.accept(one.challenge(other.id))
        self.both((one, other), lambda player: player.play_briefly(game_id))

    def play_at_length(self, one: Player, other: Player) -> None:
        """So that some games, and their streams, outlast many pods."""
        game_id = other.accept(one.challenge(other.id, SLOW))
        self.both((one, other), lambda player: player.play(game_id, lambda _: self.is_leaving.is_set(), seconds=3))

    def play_the_computer(self, player: Player) -> None:
        computer = player.call("BotService/ListBots")["bots"][0]["player"]["id"]
        read = partial(player.call, "ChallengeService/GetChallenge", challengeId=player.challenge(computer, BLITZ))
        player.play_briefly(wait_for("the computer's answer", lambda: read()["challenge"].get("gameId")))

    def browse(self, player: Player) -> None:
        for rpc in PAGES:
            player.call(rpc)
            time.sleep(0.05)

    def sign_up(self) -> None:
        self.register(1)
        self.is_leaving.wait(3)

    def watch(self) -> None:
        time.sleep(0.1)
        for game_id in list(self.players[0].moves)[-1:]:
            for _ in self.site.watch_game(game_id):
                pass

    def games_ended(self) -> int:
        return len({game_id for player in self.players for game_id in list(player.endings)})

    def check(self) -> None:
        assert not self.errors, "Players met errors:\n" + "\n".join(error for _, error in self.errors)

    def wait_for(self, what: str, is_done: Callable[[], bool]) -> None:
        wait_for(what, lambda: bool(self.errors) or is_done(), seconds=90)
        self.check()

    def play_some_games(self) -> None:
        goal = self.games_ended() + 30
        self.wait_for("more games", lambda: self.games_ended() >= goal)

    def waits_for_blitz(self) -> bool:
        tickets = [ticket for player in self.players for ticket in list(player.tickets.values())]
        return any(ticket["status"] == WAITING and ticket["speed"] == "SPEED_LIVE" for ticket in tickets)

    def leave(self) -> None:
        """No waiting ticket is cancelled. Each must find a partner, so one that the queue has lost fails this."""
        self.is_leaving.set()
        self.start(self.meet_someone, *self.register(1), SLOW)

        self.wait_for("every ticket but one to be paired", lambda: sum(map(Thread.is_alive, self.queuers)) <= 1)
        # Alone, that player cannot be in a game for long. Their ticket waits, or they are about to leave.
        self.wait_for("the odd one out", lambda: self.waits_for_blitz() or not any(map(Thread.is_alive, self.queuers)))
        if self.waits_for_blitz():
            self.start(self.meet_someone, *self.register(1), BLITZ)
        self.wait_for("the last tickets and games", lambda: not any(map(Thread.is_alive, self.threads)))
