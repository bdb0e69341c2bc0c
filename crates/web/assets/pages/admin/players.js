/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { BLACK, WHITE } from "../../game/sides.js";
import { outcomeText } from "../../game/words.js";
import { confirmed } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { playerField, timestampOf } from "../../ui/fields.js";
import { choice, copyable, field, form, sideBySide } from "../../ui/form.js";
import { date, dateTime, fullName } from "../../ui/format.js";
import { section } from "../../ui/layout.js";
import { adminPage } from "./frame.js";

const STANDARD = "standard";

const reasonField = () => field("Reason", { maxlength: 1000, hint: "For the audit log." });

const sanctionChoice = () =>
  choice("Sanction", [
    [{ method: "Admin/MutePlayer", state: "muted" }, "Mute"],
    [{ method: "Admin/SuspendPlayer", state: "suspended" }, "Suspend"],
  ]);

function sanctionForm() {
  const [player, sanction, reason] = [playerField("Player"), sanctionChoice(), reasonField()];
  // Required, since a request without it lifts the sanction.
  const until = field("Until", { type: "datetime-local" });
  return form([sideBySide(player, sanction), until, reason], "Apply", async () => {
    const [{ method, state }, endTime] = [sanction.value, timestampOf(until.value)];
    const found = await player.find();
    await call(method, { playerId: found.id, endTime, reason: reason.value });
    return ["Applied. ", fullName(found), ` is ${state} until `, dateTime(endTime), "."];
  });
}

function liftForm() {
  const [player, sanction, reason] = [playerField("Player"), sanctionChoice(), reasonField()];
  return form([sideBySide(player, sanction), reason], "Lift", async () => {
    const { method, state } = sanction.value;
    const found = await player.find();
    await call(method, { playerId: found.id, reason: reason.value });
    return [fullName(found), ` is not ${state}.`];
  });
}

function passwordResetForm() {
  const [player, reason] = [playerField("Player"), reasonField()];
  return form([player, reason], "Reset password", async () => {
    const found = await player.find();
    if (!(await confirmed(["This ends the password and tokens of ", fullName(found), "."], "Reset"))) return undefined;
    const { url = "" } = await call("Admin/ResetPlayerPassword", { playerId: found.id, reason: reason.value });
    return copyable("Pass this link on. It lasts a day.", new URL(url, location.href).href);
  });
}

/**
 * Sets a player's tier, and says what they now have.
 * @param {ReturnType<typeof playerField>} player
 * @param {string} tierId
 * @param {string} [endTime]
 */
async function setMembership(player, tierId, endTime) {
  const found = await player.find();
  const { membership } = await call("Admin/GrantMembership", { playerId: found.id, tierId, endTime });
  return [
    fullName(found),
    ` has the tier ${membership.tier?.name}`,
    membership.endTime && " until ",
    date(membership.endTime),
    ".",
  ];
}

/** @param {Api.Tier[]} all */
function grantForm(all) {
  const player = playerField("Player");
  // None is chosen at first, since a grant replaces whatever the player has.
  const tier = choice("Tier", [
    ["", "Choose…"],
    ...all.filter(({ id }) => id !== STANDARD).map(({ id, name = id }) => /** @type {const} */ ([id, name])),
  ]);
  const until = field("Until", { type: "date" });
  return form([sideBySide(player, tier), until], "Grant", async () => {
    if (!tier.value) throw new Error("Choose a tier.");
    // A bare date would mean midnight in UTC, which is the day before in the Americas.
    return ["Granted. ", await setMembership(player, tier.value, timestampOf(`${until.value}T23:59:59`))];
  });
}

function endMembershipForm() {
  const player = playerField("Player", { hint: "This also turns down their request for one." });
  return form(player, "End it", () => setMembership(player, STANDARD));
}

function gameField() {
  const game = field("The game’s address or id");
  return Object.assign(game, { id: () => game.value.match(/\/game\/(\w+)/)?.[1] ?? game.value.trim() });
}

function annulForm() {
  const [game, reason] = [gameField(), reasonField()];
  return form([game, reason], "Annul", async () => {
    await call("Result/AnnulGame", { gameId: game.id(), reason: reason.value });
    return "Its rating change is undone.";
  });
}

function adjudicationForm() {
  const [game, reason] = [gameField(), reasonField()];
  // None is chosen at first, since a result cannot be taken back.
  const result = choice("Result", [
    [undefined, "Choose…"],
    [{ verdict: { winner: BLACK }, words: "with a win for Black" }, "Black wins"],
    [{ verdict: { winner: WHITE }, words: "with a win for White" }, "White wins"],
    [{ verdict: {}, words: "in a draw" }, "Draw"],
    [{ verdict: { abort: true }, words: "without a result" }, "Call it off"],
  ]);
  return form([game, result, reason], "Adjudicate", async () => {
    if (!result.value) throw new Error("Choose a result.");
    const { verdict, words } = result.value;
    const request = { gameId: game.id(), reason: reason.value, ...verdict };
    const { black, white } = (await call("Game/GetGame", { gameId: request.gameId })).game;
    const question = [fullName(black), " has Black, and ", fullName(white), ` has White. End their game ${words}?`];
    if (!(await confirmed(question, "End the game"))) return undefined;
    const { game: ended } = await call("Game/AdjudicateGame", request);
    return outcomeText(ended);
  });
}

/** @type {Page} */
export async function players() {
  const { tiers: all = [] } = await call("Account/ListTiers", {});
  return adminPage(
    h(
      "div.halves",
      section("Mute or suspend", sanctionForm()),
      section("Lift a sanction", liftForm()),
      section("Grant a membership", grantForm(all)),
      section("End a membership", endMembershipForm()),
      section("Reset a password", passwordResetForm()),
      section("Annul a game", annulForm()),
      section("Adjudicate a running game", adjudicationForm()),
    ),
  );
}
