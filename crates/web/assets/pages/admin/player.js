// Everything about one player, and everything that an admin can do to them.
/** @import { Page } from "../../router.js" */
/** @import { Content } from "../../ui/dom.js" */
/** @import { Kind } from "../../moderation/sanctions.js" */
import { call } from "../../api/call.js";
import { isMe } from "../../api/login.js";
import { gameTable } from "../../game/lists.js";
import { isComputer } from "../../game/sides.js";
import { clearProfile, renamePlayer, resetPassword } from "../../moderation/accounts.js";
import { auditList } from "../../moderation/audit.js";
import { engineComparison, poolText } from "../../moderation/engine.js";
import { entryList } from "../../moderation/entries.js";
import { gameButton } from "../../moderation/game-button.js";
import { annulPeriod } from "../../moderation/games.js";
import { endMembership, grantMembership, membershipText, STANDARD } from "../../moderation/membership.js";
import { reportList } from "../../moderation/reports.js";
import { impose, lift, MUTE, SUSPENSION } from "../../moderation/sanctions.js";
import { ifStillHere, refresh } from "../../router.js";
import { button, row } from "../../ui/controls.js";
import { countryName } from "../../ui/countries.js";
import { h, link } from "../../ui/dom.js";
import { date, dateTime, enumText, fullName, ratingText } from "../../ui/format.js";
import { empty, facts, lead, page, section, table, tableRow } from "../../ui/layout.js";
import { adminTabs } from "./frame.js";

/** @type {(state: Content, detail: Content, ...buttons: Content[]) => HTMLElement} */
const line = (state, detail, ...buttons) => h("li", h("div", state, h("small", detail)), row(...buttons));

/**
 * @param {Kind} kind
 * @param {Api.Sanction | undefined} sanction
 * @param {Api.Player} player
 */
function sanctionLine(kind, sanction, player) {
  if (!sanction)
    return line(
      `Not ${kind.state}`,
      undefined,
      button(kind.verb, () => impose(kind, player)),
    );
  return line(
    h("b.loss", `${kind.state[0].toUpperCase()}${kind.state.slice(1)} until `, dateTime(sanction.endTime)),
    h("bdi.written", sanction.reason),
    button("Change", () => impose(kind, player)),
    button(`Lift the ${kind.noun}`, () => lift(kind, player)),
  );
}

/**
 * @param {Api.Membership | undefined} membership
 * @param {Api.Player} player
 */
function membershipLine(membership, player) {
  const { tier, requestedTierId } = membership ?? {};
  const redraw = ifStillHere((isChanged) => isChanged && refresh());
  return line(
    ["Membership: ", membershipText(membership)],
    requestedTierId && `They have asked for the tier ${requestedTierId}.`,
    button("Grant a membership", () => grantMembership(player, requestedTierId).then(redraw)),
    tier && tier.id !== STANDARD && button("End the membership", () => endMembership(player).then(redraw)),
  );
}

/**
 * @param {Api.PlayerOverview} overview
 * @param {Api.Player} player
 */
function standing({ profile, suspension, mute, membership, hasSecondFactor }, player) {
  if (isComputer(player)) return empty("This is one of the site’s own bots.");
  const isGuest = player.kind === "PLAYER_KIND_GUEST";
  const isOtherAdmin = profile?.admin && !isMe(player);
  return h(
    "ul.items",
    !profile?.admin && sanctionLine(SUSPENSION, suspension, player),
    !isGuest && [
      sanctionLine(MUTE, mute, player),
      membershipLine(membership, player),
      line(
        "Name and profile",
        undefined,
        !isOtherAdmin && button("Rename", () => renamePlayer(player)),
        button("Clear the profile", () => clearProfile(player)),
      ),
      line(
        "Logging in",
        hasSecondFactor ? "Has a second factor" : "No second factor",
        button("Reset the password", () => resetPassword(player, hasSecondFactor)),
      ),
    ],
  );
}

/**
 * @param {Api.Rating[]} ratings
 * @param {boolean | undefined} areHidden
 */
const ratingTable = (ratings, areHidden) => [
  ratings.length
    ? table(
        ["Game", "Rating", "Games"],
        ratings.map((rating) => tableRow([poolText(rating), ratingText(rating), rating.games ?? 0])),
      )
    : empty("They have no rating."),
  areHidden && h("p.muted", "They hide these from other players."),
];

/** @param {Api.Profile} profile */
const particulars = ({ player, admin, here, country, createTime }) =>
  facts(
    player?.kind !== "PLAYER_KIND_HUMAN" && enumText(player?.kind, "KIND"),
    admin && "Admin",
    here && "Here now",
    countryName(country),
    createTime && ["Joined ", date(createTime)],
    link(`/player/${player?.name}`, "Public profile"),
  );

/** @type {Page} */
export async function player({ key: name, signal }) {
  const { player: found } = await call("Player/GetPlayer", { name });
  const playerId = found.id;
  const { overview } = await call("Admin/GetPlayerOverview", { playerId });
  const redraw = ifStillHere(refresh);
  const [{ ratings = [] }, entries, games, about, by, history] = await Promise.all([
    call("Rating/ListRatings", { playerId, includeHidden: true }),
    entryList(found),
    gameTable({ playerId, pageSize: 10 }, "No games yet.", (game) =>
      game.annulled ? h("span.tag", "Annulled") : gameButton(game, { end: "End", annul: "Annul" }),
    ),
    reportList({ subjectId: playerId, pageSize: 5 }, "Nobody has reported them.", signal, () => redraw(undefined)),
    reportList({ authorId: playerId, pageSize: 5 }, "They have sent nothing.", signal, () => redraw(undefined)),
    auditList({ subject: playerId, pageSize: 10 }, "No admin has done anything to this account."),
  ]);
  const profile = overview.profile ?? {};
  return page(
    fullName(found),
    adminTabs("/admin/players"),
    lead(particulars(profile)),
    profile.about && h("p.written", { dir: "auto" }, profile.about),
    overview.underReview && h("p.warning", "An open report of fair play keeps them off the leaderboards."),
    h(
      "div.halves",
      section("Standing", standing(overview, found)),
      h(
        "div",
        section("Ratings", ratingTable(ratings, overview.hidesRatings)),
        section("Ladders and tournaments", entries),
      ),
    ),
    h("div.halves", section("Reports about them", about), section("Sent by them", by)),
    section("Engine comparison", engineComparison(found, ratings, signal)),
    section("Games", row(button("Annul rated games in a period", () => annulPeriod(found))), games),
    section("History", history),
  );
}
