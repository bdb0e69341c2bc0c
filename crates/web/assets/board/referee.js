import { call } from "../api/call.js";
import { variantInfo } from "../variants.js";
import { lastPlayedIndex, PASS, piecesOf, squaresOf } from "./position.js";

/** @typedef {{ variant?: Api.Variant, startPosition?: string }} Start */
/**
 * @typedef {object} LastMove What the last move that was no pass did.
 * @property {string} [lastMove]
 * @property {string[]} [capturedSquares]
 * @property {boolean} [promoted] Its piece became another kind.
 * @property {boolean} [passed] A pass followed it.
 */

const CACHE_SIZE = 500;
/** @type {Map<string, Api.ValidateMovesResponse>} */
const verdicts = new Map();

/**
 * @param {Start} start
 * @param {string[]} moves
 */
async function judge({ variant, startPosition }, moves) {
  const request = { variant, startPosition, moves };
  const key = JSON.stringify(request);
  const verdict = verdicts.get(key) ?? (await call("Rules/ValidateMoves", request));
  if (verdicts.size >= CACHE_SIZE) verdicts.clear();
  verdicts.set(key, verdict);
  return verdict;
}

/**
 * Asks the server only what the state after the moves cannot tell: the captures before a pass, and what a piece was.
 * @param {Start} start
 * @param {string[]} moves
 * @param {{ position?: string, capturedSquares?: string[] }} after
 * @returns {Promise<LastMove>}
 */
export async function lastMoveOf(start, moves, after) {
  const [index, passed] = [lastPlayedIndex(moves), moves.at(-1) === PASS];
  if (index < 0) return { passed };
  const info = variantInfo(start.variant);
  const squares = squaresOf(moves[index]);
  const { capturedSquares } = passed ? await judge(start, moves.slice(0, index + 1)) : after;
  const kind = piecesOf(info, after.position).get(squares[squares.length - 1])?.kind;
  const mayBeNew = squares.length > 1 && kind && kind !== info.pieceKinds[0];
  const before = mayBeNew && piecesOf(info, (await judge(start, moves.slice(0, index))).position).get(squares[0]);
  return { lastMove: moves[index], capturedSquares, passed, promoted: before ? before.kind !== kind : false };
}

/**
 * Asks the server where some moves lead, and what may follow.
 * @param {Start} start
 * @param {string[]} moves
 */
export async function positionAfter(start, moves) {
  const verdict = await judge(start, moves);
  return { ...verdict, ...(await lastMoveOf(start, moves, verdict)) };
}
