/** @import { Geometry, Point } from "./geometry.js" */
/** @import { Pieces } from "./position.js" */
import { colorName } from "../game/sides.js";
import { svg } from "../ui/dom.js";
import { PIECE_SETS } from "./looks.js";

const FADE_MS = 300;

/**
 * @param {SVGElement} piece
 * @param {Point} point
 */
function place(piece, { x, y }) {
  piece.style.transform = `translate(${x}px, ${y}px)`;
}

/**
 * The pieces. Each keeps its element from one position to the next, so that CSS can slide it.
 * @param {Geometry} geometry
 * @param {string} pieceSet
 */
export function createPieceLayer(geometry, pieceSet) {
  const element = svg("g.pieces", { "aria-hidden": "true" });
  /** @type {Map<string, { color: Api.Color, shape: SVGElement }>} */
  const shown = new Map();

  /** @param {Api.Color} color */
  function addShape(color) {
    const side = color === geometry.viewer ? "near" : "far";
    return element.appendChild(svg(`g.piece.${colorName(color).toLowerCase()}.${side}`, PIECE_SETS[pieceSet].draw()));
  }

  return {
    element,
    /**
     * @param {Pieces} pieces
     * @param {string} [movedFrom] Says which piece slides, where several have left.
     */
    show(pieces, movedFrom) {
      const left = [...shown].filter(([square, { color }]) => pieces.get(square) !== color);
      left.sort(([a], [b]) => Number(b === movedFrom) - Number(a === movedFrom));
      for (const [square] of left) shown.delete(square);
      for (const [square, color] of pieces) {
        if (shown.has(square)) continue;
        const index = left.findIndex(([, piece]) => piece.color === color);
        const shape = index < 0 ? addShape(color) : left.splice(index, 1)[0][1].shape;
        shown.set(square, { color, shape });
        place(shape, geometry.centreOf(square));
      }
      for (const [, { shape }] of left) {
        shape.classList.add("leaving");
        setTimeout(() => shape.remove(), FADE_MS);
      }
    },
    /**
     * Holds a piece at a point or, without one, lets it fall back.
     * @param {string} square
     * @param {Point} [point]
     */
    hold(square, point) {
      const shape = shown.get(square)?.shape;
      if (!shape) return;
      if (point && element.lastChild !== shape) element.append(shape);
      shape.classList.toggle("held", Boolean(point));
      place(shape, point ?? geometry.centreOf(square));
    },
  };
}
