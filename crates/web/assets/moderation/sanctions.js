// Suspending and muting.
import { call } from "../api/call.js";
import { h } from "../ui/dom.js";
import { timestampOf } from "../ui/fields.js";
import { choice, field } from "../ui/form.js";
import { DAY, fullName, HOUR, span } from "../ui/format.js";
import { act } from "./action.js";

export const SUSPENSION = /** @type {const} */ ({
  method: "Admin/SuspendPlayer",
  verb: "Suspend",
  noun: "suspension",
  state: "suspended",
  effect:
    "They are logged out at once, and leave their challenges, ladders and tournaments for good. Their clocks run on.",
});

export const MUTE = /** @type {const} */ ({
  method: "Admin/MutePlayer",
  verb: "Mute",
  noun: "mute",
  state: "muted",
  effect: "They can play, but cannot chat, send messages, change their profile or create tournaments.",
});

/** @typedef {typeof SUSPENSION | typeof MUTE} Kind */

/** It always gives a time, since a request without one lifts the sanction. */
function endChoice() {
  const element = h("div.form");
  const until = field("Until", { type: "datetime-local" });
  /** @type {[number | undefined, string][]} */
  const lengths = [HOUR, DAY, 3 * DAY, 7 * DAY, 30 * DAY, 365 * DAY].map((seconds) => [seconds, span(seconds)]);
  const length = choice("For how long", [...lengths, [undefined, "Until a date…"]], {
    value: DAY,
    onChange: (seconds) => (seconds ? until.element.remove() : element.append(until.element)),
  });
  element.append(length.element);
  const read = () =>
    length.value ? new Date(Date.now() + length.value * 1000).toISOString() : timestampOf(until.value);
  return { element, read };
}

/**
 * @param {Kind} kind
 * @param {Api.Player} player
 */
export function impose({ method, verb, state, effect }, player) {
  const end = endChoice();
  return act(
    {
      title: [`${verb} `, fullName(player)],
      effect,
      fields: end,
      reader: "The player",
      verb,
      done: [fullName(player), ` is ${state}.`],
    },
    (reason) => call(method, { playerId: player.id, endTime: end.read(), reason }),
  );
}

/**
 * @param {Kind} kind
 * @param {Api.Player} player
 */
export const lift = ({ method, noun, state }, player) =>
  act(
    {
      title: [`Lift the ${noun} of `, fullName(player)],
      reader: "The player",
      verb: "Lift it",
      look: "primary",
      done: [fullName(player), ` is no longer ${state}.`],
    },
    (reason) => call(method, { playerId: player.id, reason }),
  );
