// The legal moves, as squares to pick one after another. A "way" is the squares picked so far.
import { squaresOf } from "./position.js";

/** @typedef {ReturnType<typeof choicesOf>} Choices */

/** @param {string[]} [legalMoves] */
export function choicesOf(legalMoves = []) {
  const routes = legalMoves.map(squaresOf);
  /** @param {string[]} way */
  const along = (way) => routes.filter((route) => way.every((square, index) => route[index] === square));
  return {
    /** The pieces that can move. */
    movers: [...new Set(routes.flatMap((route) => (route.length > 1 ? route[0] : [])))],
    placements: routes.flatMap((route) => (route.length === 1 ? route : [])),
    /**
     * Where a way can go next.
     * @param {string[]} way
     */
    after: (way) => (way.length ? [...new Set(along(way).flatMap((route) => route[way.length] ?? []))] : []),
    /**
     * Whether a way can come to this square, but not at once.
     * @param {string[]} way
     * @param {string} square
     */
    comesLater: (way, square) => way.length > 0 && along(way).some((route) => route.includes(square, way.length + 1)),
    /** @param {string[]} way */
    isMove: (way) => legalMoves.includes(way.join("")),
  };
}

/**
 * What picking a square does to a way: it goes on, starts anew, is dropped, or is complete and gives a `move`.
 * @param {Choices} choices
 * @param {string[]} way
 * @param {string} [square] None drops the way.
 * @returns {{ way: string[], move?: string, isTooFar?: boolean }}
 */
export function advance(choices, way, square) {
  if (!square) return { way: [] };
  if (choices.after(way).includes(square)) {
    const longer = [...way, square];
    return choices.after(longer).length ? { way: longer } : { way: [], move: longer.join("") };
  }
  // A double click on a landing must not undo the chain. It ends one that may stop there.
  if (way.length > 1 && square === way.at(-1)) return choices.isMove(way) ? { way: [], move: way.join("") } : { way };
  if (square === way[0]) return { way: [] };
  if (choices.comesLater(way, square)) return { way, isTooFar: true };
  if (choices.placements.includes(square)) return { way: [], move: square };
  return { way: choices.movers.includes(square) ? [square] : [] };
}
