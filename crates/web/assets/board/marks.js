// What a board draws under and over its pieces.
/** @import { View } from "./board.js" */
/** @import { Choices } from "./choices.js" */
/** @import { Geometry } from "./geometry.js" */
/** @import { Pieces } from "./position.js" */
/** @import { VariantInfo } from "../variants.js" */
import { svg } from "../ui/dom.js";
import { boxOf, drawCross, drawRing, drawSuggestion, drawTrail } from "./drawing.js";
import { squaresOf, turnedSquares } from "./position.js";

/** @typedef {{ geometry: Geometry, info: VariantInfo, view: View, pieces: Pieces, choices: Choices, way: string[] }} Scene */

/** @param {Scene} scene */
export function marksUnder({ geometry, view, pieces, choices, way }) {
  const { pendingMove, lastMove, captureRequired } = view;
  const isUnderWay = way.length > 1;
  const moved = isUnderWay ? [] : squaresOf(pendingMove ?? lastMove);
  /** @type {View} */
  const past = isUnderWay ? {} : pendingMove ? { ...view.pendingEffect, lastMove: pendingMove } : view;
  const turned = turnedSquares(pieces, past);
  return [
    [...new Set(moved)].map((square) =>
      svg(pendingMove ? "rect.moved.pending" : "rect.moved", boxOf(geometry, square)),
    ),
    squaresOf(view.premove).map((square) => svg("rect.premove", boxOf(geometry, square))),
    [...new Set(way)].map((square) => svg("rect.selected", boxOf(geometry, square))),
    (isUnderWay || moved.length > 2) && drawTrail(geometry, isUnderWay ? way : moved),
    past.capturedSquares?.map((square) =>
      pieces.has(square)
        ? drawRing(geometry, turned.includes(square) ? "turned" : "captured", square, 45)
        : drawCross(geometry, square),
    ),
    captureRequired && !isUnderWay && choices.movers.map((square) => drawRing(geometry, "must-capture", square, 47)),
  ];
}

/** @param {Scene} scene */
export function marksOver({ geometry, info, view, pieces, choices, way }) {
  const targets = way.length || !info.looks.marksPlacements ? choices.after(way) : choices.placements;
  return [
    targets.map((square) =>
      pieces.has(square) ? drawRing(geometry, "target.occupied", square, 44) : drawRing(geometry, "target", square, 13),
    ),
    view.outcome?.winningLine?.map((square) => drawRing(geometry, "winning", square, 43)),
    drawSuggestion(geometry, squaresOf(view.suggestedMove)),
  ];
}
