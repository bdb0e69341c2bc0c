/** @import { Page } from "../router.js" */
/** @import { Study } from "../analysis/address.js" */

import { addressOf, parseCount, recordAddress, resultOf, studyIn } from "../analysis/address.js";
import { createEngine } from "../analysis/engine.js";
import { createOpenings } from "../analysis/openings.js";
import { call } from "../api/call.js";
import { createExplorer } from "../board/explorer.js";
import { positionAfter } from "../board/referee.js";
import { createVariations, sharedLength } from "../board/variations.js";
import { createReview } from "../game/review.js";
import { reviewOf } from "../game/reviews.js";
import { outcomeText } from "../game/words.js";
import { ifStillHere, navigate, rewriteAddress } from "../router.js";
import { isOffered, mayStartGames } from "../site.js";
import { button, row } from "../ui/controls.js";
import { h, link } from "../ui/dom.js";
import { variantChoice } from "../ui/fields.js";
import { copyable, field, fileField, form } from "../ui/form.js";
import { secondsOf } from "../ui/format.js";
import { disclosure } from "../ui/layout.js";
import { loadVariants, variantInfo, variants } from "../variants.js";

const POSITION = /^[a-z\d]+(\/[a-z\d]+)+ [bw]$/i;

/**
 * A link from a game names only the game. The board then writes its moves into the address, and can do without it.
 * @param {URLSearchParams} query
 * @returns {Promise<{ study: Study, game?: Api.Game }>}
 */
async function load(query) {
  const gameId = query.get("game");
  if (!gameId) return { study: studyIn(query) };
  const reading = call("Game/GetGame", { gameId });
  if (query.has("variant")) return { study: studyIn(query), game: (await reading.catch(() => undefined))?.game };
  const { game } = await reading;
  await loadVariants(game.variant);
  const [times, ply] = [game.moveTimes?.map(secondsOf), parseCount(query.get("ply"))];
  return { study: { ...game, gameId, times, result: resultOf(game), ply }, game };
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
  const { study, game } = await load(query);
  const { variant, startPosition, moves, times = [], result, others = [] } = study;
  const gameMoves = game?.moves ?? [];
  /** @param {string[]} line */
  const holdsResult = (line) => result !== undefined && sharedLength(line, moves ?? []) >= result.ply;
  const variations = createVariations([moves ?? [], ...others], startPosition);
  /** @param {string[]} line Its moves have times and verdicts for as long as it follows the game. */
  function notesOn(line) {
    return {
      times: times.slice(0, sharedLength(line, moves ?? [])),
      review: { moves: reviewOf(game?.id)?.moves?.slice(0, sharedLength(line, gameMoves)) },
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
    remarkOn: (played) =>
      played.length === result?.ply && holdsResult(played) ? `The game ended here. ${outcomeText(result)}` : undefined,
    label: "Board",
  });
  const position = copyable("Position", "");
  explorer.line.follow((now) => {
    position.value = now.view.position ?? "";
    const line = variations.visit(now, explorer.go);
    const [main, ...others] = variations.lines();
    const ply = now.ply < now.moves.length ? now.ply : undefined;
    if (!signal.aborted) rewriteAddress(addressOf({ ...study, moves: main, others, line, ply }));
  });
  const engine = createEngine(explorer, signal);
  const moveList = explorer.createMoveList(signal, notesOn);
  /** @type {import("../game/review.js").Viewer} */
  const viewer = {
    stepTo: (ply) => explorer.go(variations.lineFrom(gameMoves), ply),
    followPly: (listener) =>
      explorer.line.follow(({ moves, ply }) => listener(sharedLength(moves, gameMoves) >= ply ? ply : undefined)),
    onReview: moveList.redraw,
  };
  const clear = () => navigate(addressOf({ variant, startPosition }));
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
    "div.table.analysis",
    h("div.stage", explorer.board, engine.bar),
    h(
      "div.panel",
      h("div.panel-head", h("h1", "Analysis board")),
      h("div.actions", explorer.status),
      engine,
      moveList,
      variations,
      createOpenings(explorer, signal),
      game && createReview(game, viewer, signal),
      row(button("Clear", clear), isOffered(variant) && mayStartGames() && button("Play it out with a bot", playOn)),
      variantChoice(variant, changeGame),
      importer,
      disclosure("Open a file", fileForm(variant)),
      position,
    ),
  );
}
