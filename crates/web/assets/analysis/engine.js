// The engine beside the analysis board: its switch, its score as a bar and in words, and its best line to play.
/** @import { Explorer } from "../board/explorer.js" */
import { me } from "../api/login.js";
import { PASS } from "../board/position.js";
import { returningHere } from "../gate.js";
import { ensureAccount } from "../guest.js";
import { mayStartGames } from "../site.js";
import { createSavedStore, createStore } from "../store.js";
import { button } from "../ui/controls.js";
import { h, link, patch } from "../ui/dom.js";
import { checkbox } from "../ui/form.js";
import { blackChancesAfter, evaluate, refusalText, scoreText } from "./evaluation.js";
import { createLookup } from "./lookup.js";

const MOVES_SHOWN = 5;

const wasOn = createSavedStore("engine", false);

/**
 * @param {Explorer} explorer
 * @param {AbortSignal} signal
 */
export function createEngine(explorer, signal) {
  if (!me() && !mayStartGames())
    return { element: h("p.muted", link(returningHere("/login"), "Log in"), " to use the engine."), bar: undefined };
  // Only a press makes a visitor a guest.
  const isOn = createStore(wasOn.get() && Boolean(me()));
  const answer = createLookup(explorer, isOn, (moves) => evaluate(explorer.start, moves), signal);
  const toggle = checkbox("Engine", isOn.get(), turn);
  const share = h("div");
  const bar = h("div.eval-bar", { "aria-hidden": "true" }, share);
  const verdict = h("span.score");
  const bestLine = h("div.best-line", { role: "group", "aria-label": "Best line", tabindex: -1 });
  const problem = h("p.muted", { role: "status" });

  /** @param {boolean} isChecked */
  async function turn(isChecked) {
    try {
      if (isChecked) await ensureAccount();
    } catch (error) {
      toggle.value = false;
      throw error;
    } finally {
      isOn.set(toggle.value && Boolean(me()));
      wasOn.set(isOn.get());
    }
  }

  /** @param {string[]} moves */
  function lineButton(moves) {
    const move = moves[moves.length - 1];
    if (move === PASS) return h("i", move);
    return button(move, () => {
      // The button goes with its position.
      bestLine.focus({ preventScroll: true });
      return explorer.playOn(moves);
    });
  }

  function draw() {
    const { outcome } = explorer.line.get().view;
    const { reply, error } = isOn.get() ? answer.get() : {};
    const moves = reply?.bestLine?.slice(0, MOVES_SHOWN) ?? [];
    const chances = outcome ? blackChancesAfter(outcome) : reply && (reply.score?.blackChances ?? 0);
    // While the engine thinks, the bar stays where it was.
    if (chances !== undefined) share.style.width = `${chances * 100}%`;
    bar.classList.toggle("off", !isOn.get() || Boolean(error));
    patch(verdict, isOn.get() && !outcome && !error && (reply ? scoreText(reply.score) : "Thinking…"));
    patch(
      bestLine,
      moves.map((_, index) => lineButton(moves.slice(0, index + 1))),
    );
    bestLine.hidden = !isOn.get() || Boolean(error);
    patch(problem, Boolean(error) && refusalText(error));
    explorer.suggest(moves[0]);
  }
  answer.follow(draw);

  const head = h("div.engine-head", toggle, h("span", { role: "status" }, verdict));
  return { element: h("div.engine", head, bestLine, problem), bar };
}
