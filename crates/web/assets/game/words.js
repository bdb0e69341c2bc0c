/** @import { View } from "../board/board.js" */
/** @import { Piece } from "../board/position.js" */
/** @import { LastMove } from "../board/referee.js" */
/** @import { VariantInfo } from "../variants.js" */
import { choicesOf } from "../board/choices.js";
import { countPieces, piecesOf, sideToMove, squaresOf, turnedSquares } from "../board/position.js";
import { nameText, plural } from "../ui/format.js";
import { variantInfo } from "../variants.js";
import { BLACK, colorName, colorOf, opposite, playerOf, WHITE } from "./sides.js";

/** @type {Partial<Record<Api.EndReason, string>>} */
const CAUSES = {
  END_REASON_FIVE_IN_A_ROW: " with five in a row",
  END_REASON_CAPTURES: " by captures",
  END_REASON_FAR_ROW: " by reaching the far rank",
  END_REASON_NO_MOVES: " by leaving no move",
  END_REASON_RESIGNATION: " by resignation",
  END_REASON_TIMEOUT: " on time",
  END_REASON_FORFEIT: " by forfeit",
  END_REASON_AGREEMENT: " by agreement",
  END_REASON_REPETITION: " by repetition",
  END_REASON_MOVE_LIMIT: " at the move limit",
  END_REASON_ADJUDICATION: " by adjudication",
  END_REASON_NO_PROGRESS: " for lack of progress",
};

/** @param {string[]} squares */
export const anyOf = (squares) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(squares);

/**
 * Such as "12 discs".
 * @param {VariantInfo} info
 * @param {number} count
 */
export const countText = ({ pieceKinds }, count) =>
  plural(count, (pieceKinds.length === 1 && pieceKinds[0].name) || "piece");

/**
 * Such as "black king". The kind goes without saying where a game has only one.
 * @param {VariantInfo} info
 * @param {Piece} piece
 */
export const pieceText = ({ pieceKinds }, { color, kind }) =>
  colorName(color).toLowerCase() + (pieceKinds.length > 1 ? ` ${kind.name}` : "");

/** @param {{ variant?: Api.Variant, position?: string, outcome?: Api.Outcome }} game */
export function outcomeText({ variant, position, outcome = {} }) {
  const { winner, aborted, reason = "END_REASON_UNSPECIFIED" } = outcome;
  if (reason === "END_REASON_ABORTED") return "The game was aborted.";
  if (aborted) return "The game was called off by adjudication. It counts for nothing.";
  if (reason === "END_REASON_ABANDONMENT")
    return `${colorName(winner)} wins, as ${colorName(opposite(winner))} left the game.`;
  if (reason === "END_REASON_NO_MOVES" && !winner) return "Drawn with the board full.";
  if (reason === "END_REASON_PIECE_COUNT") {
    const info = variantInfo(variant);
    const [most, fewest] = [winner ?? BLACK, opposite(winner)].map((color) => countPieces(info, position, color));
    const count = countText(info, most);
    return winner ? `${colorName(winner)} wins by ${count} to ${fewest}.` : `Drawn with ${count} each.`;
  }
  return `${winner ? `${colorName(winner)} wins` : "Drawn"}${CAUSES[reason] ?? ""}.`;
}

/** @param {Api.Game} game The deciding game of a knockout match. */
export function drawStakeText(game) {
  const loser = opposite(game.drawFavors);
  const name = loser === colorOf(game) ? "you" : nameText(playerOf(game, loser));
  return `This game decides the match. A draw puts ${name} (${colorName(loser)}) out of the tournament.`;
}

/** @param {Api.OfferKind | undefined} kind */
export const offerText = (kind) => (kind === "OFFER_KIND_DRAW" ? "a draw" : "a takeback");

/**
 * In a word, for one side.
 * @param {Api.Outcome} outcome
 * @param {Api.Color} color
 */
export function resultFor({ winner, aborted }, color) {
  if (aborted) return "Aborted";
  return winner ? (winner === color ? "Won" : "Lost") : "Drawn";
}

/** @param {(string | false | undefined)[]} parts */
export const sentences = (...parts) => parts.filter(Boolean).join(" ");

/**
 * @param {string | undefined} position After the pass.
 * @param {Api.Color} [listener]
 */
export function passText(position, listener) {
  const passer = opposite(sideToMove(position));
  return passer === listener ? "You have no move, so you pass." : `${colorName(passer)} has no move, and passes.`;
}

/**
 * The move that led to a position, for a screen reader.
 * @param {VariantInfo} info
 * @param {LastMove & { position?: string }} view
 * @param {Api.Color} [listener]
 */
export function moveText(info, view, listener) {
  const { position, lastMove, capturedSquares, promoted, passed } = view;
  const pass = passed && passText(position, listener);
  if (!lastMove) return sentences("The start.", pass);
  const [pieces, squares] = [piecesOf(info, position), squaresOf(lastMove)];
  const mover = passed ? sideToMove(position) : opposite(sideToMove(position));
  const verb = turnedSquares(pieces, view).length ? "turning" : "capturing";
  const captures = capturedSquares ? `, ${verb} ${capturedSquares.join(", ")}` : "";
  const promotion = promoted ? `, and becomes a ${pieces.get(squares[squares.length - 1])?.kind.name}` : "";
  return sentences(
    `${colorName(mover)} ${squares.join(" to ")}${captures}${promotion}.`,
    info.looks.showsCounts &&
      `Black has ${countPieces(info, position, BLACK)}, White ${countPieces(info, position, WHITE)}.`,
    pass,
  );
}

/**
 * What the board marks for the side to move before any square is picked.
 * @param {VariantInfo} info
 * @param {View} view
 */
export function choicesText(info, { legalMoves, captureRequired }) {
  const { movers, placements } = choicesOf(legalMoves);
  if (captureRequired && movers.length) return `You must capture with ${anyOf(movers)}.`;
  return info.looks.marksPlacements && placements.length ? `You can place on ${anyOf(placements)}.` : "";
}
