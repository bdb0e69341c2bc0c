import { button, row } from "../ui/controls.js";
import { fill, h, link, patch } from "../ui/dom.js";
import { subscriber } from "./device.js";
import { hasDeclined, isOn, obstacle, turnOn } from "./subscription.js";

/**
 * Offers notifications, unless they are on, were turned down, or cannot work here.
 * @param {string} question
 * @param {AbortSignal} signal
 */
export function notificationOffer(question, signal) {
  const [offer, result] = [h("div"), h("div", { role: "status" })];

  async function accept() {
    await turnOn().finally(draw);
    if (isOn())
      fill(result, h("p.muted", link("/settings/notifications", "Notifications"), " are on in this browser."));
  }

  function draw() {
    const isOffered = !obstacle() && !isOn() && !hasDeclined.get();
    const answers = row(
      button("Notify me", accept),
      button("No thanks", () => hasDeclined.set(true), "quiet"),
    );
    patch(offer, isOffered && h("div.row.notification-offer", h("span", question), answers));
  }

  for (const store of [subscriber, hasDeclined]) store.follow(draw, signal);
  return h("div", offer, result);
}
