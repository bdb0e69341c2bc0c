// The parts of a board that hold no state.
/** @import { Geometry, Point } from "./geometry.js" */
/** @import { VariantInfo } from "../variants.js" */
import { WHITE } from "../game/sides.js";
import { svg } from "../ui/dom.js";
import { UNIT } from "./geometry.js";
import { placeOf } from "./position.js";

/**
 * @param {Geometry} geometry
 * @param {string} square
 */
export function boxOf(geometry, square) {
  const { x, y } = geometry.centreOf(square);
  return { x: x - UNIT / 2, y: y - UNIT / 2, width: UNIT, height: UNIT };
}

/**
 * The squares, row by row from the top left.
 * @param {Geometry} geometry
 */
export function rowsOf({ size, squareAt }) {
  const offsets = Array.from({ length: size }, (_, index) => index * UNIT);
  return offsets.map((y) => offsets.flatMap((x) => squareAt({ x, y }) ?? []));
}

/**
 * Long, thin streaks. They look random, but are the same on every board.
 * @param {number} side
 */
function drawGrain(side) {
  const streaks = Array.from({ length: 44 }, (_, index) => {
    const [x, bend, width] = [0.618, 0.377, 0.829].map((step) => (index * index * step + index * 0.618) % 1);
    const sway = Math.round((bend - 0.5) * 50);
    return `M${Math.round(x * side)} -200q${sway} ${side / 2} 0 ${side + 400}q${sway + 5 + Math.round(width * 22)} ${-side / 2} 0 ${-side - 400}`;
  });
  return svg("path.grain", { d: streaks.join("") });
}

/**
 * The first and last ranks, each behind a chequered finishing line.
 * @param {number} side
 */
const drawGoals = (side) =>
  [
    [0, UNIT],
    [side - UNIT, side - UNIT],
  ].map(([top, line]) =>
    svg(
      "g",
      svg("rect.goal-rank", { y: top, width: side, height: UNIT }),
      svg("path.finish", { d: `M0 ${line}H${side}` }),
      svg("path.finish", { d: `M0 ${line - 2}H${side}M${side} ${line + 2}H0` }),
    ),
  );

/**
 * The four dots that divide a shogi board in thirds.
 * @param {number} side
 */
const drawStars = (side) =>
  svg("path.stars", { d: [1, 2].flatMap((x) => [1, 2].map((y) => `M${(x * side) / 3} ${(y * side) / 3}h0`)).join("") });

/**
 * @param {Geometry} geometry
 * @param {VariantInfo} info
 * @param {boolean} withCoordinates
 */
export function drawGround(geometry, info, withCoordinates) {
  const side = info.size * UNIT;
  const rows = rowsOf(geometry);
  const { goalRanks } = info.looks;
  const shadedRanks = goalRanks ? [] : geometry.viewer === WHITE ? info.whiteShadedRanks : info.blackShadedRanks;
  const isDark = (/** @type {string} */ square) => (placeOf(square).file + placeOf(square).rank) % 2 === 1;
  const tiles = rows
    .flat()
    .filter(isDark)
    .map((square) => boxOf(geometry, square));
  return svg(
    "g",
    { "aria-hidden": "true" },
    svg("rect.ground", { width: side, height: side }),
    svg("path.checks", { d: tiles.map(({ x, y }) => `M${x} ${y}h${UNIT}v${UNIT}h${-UNIT}z`).join("") }),
    drawGrain(side),
    shadedRanks?.map((rank) =>
      svg("rect.shaded", { ...boxOf(geometry, `a${rank}`), x: 0, width: side, "data-rank": rank }),
    ),
    svg("path.lines", {
      d: rows
        .slice(1)
        .map((_, index) => `M0 ${(index + 1) * UNIT}H${side}M${(index + 1) * UNIT} 0V${side}`)
        .join(""),
    }),
    info.size % 3 === 0 && drawStars(side),
    goalRanks && drawGoals(side),
    withCoordinates &&
      svg(
        "g.coordinates",
        rows.map(([square], index) => svg("text", { x: 4, y: index * UNIT + 2, dy: "1em" }, square.slice(1))),
        rows[info.size - 1].map((square, index) =>
          svg("text", { x: (index + 1) * UNIT - 4, y: side - 5, "text-anchor": "end" }, square[0]),
        ),
      ),
  );
}

/**
 * @param {Geometry} geometry
 * @param {string} selector
 * @param {string} square
 * @param {number} radius
 */
export function drawRing(geometry, selector, square, radius) {
  const { x, y } = geometry.centreOf(square);
  return svg(`circle.${selector}`, { cx: x, cy: y, r: radius });
}

/**
 * @param {Geometry} geometry
 * @param {string} square
 */
export function drawCross(geometry, square) {
  const { x, y } = geometry.centreOf(square);
  return svg("path.captured", { d: `M${x - 14} ${y - 14}l28 28m0-28l-28 28` });
}

/**
 * @param {Geometry} geometry
 * @param {string[]} squares
 */
export const drawTrail = (geometry, squares) =>
  svg("polyline.trail", {
    points: squares
      .map(geometry.centreOf)
      .map(({ x, y }) => `${x},${y}`)
      .join(" "),
  });

/**
 * @param {Point} from
 * @param {Point} to
 */
function drawArrow(from, to) {
  const shaft = Math.hypot(to.x - from.x, to.y - from.y) - 36;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const transform = `translate(${from.x} ${from.y}) rotate(${degrees})`;
  return svg("path.arrow", { d: `M0-8H${shaft}v-14l36 22-36 22v-14H0z`, transform });
}

/**
 * An arrow for each leg of a move, or a ring for a placement.
 * @param {Geometry} geometry
 * @param {string[]} squares
 */
export function drawSuggestion(geometry, squares) {
  if (squares.length === 1) return drawRing(geometry, "suggested", squares[0], 34);
  const points = squares.map(geometry.centreOf);
  return points.slice(1).map((to, index) => drawArrow(points[index], to));
}
