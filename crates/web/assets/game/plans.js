// The conditional moves that a player has saved.
/** @import { Match } from "./match.js" */
import { callAside } from "../api/call.js";
import { login } from "../api/login.js";
import { PASS } from "../board/position.js";
import { h, link, patch } from "../ui/dom.js";
import { colorOf, opposite, plyOf } from "./sides.js";

/**
 * Every path through a tree of conditional moves.
 * @param {Api.ConditionalMove[]} tree
 * @returns {string[][]}
 */
export const linesOf = (tree) =>
  tree.flatMap(({ ifMove = "", thenMove = "", next }) =>
    (next?.length ? linesOf(next) : [[]]).map((rest) => [ifMove, thenMove, ...rest]),
  );

/** @param {string[]} line */
export const lineText = (line) =>
  line.map((move, index) => (index % 2 ? `then ${move}.` : `If ${move === PASS ? "they pass" : move},`)).join(" ");

/**
 * Changes whenever saved lines may have been played or dropped.
 * @param {Api.Game} game
 */
export const stageOf = (game) => `${plyOf(game)} ${game.takebackCount} ${game.turn}`;

/** @param {Api.Game} game */
const mayPlan = (game) => colorOf(game) && game.speed === "SPEED_SLOW" && game.turn === opposite(colorOf(game));

/**
 * Shows them beside the game, with the way to change them.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function createPlans({ gameId, state }, signal) {
  const element = h("div.plans");
  let stage = "";
  let latestRead = 0;

  /** @param {string[][]} lines */
  function draw(lines) {
    const items = lines.map((line) => h("li", lineText(line)));
    element.hidden = !mayPlan(state.get().game);
    patch(element, link(`/game/${gameId}/plan`, "Conditional moves"), items.length > 0 && h("ul", items));
  }

  async function read() {
    const thisRead = ++latestRead;
    if (!mayPlan(state.get().game)) return;
    const notebook = await callAside("Notebook/GetNotebook", { gameId }, login.get().token);
    if (notebook && thisRead === latestRead) draw(linesOf(notebook.conditionalMoves ?? []));
  }

  state.follow(({ game }) => {
    if (stage === stageOf(game)) return;
    stage = stageOf(game);
    draw([]);
    read();
  }, signal);
  // They may have been changed in another tab.
  for (const type of ["focus", "visibilitychange"]) addEventListener(type, () => document.hidden || read(), { signal });
  return element;
}
