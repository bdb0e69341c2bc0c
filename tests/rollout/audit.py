"""Compares what players were told with what the site has stored."""

from collections import Counter

from callers import MATCHED, Player, wait_for

from api import Message

PLAYED_OUT = {"END_REASON_RESIGNATION", "END_REASON_FAR_ROW", "END_REASON_CAPTURES"}


def audit(players: list[Player]) -> None:
    games: dict[str, Message] = {}
    for player in players:
        own = {game["id"]: game for game in player.list_all("GameService/ListGames", "games")}
        assert own.keys() == player.endings.keys(), f"{player.name} has other games than they played"
        games |= own
        for game in own.values():
            audit_moves(player, game)
        audit_tickets(player)
        audit_ratings(player, [game["id"] for game in own.values() if game.get("rated")])
    matched = [ticket["gameId"] for player in players for ticket in player.tickets.values() if ticket["status"] == MATCHED]
    auto_matched = [game["id"] for game in games.values() if game["origin"] == "ORIGIN_AUTO_MATCH"]
    assert auto_matched, "Nobody was paired"
    assert Counter(matched) == dict.fromkeys(auto_matched, 2), "A game does not have its two tickets"
    assert all(games[game_id].get("rated") for game_id in auto_matched), "A rated pool made an unrated game"


def audit_moves(player: Player, game: Message) -> None:
    first = 0 if game["black"]["id"] == player.id else 1
    stored = dict(list(enumerate(game["moves"]))[first::2])
    assert stored == player.moves[game["id"]], f"{player.name} played {player.moves[game['id']]} in {game}"
    assert game["outcome"] == player.endings[game["id"]]["outcome"], f"{player.name} saw another end of {game}"
    assert game["outcome"]["reason"] in PLAYED_OUT, game


def audit_tickets(player: Player) -> None:
    stored, told = (
        {ticket["id"]: (ticket["status"], ticket.get("gameId")) for ticket in tickets}
        for tickets in (player.list_all("MatchmakingService/ListTickets", "tickets"), player.tickets.values())
    )
    assert stored == told, f"{player.name} was told otherwise of their tickets"


def audit_ratings(player: Player, rated: list[str]) -> None:
    def changed_by() -> list[str]:
        return [change["gameId"] for change in player.list_all("RatingService/ListRatingChanges", "changes")]

    wait_for(f"the ratings of {player.name}", lambda: set(changed_by()) >= set(rated))
    assert sorted(changed_by()) == sorted(rated), f"A game of {player.name} was not rated once"
    counted = sum(rating.get("games", 0) for rating in player.call("RatingService/ListRatings").get("ratings", []))
    assert counted == len(rated), f"The ratings of {player.name} count {counted} games of {len(rated)}"
