// The tree of moves on the analysis board, kept as its lines from the first move. The first is the main line.
import { WHITE } from "../game/sides.js";
import { button } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { sideToMove } from "./position.js";

const MOVES_SHOWN = 4;

/**
 * How many moves two lines have in common.
 * @param {string[]} line
 * @param {string[]} other
 */
export function sharedLength(line, other) {
  const parting = line.findIndex((move, ply) => move !== other[ply]);
  return parting < 0 ? line.length : parting;
}

/**
 * @param {string[]} line
 * @param {string[]} moves
 */
const beginsWith = (line, moves) => sharedLength(moves, line) === moves.length;

/**
 * For an address: how many moves it shares with the main line, and then its own.
 * @param {string[]} main
 * @param {string[]} line
 */
export function variationText(main, line) {
  const shared = sharedLength(line, main);
  return [shared, ...line.slice(shared)].join(" ");
}

/**
 * @param {string[]} main
 * @param {string} text
 */
export function parseVariation(main, text) {
  const [shared, ...own] = text.split(" ");
  return [...main.slice(0, Number(shared)), ...own];
}

/**
 * @param {string[][]} known
 * @param {string} [startPosition]
 */
export function createVariations(known, startPosition) {
  const element = h("ul.variations", { "aria-label": "Variations" });
  const skipped = sideToMove(startPosition) === WHITE ? 1 : 0;
  /** @type {string[][]} */
  let lines = [[]];

  /**
   * Gives the index of the line that holds these moves.
   * @param {string[]} moves
   */
  function add(moves) {
    const holder = lines.findIndex((line) => beginsWith(line, moves));
    if (holder >= 0) return holder;
    const stem = lines.findIndex((line) => beginsWith(moves, line));
    if (stem < 0) return lines.push(moves) - 1;
    lines[stem] = moves;
    return stem;
  }

  /**
   * @param {number} index
   * @param {{ current: number, ply: number }} shown
   * @param {(moves: string[], ply: number) => unknown} go
   */
  function drawLine(index, { current, ply }, go) {
    const line = lines[index];
    // A variation is named from where it leaves the nearest of the lines above it.
    const fork = Math.max(0, ...lines.slice(0, index).map((other) => sharedLength(line, other)));
    const number = `${Math.floor((fork + skipped) / 2) + 1}${(fork + skipped) % 2 ? "…" : "."}`;
    const more = line.length > fork + MOVES_SHOWN ? " …" : "";
    const name = index ? `${number} ${line.slice(fork, fork + MOVES_SHOWN).join(" ")}${more}` : "Main line";
    const firstOwn = (index ? fork : sharedLength(line, lines[current])) + 1;
    const open = button(name, () => go(line, Math.min(firstOwn, line.length)), "quiet");
    if (index === current) open.ariaCurrent = "true";

    function remove() {
      const shown = lines[current];
      lines = lines.filter((other) => other !== line);
      return shown === line ? go(lineFrom(line.slice(0, fork)), fork) : go(shown, ply);
    }
    const remover = button("Remove", remove, "quiet");
    remover.ariaLabel = `Remove ${name}`;
    return h("li", open, index > 0 && remover);
  }

  /** @param {string[]} moves */
  const lineFrom = (moves) => lines.find((line) => beginsWith(line, moves)) ?? moves;

  for (const line of known) add(line);
  return {
    element,
    lines: () => lines,
    lineFrom,
    /** @param {string[]} line */
    forksIn: (line) => lines.map((other) => sharedLength(line, other)),
    /**
     * Keeps the line that is on show, and gives its index.
     * @param {{ moves: string[], ply: number }} shown
     * @param {(moves: string[], ply: number) => unknown} go Shows another.
     */
    visit({ moves, ply }, go) {
      const current = add(moves);
      element.hidden = lines.length < 2;
      patch(
        element,
        lines.map((_, index) => drawLine(index, { current, ply }, go)),
      );
      return current;
    },
  };
}
