// A round robin's tables are too long to share a page, so it shows one at a time.
import { changeQuery } from "../router.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { choice } from "../ui/form.js";
import { tabs } from "../ui/layout.js";
import { crosstable, numberedOptions, pairings, standings } from "./tables.js";

/** @param {URLSearchParams} query */
const viewIn = (query) => ["games", "crosstable"].find((view) => view === query.get("view")) ?? "standings";

/**
 * The one that the address names, or else the latest.
 * @param {Api.Tournament} tournament
 * @param {URLSearchParams} query
 */
export function shownRound({ round: latest = 1 }, query) {
  const named = Number(query.get("round"));
  return Number.isInteger(named) && named >= 1 && named <= latest ? named : latest;
}

/**
 * @param {number} round
 * @param {number} latest
 */
function roundPicker(round, latest) {
  /** @param {number} to The latest has no number in the address, so that the page follows the tournament. */
  const goTo = (to) => changeQuery({ round: to === latest ? "" : `${to}` });
  /** @type {(label: string, to: number) => HTMLElement} */
  const step = (label, to) =>
    Object.assign(
      button(label, () => goTo(to)),
      { disabled: to < 1 || to > latest },
    );
  return h(
    "div.row.round-picker",
    choice("Round", numberedOptions("Round", latest), { value: round, onChange: goTo }),
    step("Previous", round - 1),
    step("Next", round + 1),
  );
}

/**
 * @param {Api.Tournament} tournament
 * @param {URLSearchParams} query
 */
export function roundRobinControls(tournament, query) {
  const view = viewIn(query);
  return [
    tabs(
      "Tables",
      [
        ["?view=standings", "Standings"],
        ["?view=games", "Games"],
        ["?view=crosstable", "Crosstable"],
      ],
      `?view=${view}`,
    ),
    view === "games" && roundPicker(shownRound(tournament, query), tournament.round ?? 1),
  ];
}

/**
 * @param {Api.Tournament} tournament
 * @param {URLSearchParams} query
 * @param {import("./tables.js").TableOptions} options
 */
export function roundRobinTable(tournament, query, options) {
  const view = viewIn(query);
  if (view === "games") return pairings(tournament, shownRound(tournament, query), options);
  return (view === "crosstable" ? crosstable : standings)(tournament, options);
}
