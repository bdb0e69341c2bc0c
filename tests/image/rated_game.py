"""One auto-matched, rated game."""

from concurrent.futures import ThreadPoolExecutor

from audit import audit
from callers import Player, Site


def rating(player: Player) -> float:
    [only] = player.call("RatingService/ListRatings")["ratings"]
    return float(only["rating"])


def play_rated_game(site: Site) -> Player:
    """To its end on the board. Gives the winner."""
    players = [Player(site, "ada"), Player(site, "bob")]

    def play(player: Player) -> None:
        player.play(player.wait_for_match(player.queue()), lambda _: False, seconds=0)

    with ThreadPoolExecutor() as threads:
        list(threads.map(play, players, timeout=120))
    audit(players)
    [game] = players[0].endings.values()
    winner_id = game[game["outcome"]["winner"].removeprefix("COLOR_").lower()]["id"]
    winner, loser = sorted(players, key=lambda player: player.id != winner_id)
    assert rating(winner) > 1500 > rating(loser)
    return winner
