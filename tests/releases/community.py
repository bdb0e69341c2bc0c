"""Stores accounts, and all that players and admins write."""

import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from mail_server import Mailbox
from recorder import PASSWORD, Recorder, wait_for

ACCENTED = "crème brûlée forever"


def in_days(days: int) -> str:
    return f"{datetime.now(UTC) + timedelta(days):%Y-%m-%dT%H:%M:%SZ}"


def accounts(site: Recorder) -> None:
    for name in ("admin", "ada", "bob", "cyd", "dee", "away", "hidden", "leaver", "locked", "muted", "rival", "suspended"):
        site.register(name)
    site.register("robot", bot=True)
    site.register("creme", unicodedata.normalize("NFC", ACCENTED))
    site.register("brulee", unicodedata.normalize("NFD", ACCENTED))
    guest = site.call(None, "PlayerService/CreateGuest")
    site.players["guest"] = {"id": guest["player"]["id"], "token": guest["token"], "password": None}
    for name in ("ada", "robot"):
        made = site.call(name, "PlayerService/CreateApiToken", name="A script", requestId="token-1")
        site.ids[f"api_token.{name}"] = made["token"]

    site.call(
        "ada", "ProfileService/UpdateProfile", about="Plays はさみ将棋.\nIt's <fun>.", country="JP", timeZone="Asia/Tokyo"
    )
    site.call("leaver", "ProfileService/UpdateProfile", about="Words that closing erases.", country="FR")
    looks = {"boardTheme": "slate", "pieceSet": "flat", "showCoordinates": False, "confirmMoves": True}
    site.call("ada", "ProfileService/UpdatePreferences", preferences=looks)
    site.call("hidden", "ProfileService/UpdatePreferences", preferences={"hideRatings": True, "hidePresence": True})


def addresses(site: Recorder, mailbox: Mailbox) -> None:
    for name in ("ada", "bob"):
        site.call(name, "EmailService/UpdateEmailSettings", address=f"{name}@players.example", password=PASSWORD)
    site.call(None, "EmailService/VerifyEmail", code=mailbox.code("ada@players.example", "/verify-email"))
    site.call("bob", "EmailService/UpdateEmailSettings", warnings=False)
    site.ids["code.verify_bob"] = mailbox.code("bob@players.example", "/verify-email")


def reminder(site: Recorder, mailbox: Mailbox) -> None:
    """It is sent once a game has waited for 15 minutes."""
    site.ids["game.reminded"] = site.start("ada", "dee", 2)
    site.ids["code.unsubscribe_ada"] = mailbox.code("ada@players.example", "/unsubscribe", seconds=17 * 60)


def relations(site: Recorder) -> None:
    site.call("ada", "RelationService/AddBuddy", playerId=site.id("bob"))
    site.call("ada", "RelationService/Ignore", playerId=site.id("muted"))
    for name in ("ada", "suspended"):
        site.ids[f"invitation.{name}"] = site.call(name, "RelationService/CreateInvitation")["invitation"]["code"]
    site.register("invited", invitationCode=site.ids["invitation.ada"])
    arrived = wait_for("the inviter's challenge", lambda: site.call("invited", "ChallengeService/ListChallenges"))
    site.ids["challenge.invitation"] = arrived["challenges"][0]["id"]

    for number, (sender, recipient, text) in enumerate(
        [
            ("ada", "bob", "Bob deletes this one."),
            ("bob", "ada", "A game?"),
            ("ada", "bob", "Gladly ☗"),
            ("leaver", "ada", "A message that closing erases."),
        ]
    ):
        site.call(
            sender, "MessageService/SendMessage", playerId=site.id(recipient), text=text, requestId=f"message-{number}"
        )
    site.call("ada", "MessageService/MarkRead", playerId=site.id("bob"))
    site.call("bob", "MessageService/DeleteMessages", playerId=site.id("ada"), upToNumber=1)


def administration(site: Recorder) -> None:
    for slug, kind in (("opening", "NEWS"), ("terms", "AGREEMENT"), ("withdrawn", "NEWS")):
        page = {"slug": slug, "kind": f"PAGE_KIND_{kind}", "title": slug.title(), "markdown": "Play *fair*."}
        site.call("admin", "AdminService/SetPage", page=page)
    site.call("admin", "AdminService/DeletePage", slug="withdrawn")
    site.ids["page.news"], site.ids["page.agreement"] = "opening", "terms"

    tier = {"id": "patron", "name": "Patron", "maxRunningGames": 40, "maxTournaments": 9, "vacationDays": 45}
    site.call("admin", "AdminService/SetTier", tier=tier)
    site.call("admin", "AdminService/GrantMembership", playerId=site.id("ada"), tierId="patron", endTime=in_days(200))
    site.call("bob", "AccountService/RequestMembership", tierId="supporter", text="May I?")

    site.call("cyd", "SiteService/SubmitTestimonial", text="A fine site.")
    newest = site.call("admin", "AdminService/ListReports")["reports"][0]
    site.call("admin", "AdminService/ResolveReport", reportId=newest["id"], status="REPORT_STATUS_APPROVED")
    site.call(None, "SiteService/ContactAdmins", text="A question.", replyTo="visitor@players.example")
    site.call("ada", "SiteService/ReportPlayer", playerId=site.id("muted"), text="Rude.")


def departures(site: Recorder) -> None:
    """After their players' games and entries."""
    site.call("admin", "AdminService/MutePlayer", playerId=site.id("muted"), endTime=in_days(100), reason="Rude.")
    site.call("admin", "AdminService/SuspendPlayer", playerId=site.id("suspended"), endTime=in_days(300), reason="Cheats.")
    reset = site.call("admin", "AdminService/ResetPlayerPassword", playerId=site.id("locked"), reason="Forgot it.")
    site.ids["code.reset_locked"] = reset["code"]
    site.call("leaver", "AccountService/CloseAccount", password=PASSWORD)
    wait_for("the leaver's resignation", lambda: site.game(site.ids["game.leaver"]).get("outcome"))


def loose_ends(site: Recorder) -> None:
    """With the mail server stopped, so that the mail stays in the outbox."""
    site.call(None, "EmailService/RequestPasswordReset", name="ada")
    with suppress(SystemExit):  # The refusal is counted in a table.
        site.call(None, "PlayerService/Login", name="dee", password="a wrong guess")
