import { WHITE } from "../game/sides.js";
import { FILES, squareName } from "./position.js";

/** A square's side, in the drawing's units. */
export const UNIT = 100;

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {ReturnType<typeof createGeometry>} Geometry */

/**
 * Maps squares to the drawing, whose columns and rows count from the top left.
 * @param {number} size
 * @param {Api.Color} viewer
 */
export function createGeometry(size, viewer) {
  const flipped = viewer === WHITE;
  return {
    size,
    viewer,
    /** @param {string} square */
    centreOf(square) {
      const [file, rank] = [FILES.indexOf(square[0]), Number(square[1])];
      const [column, row] = flipped ? [size - 1 - file, rank - 1] : [file, size - rank];
      return { x: (column + 0.5) * UNIT, y: (row + 0.5) * UNIT };
    },
    /** @param {Point} point */
    squareAt({ x, y }) {
      const [column, row] = [Math.floor(x / UNIT), Math.floor(y / UNIT)];
      if (Math.min(column, row) < 0 || Math.max(column, row) >= size) return undefined;
      return flipped ? squareName(size - 1 - column, row + 1) : squareName(column, size - row);
    },
  };
}
