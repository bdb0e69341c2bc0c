// The opening explorer: the moves that have been played from a position, and how those games ended.
/** @import { Explorer } from "../board/explorer.js" */
import { call } from "../api/call.js";
import { createSavedStore, createStore } from "../store.js";
import { h, listen, patch } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { disclosure } from "../ui/layout.js";
import { problemOf } from "../ui/notices.js";
import { createLookup } from "./lookup.js";

/** A narrower part of a bar has no room for its number. */
const LABELLED_FROM = 25;

const wasOpen = createSavedStore("openings", false);

/** @param {Api.OpeningResults | undefined} results */
function resultsCell({ blackWins = 0, draws = 0, whiteWins = 0 } = {}) {
  const total = blackWins + draws + whiteWins;
  if (!total) return h("td.muted", "None");
  const parts = Object.entries({ black: blackWins, drawn: draws, white: whiteWins }).map(([name, count]) => {
    const percent = Math.round((100 * count) / total);
    const part = h(`span.${name}`, percent >= LABELLED_FROM && `${percent}%`);
    part.style.flexGrow = `${count}`;
    return part;
  });
  const label = `Black won ${blackWins}, White won ${whiteWins}, ${draws} drawn`;
  return h("td", plural(total, "game"), h("div.results", { role: "img", "aria-label": label, title: label }, parts));
}

/**
 * @param {Api.OpeningMove[]} moves
 * @param {(move: string) => unknown} play
 */
function drawTable(moves, play) {
  const head = ["Move", "People on this site", "Engine against itself"].map((name) => h("th", { scope: "col" }, name));
  // The button is the keyboard's way to the row's click.
  const rows = moves.map(({ move = "", site, selfPlay }) =>
    h("tr", { onclick: () => play(move) }, h("td", h("button", move)), resultsCell(site), resultsCell(selfPlay)),
  );
  return [
    h("table", h("thead", h("tr", head)), h("tbody", rows)),
    h("p.muted", "Each bar shows Black’s wins, the draws and White’s wins."),
  ];
}

/**
 * @param {Explorer} explorer
 * @param {AbortSignal} signal
 */
export function createOpenings(explorer, signal) {
  const isOpen = createStore(wasOpen.get());
  const ask = (/** @type {string[]} */ moves) => call("Record/ExploreOpening", { ...explorer.start, moves });
  const body = h("div.openings", { role: "group", "aria-label": "Moves played here", tabindex: -1 });
  const element = disclosure("Opening explorer", body);
  element.open = isOpen.get();
  listen(element, "toggle", () => {
    isOpen.set(element.open);
    wasOpen.set(element.open);
  });

  /** @param {string} move */
  function play(move) {
    // The row goes with its position.
    body.focus({ preventScroll: true });
    return explorer.playOn([move]);
  }

  createLookup(explorer, isOpen, ask, signal).follow(({ reply, error }) => {
    const isWaiting = !reply && !error && !explorer.line.get().view.outcome;
    // The page must not jump up and down between two positions.
    body.style.minHeight = isWaiting ? `${body.offsetHeight}px` : "";
    const none = "No game is known from here. The explorer covers the first 16 moves from the usual start.";
    const remark = error ? problemOf(error) : isWaiting ? "Looking…" : none;
    patch(body, reply?.moves ? drawTable(reply.moves, play) : h("p.muted", remark));
  });
  return element;
}
