/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { h } from "../../ui/dom.js";
import { numberField } from "../../ui/fields.js";
import { field, form, optionalField, sideBySide } from "../../ui/form.js";
import { disclosure, section } from "../../ui/layout.js";
import { createEditor } from "../../ui/saving.js";
import { adminPage, SLUG } from "./frame.js";

const listTiers = async () => (await call("Account/ListTiers", {})).tiers ?? [];

/** @param {Partial<Api.Tier>} tier */
const tierFields = (tier) => ({
  id: field("Id", { ...SLUG, maxlength: 30, value: tier.id, readonly: Boolean(tier.id) }),
  name: field("Name", { maxlength: 60, value: tier.name }),
  description: optionalField("Description", { rows: 2, maxlength: 1000, value: tier.description }),
  maxRunningGames: numberField("Running games", tier.maxRunningGames ?? 2000, 1, 5000),
  maxTournaments: numberField("Tournaments", tier.maxTournaments ?? 50, 1, 500),
  vacationDays: optionalField("Days of vacation", {
    type: "number",
    min: 0,
    max: 300,
    value: tier.vacationDays,
    placeholder: "The site’s",
  }),
});

/**
 * @param {ReturnType<typeof tierFields>} fields
 * @param {() => Promise<string>} submit
 */
const tierForm = ({ id, name, description, maxRunningGames, maxTournaments, vacationDays }, submit) =>
  form(
    [sideBySide(id, name), description, sideBySide(maxRunningGames, maxTournaments), vacationDays],
    "Save tier",
    submit,
  );

/**
 * @param {{ [Name in keyof Api.Tier]?: string | number }} values
 * @param {boolean} createOnly
 */
async function setTier({ id, name, description = "", maxRunningGames, maxTournaments, vacationDays = "" }, createOnly) {
  const tier = {
    id: `${id}`,
    name: `${name}`,
    description: `${description}`,
    maxRunningGames: Number(maxRunningGames),
    maxTournaments: Number(maxTournaments),
    vacationDays: vacationDays === "" ? undefined : Number(vacationDays),
  };
  return (await call("Admin/SetTier", { tier, createOnly })).tier;
}

/** @param {Api.Tier} tier */
function tierEditor(tier) {
  const fields = tierFields(tier);
  const read = async () => (await listTiers()).find(({ id }) => id === tier.id) ?? tier;
  const { save } = createEditor(fields, read, async (change, latest) => {
    const saved = await setTier({ ...latest, ...change }, false);
    element.firstElementChild?.replaceChildren(saved.name ?? saved.id);
    return saved;
  });
  const element = disclosure(tier.name ?? tier.id, tierForm(fields, save));
  return element;
}

/** @type {Page} */
export async function tiers() {
  const editors = h("div.form", (await listTiers()).map(tierEditor));
  const fields = tierFields({});
  const maker = tierForm(fields, async () => {
    const values = Object.fromEntries(Object.entries(fields).map(([name, { value }]) => [name, value]));
    const tier = await setTier(values, true);
    editors.append(tierEditor(tier));
    // A second press would succeed too, and list the tier twice.
    if (fields.id.value === values.id) fields.id.value = "";
    return `${tier.name} is added above.`;
  });
  return adminPage(editors, section("New tier", maker));
}
