/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { ifStillHere, refresh } from "../../router.js";
import { button, row } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { checkbox } from "../../ui/form.js";
import { dateTime, secondsOf, span } from "../../ui/format.js";
import { lead } from "../../ui/layout.js";
import { savedAtOnce } from "../../ui/saving.js";
import { settingsPage } from "./frame.js";

const read = async () => (await call("Vacation/GetVacation", {})).vacation;

/** @type {Page} */
export async function vacation() {
  const { active, endTime, remaining, allowance, startAutomatically } = await read();
  const boxes = savedAtOnce(
    { startAutomatically: checkbox("Start one by itself when a clock would run out", startAutomatically) },
    read,
    (change) => call("Vacation/UpdateVacation", change),
  );
  return settingsPage(
    lead("A vacation stops your clocks in all slow games. You may still move."),
    h("p", `You have ${span(secondsOf(remaining))} left of this year’s ${span(secondsOf(allowance))}.`),
    active && h("p", h("b", "You are on vacation"), ", at the latest until ", dateTime(endTime), "."),
    (active || secondsOf(remaining) > 0) &&
      row(
        button(
          active ? "Come back" : "Start a vacation",
          () => call(active ? "Vacation/StopVacation" : "Vacation/StartVacation", {}).then(ifStillHere(refresh)),
          "primary",
        ),
      ),
    boxes.startAutomatically,
  );
}
