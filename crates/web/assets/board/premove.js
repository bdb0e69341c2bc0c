// Choosing a move before one's turn. Nobody knows yet what will be legal, so any square will do.
/** @import { View } from "./board.js" */
/** @import { Piece, Pieces } from "./position.js" */
/** @import { VariantInfo } from "../variants.js" */
import { hasMovingPieces, hasPlacements } from "../variants.js";

/**
 * @param {VariantInfo} info
 * @param {Piece | undefined} piece
 * @param {Api.Color | undefined} premover
 */
export const mayLift = (info, piece, premover) =>
  Boolean(premover) && piece?.color === premover && hasMovingPieces(info);

/**
 * What picking a square does. Without a `move`, it cancels any premove.
 * @param {{ info: VariantInfo, pieces: Pieces, view: View, way: string[] }} scene
 * @param {string} [square]
 * @param {boolean} [isAimed] The move then ends there even on one's own piece, which may be captured first.
 * @returns {{ way: string[], move?: string }}
 */
export function advancePremove({ info, pieces, view, way: [from] }, square, isAimed) {
  if (!square || square === from) return { way: [] };
  if (mayLift(info, pieces.get(square), view.premover) && !(from && isAimed)) return { way: [square] };
  if (from) return { way: [], move: from + square };
  const isPlacement = hasPlacements(info) && !pieces.has(square) && square !== view.premove;
  return { way: [], move: isPlacement ? square : undefined };
}
