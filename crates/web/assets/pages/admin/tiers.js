/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { ifStillHere, refresh } from "../../router.js";
import { numberField } from "../../ui/fields.js";
import { field, form, optionalField, sideBySide } from "../../ui/form.js";
import { disclosure, section } from "../../ui/layout.js";
import { adminPage, SLUG } from "./frame.js";

/** @param {Partial<Api.Tier>} tier */
function tierForm(tier) {
  const id = field("Id", { ...SLUG, maxlength: 30, value: tier.id, readonly: Boolean(tier.id) });
  const name = field("Name", { maxlength: 60, value: tier.name });
  const description = optionalField("Description", { rows: 2, maxlength: 1000, value: tier.description });
  const games = numberField("Running games", tier.maxRunningGames ?? 2000, 1, 5000);
  const tournaments = numberField("Tournaments", tier.maxTournaments ?? 50, 1, 500);
  const vacation = optionalField("Days of vacation", {
    type: "number",
    min: 0,
    max: 300,
    value: tier.vacationDays,
    placeholder: "The site’s",
  });
  return form([sideBySide(id, name), description, sideBySide(games, tournaments), vacation], "Save tier", async () => {
    const limits = {
      maxRunningGames: Number(games.value),
      maxTournaments: Number(tournaments.value),
      vacationDays: vacation.value ? Number(vacation.value) : undefined,
    };
    await call("Admin/SetTier", {
      tier: { id: id.value, name: name.value, description: description.value, ...limits },
    }).then(ifStillHere(refresh));
  });
}

/** @type {Page} */
export async function tiers() {
  const { tiers: all = [] } = await call("Account/ListTiers", {});
  return adminPage(
    all.map((tier) => disclosure(tier.name ?? tier.id, tierForm(tier))),
    section("New tier", tierForm({})),
  );
}
