/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { ifStillHere, refresh } from "../../router.js";
import { send } from "../../send.js";
import { h } from "../../ui/dom.js";
import { choice, form, optionalField } from "../../ui/form.js";
import { date } from "../../ui/format.js";
import { facts, lead, section } from "../../ui/layout.js";
import { settingsPage } from "./frame.js";

/** @param {Api.Tier[]} tiers */
function membershipRequestForm(tiers) {
  const tier = choice(
    "Tier",
    tiers.map(({ id, name = id }) => [id, name]),
  );
  const message = optionalField("A word to the admins", { rows: 3, maxlength: 4000 });
  return form([tier, message], "Ask for it", () =>
    send("Account/RequestMembership", { tierId: tier.value, text: message.value }).then(ifStillHere(refresh)),
  );
}

/** @param {Api.Tier} tier */
const tierItem = ({ name, description, maxRunningGames, maxTournaments, vacationDays }) =>
  h(
    "li",
    h(
      "div",
      h("b", name),
      h("div", description),
      h(
        "small",
        facts(
          `${maxRunningGames} games at once`,
          `${maxTournaments} tournaments`,
          vacationDays !== undefined && `${vacationDays} days of vacation`,
        ),
      ),
    ),
  );

/** @type {Page} */
export async function membership() {
  const [{ membership: mine }, { tiers = [] }] = await Promise.all([
    call("Account/GetMembership", {}),
    call("Account/ListTiers", {}),
  ]);
  const others = tiers.filter(({ id }) => id !== mine.tier?.id && id !== "standard");
  return settingsPage(
    lead(
      `Your membership is ${mine.tier?.name}`,
      mine.endTime && [", until ", date(mine.endTime)],
      ". The admins grant tiers, and there are no payments.",
    ),
    h("ul.items", tiers.map(tierItem)),
    mine.requestedTierId
      ? h("p", "Your request is with the admins.")
      : others.length > 0 && section("Ask for another tier", membershipRequestForm(others)),
  );
}
