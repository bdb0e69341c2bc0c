import { WHITE } from "../game/sides.js";
import { h, patch, svg } from "../ui/dom.js";
import { moveTimeText } from "../ui/format.js";
import { lastPlayedIndex, PASS, pastPass, sideToMove } from "./position.js";

/** @type {Partial<Record<Api.Verdict, string>>} */
const MARKS = { VERDICT_INACCURACY: "?!", VERDICT_MISTAKE: "?", VERDICT_BLUNDER: "??" };

const TAKES_KEYS = "input:not([type=checkbox]), textarea, select, dialog";

/**
 * @typedef {object} Notes Each counts from the first move.
 * @property {Api.Review} [review]
 * @property {number[]} [times] In seconds.
 * @property {number[]} [forks] The indexes of the moves in whose place others have been tried.
 */

/**
 * The moves of a game, with buttons and keys that step through them.
 * @param {{ startPosition?: string, signal: AbortSignal, onSelect: (ply: number) => unknown, onFlip?: () => void }} options
 */
export function createMoveList({ startPosition, signal, onSelect, onFlip }) {
  const list = h("div.moves", { role: "group", "aria-label": "Moves" });
  const skipped = sideToMove(startPosition) === WHITE ? 1 : 0;
  /** @type {string[]} */
  let moves = [];
  let ply = 0;

  /** @param {number} to */
  function select(to) {
    // Counted at once, so that a key held down does not wait for each position.
    ply = pastPass(moves, Math.max(0, Math.min(to, moves.length)));
    return onSelect(ply);
  }

  const steps = [
    ...(onFlip
      ? [{ key: "f", name: "Flip the board", icon: "M8 19V5M4 9l4-4 4 4M16 5v14m-4-4 4 4 4-4", act: onFlip }]
      : []),
    { key: "Home", name: "First move", icon: "M7 6v12M17 6l-6 6 6 6", act: () => select(0) },
    { key: "ArrowLeft", name: "Previous move", icon: "M15 6l-6 6 6 6", act: () => select(lastPlayedIndex(moves, ply)) },
    { key: "ArrowRight", name: "Next move", icon: "M9 6l6 6-6 6", act: () => select(ply + 1) },
    { key: "End", name: "Last move", icon: "M17 6v12M7 6l6 6-6 6", act: () => select(moves.length) },
  ];
  const buttons = steps.map(({ name, icon, act }) =>
    h(
      "button.quiet",
      { "aria-label": name, title: name, onclick: act },
      svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: icon })),
    ),
  );

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isTyping = event.target instanceof Element && event.target.closest(TAKES_KEYS);
    const step = steps.find(({ key }) => key === event.key);
    if (!step || isTyping || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    step.act();
  }
  addEventListener("keydown", onKey, { signal });

  function revealCurrent() {
    const current = list.querySelector("[aria-current]");
    list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
  }

  return {
    element: h("div.move-list", list, h("div.steps", buttons)),
    /**
     * @param {string[]} shownMoves
     * @param {number} shownPly
     * @param {Notes} [notes]
     */
    show(shownMoves, shownPly, { review, times = [], forks = [] } = {}) {
      [moves, ply] = [shownMoves, shownPly];
      const current = lastPlayedIndex(moves, ply);
      const firstEntry = list.firstChild;
      const entries = moves.map((move, index) => {
        const mark = MARKS[review?.moves?.[index]?.verdict ?? "VERDICT_FINE"];
        const time = index < times.length && moveTimeText(times[index]);
        // One stop for the Tab key. The arrows reach the rest.
        const tabindex = index === Math.max(current, pastPass(moves, 0)) ? 0 : -1;
        return [
          (index + skipped) % 2 === 0 && h("span.number", (index + skipped) / 2 + 1),
          move === PASS
            ? h("span.move.pass", move)
            : h(
                forks.includes(index) ? "button.move.fork" : "button.move",
                { "aria-current": index === current && "step", tabindex, onclick: () => select(index + 1) },
                { "data-time": time, title: time && `Took ${time}` },
                move,
                mark && h("b.loss", mark),
              ),
        ];
      });
      const gap = skipped > 0 && [h("span.number", 1), h("span.move", "…")];
      patch(list, moves.length ? [gap, ...entries] : h("p.muted", "No moves yet."));
      // A game is read again every few seconds, which must not scroll the list from under its reader.
      if (list.firstChild !== firstEntry) requestAnimationFrame(revealCurrent);
    },
  };
}
