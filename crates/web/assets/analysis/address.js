// All that the analysis board shows is in its address.
import { parseVariation, variationText } from "../board/variations.js";
import { BLACK, WHITE } from "../game/sides.js";
import { variantInfo } from "../variants.js";

/**
 * @typedef {object} Study
 * @property {Api.Variant} [variant]
 * @property {string} [gameId] Of the site's game that it began from.
 * @property {string} [startPosition]
 * @property {string[]} [moves] The main line.
 * @property {number[]} [times]
 * @property {Result} [result]
 * @property {string[][]} [others] The variations, each from the first move.
 * @property {number} [line] The one on show, from 1. Without it, the main line.
 * @property {number} [ply] The step on show. Without it, the last.
 */
/** @typedef {{ outcome: Api.Outcome, ply: number }} Result How the game ended, and after how many moves. */

const REASON = "END_REASON_";
/** @type {Record<string, Api.Outcome | undefined>} */
const SCORES = { black: { winner: BLACK }, white: { winner: WHITE }, draw: {}, none: { aborted: true } };

/**
 * Such as "white resignation 23".
 * @param {Result} result
 */
function resultText({ outcome: { winner, aborted, reason = "END_REASON_UNSPECIFIED" }, ply }) {
  const score = Object.keys(SCORES).find(
    (name) => SCORES[name]?.winner === winner && SCORES[name]?.aborted === aborted,
  );
  return `${score} ${reason.slice(REASON.length).toLowerCase()} ${ply}`;
}

/**
 * @param {string | null} text
 * @returns {Result | undefined}
 */
function parseResult(text) {
  const [, score, cause, ply] = text?.match(/^(black|white|draw|none) (\w+) (\d+)$/) ?? [];
  if (!score) return undefined;
  const reason = /** @type {Api.EndReason} */ (REASON + cause.toUpperCase());
  return { outcome: { ...SCORES[score], reason }, ply: Number(ply) };
}

/** @param {{ outcome?: Api.Outcome, moves?: string[] }} game */
export const resultOf = ({ outcome, moves = [] }) => outcome && { outcome, ply: moves.length };

/**
 * None, unless they are all times.
 * @param {string | null | undefined} text Seconds, split by spaces.
 */
function parseTimes(text) {
  const times = text?.match(/\S+/g)?.map(Number) ?? [];
  return times.every((seconds) => Number.isFinite(seconds) && seconds >= 0) ? times : [];
}

/** @param {string | null} text */
export const parseCount = (text) => (/^\d+$/.test(text ?? "") ? Number(text) : undefined);

/** @param {Study} study */
export function addressOf({ variant, gameId, startPosition, moves = [], times = [], result, others = [], line, ply }) {
  const info = variantInfo(variant);
  const query = new URLSearchParams({ variant: info.code });
  if (gameId) query.set("game", gameId);
  if (result) query.set("result", resultText(result));
  if (startPosition && startPosition !== info.startPosition) query.set("position", startPosition);
  if (moves.length) query.set("moves", moves.join(" "));
  if (times.length) query.set("times", times.join(" "));
  for (const other of others) query.append("variation", variationText(moves, other));
  if (line) query.set("line", `${line}`);
  if (ply !== undefined) query.set("ply", `${ply}`);
  return `/analysis?${query}`;
}

/** @param {Api.Record} record */
export function recordAddress(record) {
  const times = parseTimes(record.tags?.find(({ name }) => name === "MoveTimes")?.value);
  return addressOf({ ...record, result: resultOf(record), times: times.length === record.moves?.length ? times : [] });
}

/**
 * @param {URLSearchParams} query
 * @returns {Study}
 */
export function studyIn(query) {
  const moves = query.get("moves")?.split(" ");
  return {
    variant: variantInfo(query.get("variant")).variant,
    gameId: query.get("game") ?? undefined,
    startPosition: query.get("position") ?? undefined,
    moves,
    result: parseResult(query.get("result")),
    others: query.getAll("variation").map((text) => parseVariation(moves ?? [], text)),
    line: parseCount(query.get("line")),
    ply: parseCount(query.get("ply")),
    times: parseTimes(query.get("times")),
  };
}
