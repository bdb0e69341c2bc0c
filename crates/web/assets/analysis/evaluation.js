// The engine's opinion of a position, and the words for it.
import { call } from "../api/call.js";
import { ApiError, isOutage, mayPass } from "../api/transport.js";
import { BLACK, colorName } from "../game/sides.js";
import { plural } from "../ui/format.js";
import { problemOf } from "../ui/notices.js";

/**
 * @param {{ variant?: Api.Variant, startPosition?: string }} start
 * @param {string[]} moves
 */
export const evaluate = ({ variant, startPosition }, moves) =>
  call("Bot/EvaluatePosition", { variant, startPosition, moves });

/** @param {Api.Outcome} outcome */
export const blackChancesAfter = ({ winner }) => (winner ? Number(winner === BLACK) : 0.5);

/** @param {Api.Score | undefined} score */
export const chancesText = (score) => `Black’s chances: ${Math.round((score?.blackChances ?? 0) * 100)}%`;

/** @param {Api.Score | undefined} score */
export const scoreText = (score) =>
  score?.forcedWinner
    ? `${colorName(score.forcedWinner)} wins in ${plural(Math.ceil((score.pliesToWin ?? 0) / 2), "move")}`
    : chancesText(score);

/** @param {unknown} error */
export function refusalText(error) {
  if (error instanceof ApiError && error.reason === "GAME_RUNNING")
    return "You are playing a game that has reached this line. The engine will gladly help once it has ended.";
  if (isOutage(error)) return "The engine cannot be reached just now.";
  return mayPass(error) ? "The engine is busy just now." : problemOf(error);
}
