/** @import { Page } from "../../router.js" */
import { subscriber } from "../../push/device.js";
import { isOn, obstacle, restoreIfDropped, turnOff, turnOn } from "../../push/subscription.js";
import { button, row } from "../../ui/controls.js";
import { fill, h, patch } from "../../ui/dom.js";
import { lead } from "../../ui/layout.js";
import { problemOf } from "../../ui/notices.js";
import { settingsPage } from "./frame.js";

/** @type {Page} */
export function notifications({ signal }) {
  const [state, problem] = [h("p", { role: "status" }), h("div.problem", { role: "alert" })];
  // One button for both ways, so that it keeps the keyboard's focus.
  const toggle = button("", change);

  async function change() {
    fill(problem);
    try {
      await (isOn() ? turnOff() : turnOn());
    } catch (error) {
      if (!obstacle()) fill(problem, problemOf(error));
    }
    draw();
  }

  function draw() {
    patch(state, obstacle() ?? h("b", `Notifications are ${isOn() ? "on" : "off"} in this browser.`));
    patch(toggle, isOn() ? "Turn off" : "Turn on");
    toggle.classList.toggle("primary", !isOn());
    toggle.hidden = Boolean(obstacle());
  }

  subscriber.follow(draw, signal);
  // The permission may have been changed in the browser's own settings.
  addEventListener("focus", draw, { signal });
  restoreIfDropped();
  return settingsPage(
    lead("Be told when a game starts, and when it is your turn in a slow one, even with the site closed."),
    h(
      "div.form",
      state,
      row(toggle),
      problem,
      h(
        "p.muted",
        "Each browser has its own setting, and logging out turns it off. Games against the computer send none.",
      ),
    ),
  );
}
