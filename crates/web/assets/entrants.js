// Who may enter a ladder or a tournament.

import { isBot, me } from "./api/login.js";
import { mayRegister } from "./site.js";
import { fill, h } from "./ui/dom.js";
import { botClockChoice } from "./ui/fields.js";
import { choice, copyable } from "./ui/form.js";
import { disclosure } from "./ui/layout.js";

const BOTS = "ENTRANTS_BOTS";
const BOTH = "ENTRANTS_HUMANS_AND_BOTS";

/** @param {Api.Entrants | undefined} entrants */
export const entrantsText = (entrants) =>
  entrants === BOTH ? "For people and bots" : entrants === BOTS ? "For bots" : "For people";

/** @param {Api.Entrants | undefined} entrants */
export const unratedNote = (entrants) => entrants === BOTH && "A game between a person and a bot is not rated.";

/**
 * A visitor or a guest counts as a person, since they can register as one.
 * @param {Api.Entrants | undefined} entrants
 * @param {Api.Player | undefined} [player]
 */
export const admits = (entrants, player = me()) => entrants === BOTH || (entrants === BOTS) === isBot(player);

/**
 * The command that enters an engine, if bots may enter.
 * @param {Api.Entrants | undefined} entrants
 * @param {"tournament" | "ladder"} competition
 * @param {string} id
 * @param {boolean} [byInvitation]
 */
export function connectCommand(entrants, competition, id, byInvitation) {
  if (entrants !== BOTS && entrants !== BOTH) return undefined;
  const command = copyable(
    "The command that enters a bot",
    `turnstone connect --server ${location.origin} --engine "COMMAND" --${competition} ${id}`,
    {
      rows: 2,
      hint: `COMMAND starts your UGI engine. Set TURNSTONE_NAME and TURNSTONE_PASSWORD first${mayRegister() ? ": a free name is registered as a bot" : ", to those of a bot’s account"}.`,
    },
  );
  const element = h("div.command", command, byInvitation && h("p.muted", "The organiser must invite the bot first."));
  return entrants === BOTS ? element : disclosure("Enter a bot", element);
}

/**
 * Who may enter, and the clock, since bots among themselves have faster ones.
 * @param {{ element: HTMLElement, value: Api.TimeControl }} clockForPeople
 */
export function entrantsAndClock(clockForPeople) {
  const clockForBots = botClockChoice();
  /** @type {ReturnType<typeof choice<Api.Entrants>>} */
  const entrants = choice(
    "Who may enter",
    [
      ["ENTRANTS_HUMANS", "People"],
      [BOTS, "Bots"],
      [BOTH, "People and bots"],
    ],
    { onChange: draw },
  );
  const note = entrants.element.appendChild(h("small", { role: "status" }));
  const clockPlace = h("div", clockForPeople);
  const clock = () => (entrants.value === BOTS ? clockForBots : clockForPeople);
  function draw() {
    fill(note, unratedNote(entrants.value));
    fill(clockPlace, clock());
  }
  return {
    element: h("div.form", entrants, clockPlace),
    /** @returns {{ entrants: Api.Entrants, timeControl: Api.TimeControl }} */
    get value() {
      return { entrants: entrants.value, timeControl: clock().value };
    },
  };
}
