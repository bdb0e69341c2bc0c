import { call } from "../api/call.js";
import { confirmed } from "../ui/controls.js";
import { formDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { timestampOf } from "../ui/fields.js";
import { choice, field } from "../ui/form.js";
import { date, fullName } from "../ui/format.js";
import { toast } from "../ui/notices.js";

export const STANDARD = "standard";

/** @param {Api.Membership | undefined} membership */
export const membershipText = ({ tier, endTime } = {}) =>
  h("span", tier?.name ?? "Standard", endTime && [" until ", date(endTime)]);

/**
 * @param {Api.Player | undefined} player
 * @param {string} [requestedId] The tier that they have asked for.
 * @returns {Promise<boolean>} Whether it was granted.
 */
export async function grantMembership(player, requestedId) {
  const { tiers = [] } = await call("Account/ListTiers", {});
  // Without a request none is chosen, since a grant replaces whatever the player has.
  const tier = choice(
    "Tier",
    [
      ["", "Choose…"],
      ...tiers.filter(({ id }) => id !== STANDARD).map(({ id, name = id }) => /** @type {const} */ ([id, name])),
    ],
    { value: requestedId },
  );
  const until = field("Until", { type: "date", hint: "That day is included." });
  const fields = [h("p", "It replaces the one that they have, and they are told."), tier, until];
  const reply = await formDialog({ title: ["Grant a membership to ", fullName(player)], fields, verb: "Grant" }, () => {
    if (!tier.value) throw new Error("Choose a tier.");
    // A bare date would mean midnight in UTC, which is the day before in the Americas.
    const endTime = timestampOf(`${until.value}T23:59:59`);
    return call("Admin/GrantMembership", { playerId: player?.id, tierId: tier.value, endTime });
  });
  if (reply) toast(fullName(player), " has the tier ", membershipText(reply.membership), ".");
  return Boolean(reply);
}

/**
 * @param {Api.Player} player
 * @returns {Promise<boolean>} Whether it was ended.
 */
export async function endMembership(player) {
  if (!(await confirmed(["Put ", fullName(player), " back in the standard tier?"], "End it"))) return false;
  await call("Admin/GrantMembership", { playerId: player.id, tierId: STANDARD });
  return true;
}
