// The engine's opinion of a finished game.
import { chancesText } from "../analysis/evaluation.js";
import { lastPlayedIndex } from "../board/position.js";
import { mayStartGames } from "../site.js";
import { button, linkButton, row } from "../ui/controls.js";
import { fill, h, listen, patch, svg } from "../ui/dom.js";
import { enumText } from "../ui/format.js";
import { isFaulty } from "./match.js";
import { mistakesOf, reviewButton, whenReviewed } from "./reviews.js";
import { BLACK, colorName, colorOf, plyOf, WHITE } from "./sides.js";

const [WIDTH, HEIGHT] = [300, 80];

/**
 * @typedef {object} Viewer The board that steps through the game.
 * @property {(ply: number) => unknown} stepTo
 * @property {(listener: (ply: number | undefined) => void) => void} followPly Undefined in a variation.
 * @property {(review: Api.Review) => void} onReview
 */

/** @param {Api.ReviewedMove | undefined} move */
function comment(move) {
  if (!move) return "Step through the game. After a weak move, the board marks a better one.";
  const better = isFaulty(move) && move.bestLine ? ` Better was ${move.bestLine.slice(0, 3).join(" ")}.` : "";
  return `${move.move}: ${enumText(move.verdict, "VERDICT").toLowerCase()}.${better} ${chancesText(move.after)}.`;
}

/**
 * A player's own mistakes, or for anyone else those of each side.
 * @param {Api.Game} game
 * @param {Api.Review} review
 */
function retryLinks(game, review) {
  const myColor = colorOf(game);
  /** @type {Api.Color[]} */
  const sides = myColor ? [myColor] : [BLACK, WHITE];
  return sides
    .filter((side) => mistakesOf(game, review, side).length > 0)
    .map((side) =>
      linkButton(
        `/game/${game.id}/mistakes?side=${colorName(side).toLowerCase()}`,
        `Retry ${myColor ? "my" : `${colorName(side)}’s`} mistakes`,
      ),
    );
}

/**
 * @param {Api.Game} game
 * @param {Api.Review} review
 * @param {Viewer} viewer
 */
function drawReview(game, review, { stepTo, followPly }) {
  const { moves = [], losingPly } = review;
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
    stepTo(Math.round(((clientX - left) / width) * moves.length));
  });
  const remark = h("p", { "aria-live": "polite" });
  followPly((ply) => {
    cursor.setAttribute("d", ply === undefined ? "" : `M${xOf(ply)} 0V${HEIGHT}`);
    patch(remark, ply === undefined ? "This is not from the game." : comment(moves[lastPlayedIndex(game.moves, ply)]));
  });
  const losingMove = losingPly !== undefined && button("Show the losing move", () => stepTo(losingPly + 1));
  return [graph, remark, row(losingMove, retryLinks(game, review))];
}

/**
 * The review, or the button that asks for it. Nothing, for a game that cannot have one.
 * @param {Api.Game} game
 * @param {Viewer} viewer
 * @param {AbortSignal} signal
 */
export function createReview(game, viewer, signal) {
  if (!game.outcome || plyOf(game) === 0 || !mayStartGames()) return undefined;
  const element = h("div.review", reviewButton(game.id, signal));
  whenReviewed(game.id, signal, (review) => {
    viewer.onReview(review);
    fill(element, drawReview(game, review, viewer));
  });
  return element;
}
