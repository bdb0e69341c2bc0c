import { call, callAside } from "../api/call.js";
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
 * What each legal move would do. Undefined if the server does not say.
 * @param {Start & { moves?: string[] }} game
 */
export const effectsIn = async ({ variant, startPosition, moves }) =>
  (await callAside("Rules/ValidateMoves", { variant, startPosition, moves, withEffects: true }))?.effects;

/**
 * Gives a game's earlier positions. It asks the server once, and again only for moves that were not yet played then.
 * @param {Start} start
 */
export function createReplay({ variant, startPosition }) {
  const info = variantInfo(variant);
  /** @type {{ moves: string[], reply: Promise<Api.ValidateMovesResponse> } | undefined} */
  let asked;

  /**
   * @param {string[]} moves
   * @param {number} ply
   */
  async function stepsUpTo(moves, ply) {
    if (!asked || moves.slice(0, ply).some((move, index) => move !== asked?.moves[index]))
      asked = { moves, reply: call("Rules/ValidateMoves", { variant, startPosition, moves, withSteps: true }) };
    const mine = asked;
    try {
      return (await mine.reply).steps ?? [];
    } catch (error) {
      if (asked === mine) asked = undefined;
      throw error;
    }
  }

  /**
   * @param {string[]} moves The whole game.
   * @param {number} ply
   * @returns {Promise<LastMove & { position?: string }>}
   */
  return async (moves, ply) => {
    const steps = await stepsUpTo(moves, ply);
    const positionAt = (/** @type {number} */ count) => (count ? steps[count - 1].position : startPosition);
    const [position, index, passed] = [positionAt(ply), lastPlayedIndex(moves, ply), moves[ply - 1] === PASS];
    if (index < 0) return { position, passed };
    const squares = squaresOf(moves[index]);
    const before = piecesOf(info, positionAt(index)).get(squares[0]);
    const after = piecesOf(info, position).get(squares[squares.length - 1]);
    const promoted = Boolean(before && after && before.kind !== after.kind);
    return { position, passed, promoted, lastMove: moves[index], capturedSquares: steps[index].capturedSquares };
  };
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
