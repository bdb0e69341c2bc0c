"""Stores games of every kind, and the tickets and challenges that lead to them."""

from api import BREAKTHROUGH
from recorder import Recorder, wait_for

VARIANTS = {"classic": "VARIANT_HASAMI_CLASSIC", "modern": "VARIANT_HASAMI_MODERN", "breakthrough": BREAKTHROUGH}
HOUR_A_MOVE = {"perMove": "3600s"}
# Enough for both ratings to be no longer provisional.
SERIES = 16


def finished(site: Recorder) -> None:
    site.call("bob", "RatingService/SetStartingLevel", variant=VARIANTS["modern"], level="STARTING_LEVEL_STRONG")
    site.call("dee", "RatingService/SetStartingLevel", variant=VARIANTS["classic"], level="STARTING_LEVEL_BEGINNER")
    for label, variant in VARIANTS.items():
        site.ids[f"game.rated_{label}"] = site.resign("bob", site.start("ada", "bob", 4, variant=variant, rated=True))
        site.ids[f"game.unrated_{label}"] = site.resign("ada", site.start("bob", "ada", 3, variant=variant))
    site.ids["game.played_out"] = site.start("hidden", "cyd", 300, rated=True, timeControl=HOUR_A_MOVE)
    site.ids["game.drawn"] = draw(site, site.start("ada", "cyd", 2, rated=True))

    annulled = site.ids["game.annulled"] = site.resign("brulee", site.start("creme", "brulee", 2, rated=True))
    wait_for("the rating change", lambda: site.call("creme", "RatingService/ListRatingChanges"))
    site.call("admin", "ResultService/AnnulGame", gameId=annulled, reason="Agreed beforehand.")

    for number in range(SERIES):
        site.resign("suspended" if number % 2 == 0 else "rival", site.start("suspended", "rival", 2, rated=True))

    site.call("cyd", "MatchmakingService/CreateTicket", variant=BREAKTHROUGH)
    ticket = site.call("dee", "MatchmakingService/CreateTicket", variant=BREAKTHROUGH)["ticket"]
    site.ids["game.aborted"] = site.resign("dee", ticket["gameId"])


def draw(site: Recorder, game_id: str) -> str:
    for side in ("black", "white"):
        site.call(site.name_of(site.game(game_id)[side]), "GameService/OfferDraw", gameId=game_id)
    return game_id


def running(site: Recorder) -> None:
    game = site.ids["game.per_move"] = site.start("ada", "bob", 0, rated=True)
    for name, move in (("ada", "e2e3"), ("bob", "d7d6")):
        site.call(name, "GameService/MakeMove", gameId=game, move=move)
        site.call(name, "ChatService/SendChatMessage", gameId=game, text=f"Good luck, says {name}.", requestId="chat-1")
    site.call("ada", "NotebookService/SetNote", gameId=game, note="Watch the d file.")
    plan = [{"ifMove": "e3e4", "thenMove": "d6d5", "next": [{"ifMove": "a2a3", "thenMove": "d5e4"}]}]
    site.call("bob", "NotebookService/SetConditionalMoves", gameId=game, conditionalMoves=plan)
    site.call("bob", "GameService/OfferDraw", gameId=game)

    capped = {"fischer": {"initial": "259200s", "increment": "86400s", "cap": "259200s"}}
    site.ids["game.fischer"] = site.start("ada", "bob", 3, timeControl=capped)
    site.ids["game.live"] = site.start("creme", "brulee", 2, rated=True, timeControl=HOUR_A_MOVE)
    site.ids["game.set_up"] = site.start("cyd", "dee", 2, startPosition="8/wwww4/8/8/8/8/4bbbb/8 b")
    for name in ("guest", "robot", "away", "suspended", "leaver"):
        site.ids[f"game.{name}"] = site.start(name, "cyd", 2)
    site.call("leaver", "ChatService/SendChatMessage", gameId=site.ids["game.leaver"], text="Chat that closing erases.")
    site.call("away", "VacationService/StartVacation")
    site.call("dee", "VacationService/UpdateVacation", startAutomatically=False)

    computer = site.call(None, "BotService/ListBots")["bots"][0]["player"]["id"]
    asked = site.challenge("dee", None, opponentId=computer)
    against = site.ids["game.computer"] = wait_for(
        "the computer's answer",
        lambda: site.call("dee", "ChallengeService/GetChallenge", challengeId=asked)["challenge"].get("gameId"),
    )
    site.play(against, 1)
    wait_for("the computer's move", lambda: len(site.game(against)["moves"]) == 2)


def waiting(site: Recorder) -> None:
    ticket = site.call(
        "ada", "MatchmakingService/CreateTicket", variant=VARIANTS["modern"], rated=True, requestId="ticket-1"
    )
    site.ids["ticket.waiting"] = ticket["ticket"]["id"]
    site.ids["challenge.direct"] = site.challenge("bob", "cyd", rated=True, requestId="challenge-1")
    site.ids["challenge.open"] = site.challenge("cyd", None, ratingRange={"min": 1200, "max": 1800}, allowBots=True)
    rematch = site.call("bob", "ChallengeService/CreateRematch", gameId=site.ids["game.rated_classic"])
    site.ids["challenge.rematch"] = rematch["challenge"]["id"]
    site.ids["challenge.declined"] = site.challenge("dee", "bob")
    site.call("bob", "ChallengeService/DeclineChallenge", challengeId=site.ids["challenge.declined"])
