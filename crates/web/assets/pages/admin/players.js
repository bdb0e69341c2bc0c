/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { confirmed } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { playerField, timestampOf } from "../../ui/fields.js";
import { choice, copyable, field, form, sideBySide } from "../../ui/form.js";
import { date, dateTime } from "../../ui/format.js";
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
    const { id: playerId, name } = await player.find();
    await call(method, { playerId, endTime, reason: reason.value });
    return [`Applied. ${name} is ${state} until `, dateTime(endTime), "."];
  });
}

function liftForm() {
  const [player, sanction, reason] = [playerField("Player"), sanctionChoice(), reasonField()];
  return form([sideBySide(player, sanction), reason], "Lift", async () => {
    const { method, state } = sanction.value;
    const { id: playerId, name } = await player.find();
    await call(method, { playerId, reason: reason.value });
    return `${name} is not ${state}.`;
  });
}

function passwordResetForm() {
  const [player, reason] = [playerField("Player"), reasonField()];
  return form([player, reason], "Reset password", async () => {
    const { id: playerId, name } = await player.find();
    if (!(await confirmed(`This ends the password and tokens of ${name}.`, "Reset"))) return undefined;
    const { url = "" } = await call("Admin/ResetPlayerPassword", { playerId, reason: reason.value });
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
  const { id: playerId, name } = await player.find();
  const { membership } = await call("Admin/GrantMembership", { playerId, tierId, endTime });
  return [
    `${name} has the tier ${membership.tier?.name}`,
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

function annulForm() {
  const [game, reason] = [field("The game’s address or id"), reasonField()];
  return form([game, reason], "Annul", async () => {
    const gameId = game.value.match(/\/game\/(\w+)/)?.[1] ?? game.value.trim();
    await call("Result/AnnulGame", { gameId, reason: reason.value });
    return "Its rating change is undone.";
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
    ),
  );
}
