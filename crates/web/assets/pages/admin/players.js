/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { confirmed } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { playerField, timestampOf } from "../../ui/fields.js";
import { choice, copyable, field, form, optionalField, sideBySide } from "../../ui/form.js";
import { section } from "../../ui/layout.js";
import { adminPage } from "./frame.js";

const reasonField = () => field("Reason", { maxlength: 1000, hint: "For the audit log." });

function sanctionForm() {
  const [player, reason] = [playerField("Player"), reasonField()];
  const method = choice("Sanction", [
    ["Admin/MutePlayer", "Mute"],
    ["Admin/SuspendPlayer", "Suspend"],
  ]);
  const until = optionalField("Until", { type: "datetime-local", hint: "Leave it empty to lift the sanction." });
  return form([sideBySide(player, method), until, reason], "Apply", async () => {
    await call(method.value, {
      playerId: (await player.find()).id,
      endTime: timestampOf(until.value),
      reason: reason.value,
    });
    return until.value ? "Applied." : "Lifted.";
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

/** @param {Api.Tier[]} all */
function grantForm(all) {
  const player = playerField("Player");
  const tier = choice(
    "Tier",
    all.map(({ id, name = id }) => [id, name]),
  );
  const until = optionalField("Until", { type: "date", hint: "Needed for any tier but the standard one." });
  return form([sideBySide(player, tier), until], "Grant", async () => {
    await call("Admin/GrantMembership", {
      playerId: (await player.find()).id,
      tierId: tier.value,
      // A bare date would mean midnight in UTC, which is the day before in the Americas.
      endTime: timestampOf(until.value && `${until.value}T23:59:59`),
    });
    return "Granted.";
  });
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
      section("Grant a membership", grantForm(all)),
      section("Reset a password", passwordResetForm()),
      section("Annul a game", annulForm()),
    ),
  );
}
