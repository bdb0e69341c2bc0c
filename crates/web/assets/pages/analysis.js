/** @import { Page } from "../router.js" */

import { call } from "../api/call.js";
import { createExplorer } from "../board/explorer.js";
import { positionAfter } from "../board/referee.js";
import { createVariations, parseVariation, sharedLength, variationText } from "../board/variations.js";
import { reviews } from "../game/review.js";
import { ifStillHere, navigate, rewriteAddress } from "../router.js";
import { isOffered, mayStartGames } from "../site.js";
import { button, row } from "../ui/controls.js";
import { h, link } from "../ui/dom.js";
import { variantChoice } from "../ui/fields.js";
import { copyable, field, fileField, form } from "../ui/form.js";
import { secondsOf } from "../ui/format.js";
import { disclosure } from "../ui/layout.js";
import { loadVariants, variantInfo, variants } from "../variants.js";

/**
 * @typedef {object} Study
 * @property {Api.Variant} [variant]
 * @property {string} [startPosition]
 * @property {string[]} [moves] The main line.
 * @property {number[]} [times]
 * @property {string[][]} [others] The variations, each from the first move.
 * @property {number} [line] The one on show, from 1. Without it, the main line.
 * @property {number} [ply] The step on show. Without it, the last.
 */

const POSITION = /^[a-z\d]+(\/[a-z\d]+)+ [bw]$/i;

/**
 * None, unless they are all times.
 * @param {string | null | undefined} text Seconds, split by spaces.
 */
function parseTimes(text) {
  const times = text?.match(/\S+/g)?.map(Number) ?? [];
  return times.every((seconds) => Number.isFinite(seconds) && seconds >= 0) ? times : [];
}

/** @param {Api.Record} record */
function recordAddress(record) {
  const times = parseTimes(record.tags?.find(({ name }) => name === "MoveTimes")?.value);
  return addressOf({ ...record, times: times.length === record.moves?.length ? times : [] });
}

/** @param {Study} study */
function addressOf({ variant, startPosition, moves = [], times = [], others = [], line, ply }) {
  const info = variantInfo(variant);
  const query = new URLSearchParams({ variant: info.code });
  if (startPosition && startPosition !== info.startPosition) query.set("position", startPosition);
  if (moves.length) query.set("moves", moves.join(" "));
  if (times.length) query.set("times", times.join(" "));
  for (const other of others) query.append("variation", variationText(moves, other));
  if (line) query.set("line", `${line}`);
  if (ply !== undefined) query.set("ply", `${ply}`);
  return `/analysis?${query}`;
}

/** @param {string | null} text */
const parseCount = (text) => (/^\d+$/.test(text ?? "") ? Number(text) : undefined);

/**
 * @param {URLSearchParams} query
 * @returns {Promise<Study>}
 */
async function studyOf(query) {
  const [gameId, ply] = [query.get("game"), parseCount(query.get("ply"))];
  if (gameId) {
    const { game } = await call("Game/GetGame", { gameId });
    await loadVariants(game.variant);
    return { ...game, times: game.moveTimes?.map(secondsOf), ply };
  }
  const moves = query.get("moves")?.split(" ");
  return {
    variant: variantInfo(query.get("variant")).variant,
    startPosition: query.get("position") ?? undefined,
    moves,
    others: query.getAll("variation").map((text) => parseVariation(moves ?? [], text)),
    line: parseCount(query.get("line")),
    ply,
    times: parseTimes(query.get("times")),
  };
}

/** What has been pasted, while a change of game draws the page anew. */
let carriedText = "";

/** @param {Api.ReadResult} result */
const resultItem = ({ record, problem }) =>
  h(
    "li",
    record
      ? link(recordAddress(record), h("bdi", record.blackName ?? "Black"), " v ", h("bdi", record.whiteName ?? "White"))
      : problem?.message,
  );

/**
 * Opens the game in a text or a file, or gives a list if there are several.
 * @param {{ text: string } | { file: string }} source
 * @param {Api.Variant | undefined} variant The one to suppose, where the record does not say.
 */
async function openRecords(source, variant) {
  const leadTo = ifStillHere(navigate);
  let reply = await call("Record/ReadRecords", source);
  if (reply.results?.some(({ problem }) => problem?.variantNeeded))
    reply = await call("Record/ReadRecords", { ...source, variant });
  const { results = [], truncated } = reply;
  if (results.length > 1)
    return [h("ol", results.map(resultItem)), truncated && h("p", `Only the first ${results.length} games were read.`)];
  const { record, problem } = results[0] ?? {};
  if (!record) throw new Error(problem?.message ?? "There is no game in that text.");
  await leadTo(recordAddress(record));
}

/**
 * @param {ReturnType<typeof field>} text
 * @param {Api.Variant | undefined} variant
 */
const pasteForm = (text, variant) =>
  form(text, "Load", async () => {
    if (!POSITION.test(text.value.trim())) return openRecords({ text: text.value }, variant);
    const leadTo = ifStillHere(navigate);
    const study = { variant, startPosition: text.value.trim() };
    await positionAfter(study, []);
    await leadTo(addressOf(study));
  });

/** @param {Api.Variant | undefined} variant */
function fileForm(variant) {
  const extensions = new Set([...variants.map(({ recordExtension }) => recordExtension), "txt"]);
  const file = fileField("File of records", [...extensions]);
  return form(file, "Open", async () => openRecords({ file: await file.read() }, variant));
}

/** @type {Page} */
export async function analysis({ query, signal }) {
  const study = await studyOf(query);
  const { variant, startPosition, moves, times = [], others = [] } = study;
  const review = reviews.get(query.get("game") ?? "");
  const variations = createVariations([moves ?? [], ...others], startPosition);
  /** @param {string[]} line Its moves have times and verdicts for as long as it follows the game. */
  function notesOn(line) {
    const shared = sharedLength(line, moves ?? []);
    return {
      times: times.slice(0, shared),
      review: { moves: review?.moves?.slice(0, shared) },
      forks: variations.forksIn(line),
    };
  }
  const shown = others[(study.line ?? 0) - 1] ?? moves ?? [];
  const explorer = await createExplorer({
    variant,
    startPosition,
    moves: shown,
    ply: Math.min(study.ply ?? shown.length, shown.length),
    lineFrom: variations.lineFrom,
    label: "Board",
  });
  const position = copyable("Position", "");
  explorer.line.follow((now) => {
    position.value = now.view.position ?? "";
    const line = variations.visit(now, explorer.go);
    const [main, ...others] = variations.lines();
    const ply = now.ply < now.moves.length ? now.ply : undefined;
    if (!signal.aborted)
      rewriteAddress(addressOf({ variant, startPosition, moves: main, times: notesOn(main).times, others, line, ply }));
  });
  function clear() {
    variations.clear();
    return explorer.go([]);
  }
  const playOn = () =>
    navigate(`/play/computer?${new URLSearchParams({ variant: variantInfo(variant).code, position: position.value })}`);
  const text = field("Record or position", {
    rows: 4,
    value: carriedText,
    hint: `A game from this site or another, or a plain list of moves such as ${variantInfo(variant).exampleMove}.`,
  });
  carriedText = "";
  /** @param {Api.Variant} chosen */
  function changeGame(chosen) {
    carriedText = text.value;
    return navigate(addressOf({ variant: chosen }));
  }
  const importer = disclosure("Paste a record", pasteForm(text, variant));
  importer.open = !moves;

  return h(
    "div.table",
    h("div.stage", explorer.board),
    h(
      "div.panel",
      h("div.panel-head", h("h1", "Analysis board")),
      h(
        "div.actions",
        explorer.status,
        row(button("Clear", clear), isOffered(variant) && mayStartGames() && button("Play it out with a bot", playOn)),
      ),
      explorer.createMoveList(signal, notesOn),
      variations,
      variantChoice(variant, changeGame),
      importer,
      disclosure("Open a file", fileForm(variant)),
      position,
    ),
  );
}
