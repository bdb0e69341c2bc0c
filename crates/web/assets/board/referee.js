import { call } from "../api/call.js";

const CACHE_SIZE = 500;
/** @type {Map<string, Api.ValidateMovesResponse>} */
const verdicts = new Map();

/**
 * Asks the server where some moves lead, and what may follow.
 * @param {{ variant?: Api.Variant, startPosition?: string }} start
 * @param {string[]} moves
 */
export async function positionAfter({ variant, startPosition }, moves) {
  const request = { variant, startPosition, moves };
  const key = JSON.stringify(request);
  const verdict = verdicts.get(key) ?? (await call("Rules/ValidateMoves", request));
  if (verdicts.size >= CACHE_SIZE) verdicts.clear();
  verdicts.set(key, verdict);
  return { ...verdict, lastMove: moves.at(-1) };
}
