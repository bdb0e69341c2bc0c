import { sideToMove, squaresOf } from "../board/position.js";
import { nameText } from "../ui/format.js";
import { colorName, colorOf, opposite, playerOf } from "./sides.js";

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
};

/** @param {Api.Outcome} outcome */
export function outcomeText({ winner, aborted, reason = "END_REASON_UNSPECIFIED" }) {
  if (reason === "END_REASON_ABORTED") return "The game was aborted.";
  if (aborted) return "The game was called off by adjudication. It counts for nothing.";
  return `${winner ? `${colorName(winner)} wins` : "Drawn"}${CAUSES[reason] ?? ""}.`;
}

/** @param {Api.Game} game The deciding game of a knockout match. */
export function drawStakeText(game) {
  const loser = opposite(game.drawFavors);
  const name = loser === colorOf(game) ? "you" : nameText(playerOf(game, loser));
  return `This game decides the match. A draw puts ${name} (${colorName(loser)}) out of the tournament.`;
}

/**
 * In a word, for one side.
 * @param {Api.Outcome} outcome
 * @param {Api.Color} color
 */
export function resultFor({ winner, aborted }, color) {
  if (aborted) return "Aborted";
  return winner ? (winner === color ? "Won" : "Lost") : "Drawn";
}

/**
 * The move that led to a position, for a screen reader.
 * @param {{ position?: string, lastMove?: string, capturedSquares?: string[] }} view
 */
export function moveText({ position, lastMove, capturedSquares }) {
  if (!lastMove) return "The start.";
  const captures = capturedSquares ? `, capturing ${capturedSquares.join(", ")}` : "";
  return `${colorName(opposite(sideToMove(position)))} ${squaresOf(lastMove).join(" to ")}${captures}.`;
}
