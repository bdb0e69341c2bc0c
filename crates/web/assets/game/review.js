// The engine's opinion of a finished game.
/** @import { Match } from "./match.js" */

import { stream } from "../api/transport.js";
import { lastPlayedIndex } from "../board/position.js";
import { ensureAccount } from "../guest.js";
import { mayStartGames } from "../site.js";
import { button } from "../ui/controls.js";
import { fill, h, listen, patch, svg } from "../ui/dom.js";
import { enumText } from "../ui/format.js";
import { isFaulty } from "./match.js";
import { plyOf } from "./sides.js";

const [WIDTH, HEIGHT] = [300, 80];

/** @type {Map<string, Api.Review>} By game, so that the analysis board has them too. */
export const reviews = new Map();

/** @param {Api.Score | undefined} score */
const percentOf = (score) => `${Math.round((score?.blackChances ?? 0) * 100)}%`;

/** @param {Api.ReviewedMove | undefined} move */
function comment(move) {
  if (!move) return "Step through the game. After a weak move, the board marks a better one.";
  const better = isFaulty(move) && move.bestLine ? ` Better was ${move.bestLine.slice(0, 3).join(" ")}.` : "";
  return `${move.move}: ${enumText(move.verdict, "VERDICT").toLowerCase()}.${better} Black’s chances: ${percentOf(move.after)}.`;
}

/**
 * @param {Match} match
 * @param {Api.Review} review
 */
function drawReview(match, { moves = [], losingPly }) {
  /** @param {number} ply */
  const xOf = (ply) => (ply / moves.length) * WIDTH;
  /** @param {Api.Score | undefined} score */
  const yOf = (score) => (1 - (score?.blackChances ?? 0)) * HEIGHT;
  const points = [moves[0]?.before, ...moves.map(({ after }) => after)].map(
    (score, ply) => `${xOf(ply)},${yOf(score)}`,
  );
  const cursor = svg("path.cursor");
  const graph = svg(
    "svg.review-graph",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Black’s chances after each move" },
    svg("polygon", { points: `0,${HEIGHT} ${points.join(" ")} ${WIDTH},${HEIGHT}` }),
    svg("path.even", { d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    moves.map((move, index) => isFaulty(move) && svg("circle", { cx: xOf(index + 1), cy: yOf(move.after), r: 3 })),
    cursor,
  );
  listen(graph, "click", ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    match.stepTo(Math.round(((clientX - left) / width) * moves.length));
  });
  const remark = h("p", { "aria-live": "polite" });
  match.state.follow(({ game, past }) => {
    const ply = past?.ply ?? moves.length;
    cursor.setAttribute("d", `M${xOf(ply)} 0V${HEIGHT}`);
    patch(remark, comment(moves[lastPlayedIndex(game.moves, ply)]));
  });
  return [graph, remark, losingPly !== undefined && button("Show the losing move", () => match.stepTo(losingPly + 1))];
}

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function createReview(match, signal) {
  const element = h("div.review");
  const bar = h("progress", { "aria-label": "Review", hidden: true });

  /** @param {Api.Review} review */
  function show(review) {
    match.update({ review });
    fill(element, drawReview(match, review));
  }

  async function run() {
    await ensureAccount();
    bar.hidden = false;
    try {
      for await (const { progress, review } of stream("Bot/ReviewGame", { gameId: match.gameId }, signal)) {
        if (progress?.total) bar.value = (progress.done ?? 0) / progress.total;
        if (!review) continue;
        reviews.set(match.gameId, review);
        show(review);
      }
    } finally {
      bar.hidden = true;
    }
  }

  const known = reviews.get(match.gameId);
  if (known) show(known);
  else element.append(button("Review with the engine", run), bar);
  match.state.follow(({ game }) => {
    element.hidden = !game.outcome || plyOf(game) === 0 || !mayStartGames();
  });
  return element;
}
