/** @import { VariantInfo } from "../variants.js" */
import { WHITE } from "../game/sides.js";
import { placeOf, squareName } from "./position.js";

/** A square's side, in the drawing's units. */
export const UNIT = 100;

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {ReturnType<typeof createGeometry>} Geometry */

/**
 * Maps squares to the drawing, whose columns and rows count from the top left.
 * @param {VariantInfo} info
 * @param {Api.Color} viewer
 */
export function createGeometry({ size, looks }, viewer) {
  // Each is its own inverse.
  /** @param {number} index */
  const across = (index) => (viewer === WHITE && !looks.fixedOrientation ? size - 1 - index : index);
  /** @param {number} index */
  const down = (index) => (viewer === WHITE || looks.fixedOrientation ? index : size - 1 - index);
  return {
    size,
    viewer,
    /** @param {string} square */
    centreOf(square) {
      const { file, rank } = placeOf(square);
      return { x: (across(file) + 0.5) * UNIT, y: (down(rank - 1) + 0.5) * UNIT };
    },
    /** @param {Point} point */
    squareAt({ x, y }) {
      const [column, row] = [Math.floor(x / UNIT), Math.floor(y / UNIT)];
      if (Math.min(column, row) < 0 || Math.max(column, row) >= size) return undefined;
      return squareName(across(column), down(row) + 1);
    },
  };
}
