// Judges another try at a move that a review found wanting.
import { positionAfter } from "../board/referee.js";
import { BLACK } from "../game/sides.js";
import { ensureAccount } from "../guest.js";
import { blackChancesAfter, evaluate } from "./evaluation.js";

/** The loss of chances from which a review finds fault with a move. */
const TOLERANCE = 0.1;

/** @typedef {"best" | "good" | "better" | "same" | "weak"} Judgement */

/**
 * @param {Api.Game} game
 * @param {string[]} moves
 */
async function blackChances(game, moves) {
  const { outcome } = await positionAfter(game, moves);
  if (outcome) return blackChancesAfter(outcome);
  await ensureAccount();
  return (await evaluate(game, moves)).score?.blackChances ?? 0;
}

/**
 * @param {Api.Game} game
 * @param {{ ply: number, color: Api.Color, reviewed: Api.ReviewedMove }} mistake
 * @param {string} move
 * @returns {Promise<Judgement>}
 */
export async function judgeRetry(game, { ply, color, reviewed }, move) {
  if (move === reviewed.move) return "same";
  if (move === reviewed.bestLine?.[0]) return "best";
  const forMover = (chances = 0) => (color === BLACK ? chances : 1 - chances);
  const reached = forMover(await blackChances(game, [...(game.moves ?? []).slice(0, ply), move]));
  if (reached > forMover(reviewed.before?.blackChances) - TOLERANCE) return "good";
  return reached > forMover(reviewed.after?.blackChances) + TOLERANCE ? "better" : "weak";
}
