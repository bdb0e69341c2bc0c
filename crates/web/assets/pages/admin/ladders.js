/** @import { Page } from "../../router.js" */
import { entrantsAndClock } from "../../entrants.js";
import { ifStillHere, navigate } from "../../router.js";
import { send } from "../../send.js";
import { numberField, perMove, variantChoice, withWeekendChoice } from "../../ui/fields.js";
import { field, form, sideBySide } from "../../ui/form.js";
import { DAY } from "../../ui/format.js";
import { section } from "../../ui/layout.js";
import { adminPage } from "./frame.js";

/** @type {Page} */
export function ladders() {
  const [name, variant] = [field("Name", { maxlength: 60 }), variantChoice()];
  const [days, reach] = [numberField("Days a move", 2, 1, 30), numberField("Reach, in rungs", 20, 1, 100)];
  const [outgoing, incoming] = [
    numberField("Games as challenger", 2, 1, 20),
    numberField("Games as defender", 3, 1, 20),
  ];
  const [repeat, idle] = [numberField("Days before a repeat", 7, 0, 365), numberField("Idle days allowed", 90, 1, 365)];
  const terms = entrantsAndClock(
    withWeekendChoice({
      element: days.element,
      get value() {
        return perMove(Number(days.value) * DAY);
      },
    }),
  );
  async function submit() {
    const rules = {
      reach: Number(reach.value),
      maxOutgoing: Number(outgoing.value),
      maxIncoming: Number(incoming.value),
      repeatWait: `${Number(repeat.value) * DAY}s`,
      idleLimit: `${Number(idle.value) * DAY}s`,
    };
    await send("Ladder/CreateLadder", {
      name: name.value,
      variant: variant.value,
      ...terms.value,
      rules,
    }).then(ifStillHere(({ ladder }) => navigate(`/ladders/${ladder.id}`)));
  }
  return adminPage(
    section(
      "New ladder",
      form(
        [name, variant, terms, reach, sideBySide(outgoing, incoming), sideBySide(repeat, idle)],
        "Create ladder",
        submit,
      ),
    ),
  );
}
