"""Stores ladders, and tournaments of each format and status."""

from api import BREAKTHROUGH, Message
from games import HOUR_A_MOVE, VARIANTS, draw
from recorder import Recorder, wait_for


def ladders(site: Recorder) -> None:
    listed = site.call(None, "LadderService/ListLadders")["ladders"]
    main = site.ids["ladder.main"] = next(ladder["id"] for ladder in listed if ladder["variant"] == BREAKTHROUGH)
    for name in ("suspended", "ada", "bob", "cyd", "dee", "leaver"):
        site.call(name, "LadderService/JoinLadder", ladderId=main)

    def challenge(name: str, opponent: str) -> str:
        game = site.call(name, "LadderService/ChallengeRung", ladderId=main, opponentId=site.id(opponent))["gameId"]
        return site.play(game, 2)

    site.ids["game.ladder_finished"] = site.resign("ada", challenge("bob", "ada"))
    site.ids["game.ladder_running"] = challenge("dee", "cyd")

    made = site.call(
        "admin", "LadderService/CreateLadder", name="Short reach", variant=VARIANTS["modern"], rules={"reach": 2}
    )
    site.ids["ladder.custom"] = made["ladder"]["id"]
    site.call("ada", "LadderService/JoinLadder", ladderId=site.ids["ladder.custom"])


def create(site: Recorder, label: str, kind: str, entrants: list[str], organiser: str = "admin", **settings: object) -> str:
    """It starts with the last entrant, unless the settings leave room for more."""
    usual = {"name": label, "format": f"TOURNAMENT_FORMAT_{kind}", "variant": BREAKTHROUGH, "maxPlayers": len(entrants)}
    made = site.call(organiser, "TournamentService/CreateTournament", settings=usual | settings)
    tournament = site.ids[f"tournament.{label}"] = str(made["tournament"]["id"])
    for name in entrants:
        site.call(name, "TournamentService/JoinTournament", tournamentId=tournament)
    return tournament


def games_of(site: Recorder, tournament: str, count: int) -> list[str]:
    def look() -> list[str] | None:
        pairings: list[Message] = site.call(None, "TournamentService/ListPairings", tournamentId=tournament).get(
            "pairings", []
        )
        games = [pairing["gameId"] for pairing in pairings if "gameId" in pairing]
        return games if len(games) == count else None

    return wait_for(f"{count} games", look)


def black_wins(site: Recorder, game: str) -> None:
    site.resign(site.name_of(site.game(game)["white"]), site.play(game, 2))


def slow_tournaments(site: Recorder) -> None:
    games = games_of(site, create(site, "slow_sections", "SECTIONS", ["ada", "bob", "cyd"], rated=True), 6)
    black_wins(site, games[0])
    site.play(games[1], 2)

    swiss = create(site, "swiss", "SWISS", ["ada", "bob", "cyd", "dee", "rival"], rounds=3)
    won, drawn = games_of(site, swiss, 2)
    black_wins(site, won)
    draw(site, site.play(drawn, 2))
    games_of(site, swiss, 4)

    knockout = create(site, "knockout", "KNOCKOUT", ["cyd", "dee"])
    for game in games_of(site, knockout, 2):
        black_wins(site, game)
    site.ids["game.knockout_decider"] = site.play(games_of(site, knockout, 3)[2], 2)

    black_wins(site, games_of(site, create(site, "finished", "SWISS", ["bob", "dee"], rounds=1), 1)[0])

    invitational = create(site, "invitational", "SWISS", [], "bob", maxPlayers=4, invitationOnly=True, recurring=True)
    site.call("bob", "TournamentService/InviteToTournament", tournamentId=invitational, playerIds=[site.id("cyd")])
    create(site, "open", "SECTIONS", ["suspended", "ada"], maxPlayers=3)

    series = create(site, "leaver_started", "KNOCKOUT", ["bob", "rival"], "leaver", name="leaver's cup", recurring=True)
    games_of(site, series, 2)
    newest = site.call(None, "TournamentService/ListTournaments")["tournaments"][0]
    site.ids["tournament.leaver_next_edition"] = newest["id"]


def live_tournament(site: Recorder) -> None:
    """Last, since one game is left with its first move due."""
    entrants = ["live1", "live2", "live3"]
    for name in entrants:
        site.register(name)
    won, *begun, unmoved = games_of(site, create(site, "live_sections", "SECTIONS", entrants, timeControl=HOUR_A_MOVE), 6)
    black_wins(site, won)
    for game in begun:
        site.play(game, 2)
    site.ids["game.live_sections_unmoved"] = unmoved
