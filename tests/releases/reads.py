"""The calls whose answers, between them, show all that the site has stored."""

from api import BREAKTHROUGH
from recorder import Recorder

# Their tokens no longer work.
SHUT_OUT = ("leaver", "locked", "suspended")


def community(site: Recorder) -> None:
    for name in site.players:
        if name == "leaver":
            site.read(None, "PlayerService/GetPlayer", playerId=site.id(name))
        else:
            site.read(None if name in SHUT_OUT else name, "ProfileService/GetProfile", playerId=site.id(name))
    for name in ("ada", "bob"):
        for rpc in (
            "PlayerService/ListApiTokens",
            "EmailService/GetEmailSettings",
            "AccountService/GetMembership",
            "RelationService/ListBuddies",
            "RelationService/ListIgnored",
            "MessageService/GetInbox",
            "MessageService/ListConversations",
        ):
            site.read(name, rpc)
    site.read("ada", "MessageService/ListMessages", playerId=site.id("bob"))
    site.read("bob", "MessageService/ListMessages", playerId=site.id("ada"))
    for name in ("ada", "hidden"):
        site.read(name, "ProfileService/GetPreferences")
    site.read(None, "ProfileService/SearchPlayers", query="ee")
    site.read(None, "ProfileService/SearchPlayers", country="JP")
    site.read(None, "RelationService/GetInvitation", code=site.ids["invitation.ada"])


def administration(site: Recorder) -> None:
    for rpc in ("AccountService/ListTiers", "SiteService/ListTestimonials", "BotService/ListBots"):
        site.read(None, rpc)
    for kind in ("NEWS", "AGREEMENT"):
        site.read(None, "SiteService/ListPages", kind=f"PAGE_KIND_{kind}")
    site.read("admin", "AdminService/ListReports")
    site.read("admin", "AdminService/ListAuditEntries")


def games(site: Recorder) -> None:
    for game in site.labelled("game"):
        site.read(None, "GameService/GetGame", gameId=game)
    site.read("guest", "GameService/ListGames")
    site.read(None, "RecordService/ExportGame", gameId=site.ids["game.played_out"])
    for name in ("ada", "bob"):
        site.read(name, "NotebookService/GetNotebook", gameId=site.ids["game.per_move"])
    site.read("ada", "ChatService/ListChatMessages", gameId=site.ids["game.per_move"])
    site.read("cyd", "ChatService/ListChatMessages", gameId=site.ids["game.leaver"])
    for name in ("ada", "away", "dee"):
        site.read(name, "VacationService/GetVacation")
    for name in ("ada", "dee"):
        site.read(name, "MatchmakingService/ListTickets")
    for challenge in site.labelled("challenge"):
        site.read(
            "invited" if challenge == site.ids["challenge.invitation"] else "bob",
            "ChallengeService/GetChallenge",
            challengeId=challenge,
        )
    site.read(None, "ChallengeService/ListOpenChallenges")
    site.read("creme", "ChallengeService/ListChallenges")


def results(site: Recorder) -> None:
    for name in ("ada", "bob", "cyd", "dee", "hidden", "creme", "rival"):
        site.read(name, "RatingService/ListRatings")
        site.read(name, "ResultService/GetStatistics")
    for name in ("ada", "creme"):
        site.read(name, "RatingService/ListRatingChanges")
    site.read(None, "RatingService/ListRatings", playerId=site.id("hidden"))
    site.read("ada", "ResultService/GetStatistics", opponentId=site.id("bob"))
    site.read(None, "RatingService/ListLeaderboard", variant=BREAKTHROUGH, speed="SPEED_SLOW")


def competitions(site: Recorder) -> None:
    site.read(None, "LadderService/ListLadders")
    for ladder in site.labelled("ladder"):
        site.read(None, "LadderService/ListRungs", ladderId=ladder)
    for name in ("ada", "bob"):
        site.read(name, "LadderService/ListRankEvents", ladderId=site.ids["ladder.main"])
    site.read("cyd", "TournamentService/ListTournaments")
    site.read(None, "TournamentService/ListTournaments", playerId=site.id("bob"), wonOnly=True)
    for tournament in site.labelled("tournament"):
        site.read(None, "TournamentService/ListStandings", tournamentId=tournament)
        site.read(None, "TournamentService/ListPairings", tournamentId=tournament)
    site.read(None, "TournamentService/GetBracket", tournamentId=site.ids["tournament.knockout"])


def take(site: Recorder) -> None:
    site.reads.clear()
    for part in (community, administration, games, results, competitions):
        part(site)
