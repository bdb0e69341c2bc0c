// One side's mistakes in a reviewed game, each to be tried again.
/** @import { Judgement } from "../analysis/retry.js" */
/** @import { Page } from "../router.js" */
/** @import { Content } from "../ui/dom.js" */
import { parseCount } from "../analysis/address.js";
import { refusalText } from "../analysis/evaluation.js";
import { judgeRetry } from "../analysis/retry.js";
import { call } from "../api/call.js";
import { me } from "../api/login.js";
import { pause } from "../api/wait.js";
import { createBoard } from "../board/board.js";
import { positionAfter } from "../board/referee.js";
import { mistakesOf, reviewButton, reviewOf, whenReviewed } from "../game/reviews.js";
import { BLACK, colorName, colorOf, plyOf, WHITE } from "../game/sides.js";
import { accountNeededPage } from "../gate.js";
import { refresh } from "../router.js";
import { mayStartGames } from "../site.js";
import { createStore } from "../store.js";
import { button, linkButton, row } from "../ui/controls.js";
import { h, link, patch } from "../ui/dom.js";
import { enumText } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { facts, narrowPage } from "../ui/layout.js";
import { loadVariants } from "../variants.js";

/** How long a move that is not good enough stays on the board. */
const BEAT_MS = 600;

/** @type {Record<Judgement, string>} */
const WORDS = {
  best: "Yes, that is the engine’s choice.",
  good: "Yes, that is about as good as the engine’s choice.",
  better: "That is better, but there is a stronger move. Try again.",
  same: "That was the move in the game. Try another.",
  weak: "That is no better. Try again.",
};

/**
 * @typedef {object} Try
 * @property {string} [move] On the board.
 * @property {Awaited<ReturnType<typeof positionAfter>>} [reached] By a good move.
 * @property {Judgement} [judgement]
 * @property {boolean} [isShown] The answer.
 * @property {Content} [problem]
 */

/**
 * @param {Api.Game} game
 * @param {Parameters<typeof judgeRetry>[1]} mistake
 * @param {(look: "primary" | "") => HTMLElement} wayOn
 * @param {AbortSignal} signal
 */
async function createRetry(game, mistake, wayOn, signal) {
  const { ply, color, reviewed } = mistake;
  const before = game.moves?.slice(0, ply) ?? [];
  const view = await positionAfter(game, before);
  const state = createStore(/** @type {Try} */ ({}));
  const board = createBoard({ variant: game.variant, label: "Board", viewer: color, onMove: play });
  const [status, controls] = [h("div", { role: "status" }), row()];
  const answerButton = button("Show the answer", () => state.set({ isShown: true }));

  /** @param {string} move */
  async function play(move) {
    state.set({ move });
    /** @param {Try} next The answer may have been asked for meanwhile. */
    const settle = (next) => state.get().move === move && state.set(next);
    try {
      const judgement = await judgeRetry(game, mistake, move);
      if (judgement === "best" || judgement === "good")
        return settle({ judgement, reached: await positionAfter(game, [...before, move]) });
      settle({ move, judgement });
      await pause(BEAT_MS, signal);
      settle({ judgement });
    } catch (error) {
      settle({ problem: refusalText(error) });
    }
  }

  function drawStatus() {
    const { move, reached, judgement, isShown, problem } = state.get();
    const fault = enumText(reviewed.verdict, "VERDICT").toLowerCase();
    const task = `${reviewed.move} was a ${fault}. Find a better move for ${colorName(color)}.`;
    const [best, ...sequel] = reviewed.bestLine?.slice(0, 3) ?? [];
    const answer = isShown && `The engine plays ${best}${sequel.length ? `, and expects ${sequel.join(" ")}` : ""}.`;
    const text = problem ?? (answer || (judgement ? WORDS[judgement] : move ? "The engine is thinking…" : task));
    const look = reached ? "good" : judgement ? "bad" : "";
    const sign = reached ? "check" : judgement ? "cross" : "puzzle";
    patch(status, h(`p.verdict.${look}`, icon(sign), h("span.status", board.remark.get() ?? text)));
  }

  state.follow(({ move, reached, judgement, isShown }) => {
    const suggestedMove = isShown ? reviewed.bestLine?.[0] : undefined;
    const legalMoves = move ? [] : view.legalMoves;
    board.show(
      reached
        ? { ...reached, legalMoves: [], captureRequired: false }
        : { ...view, legalMoves, pendingMove: move, suggestedMove },
    );
    drawStatus();
    const hadFocus = document.activeElement === answerButton;
    const next = wayOn(reached || isShown ? "primary" : "");
    patch(controls, !isShown && judgement !== "best" && answerButton, next);
    if (hadFocus && isShown) next.focus();
  });
  board.remark.follow(drawStatus);
  return { board, status, controls };
}

/** @type {Page} */
export async function mistakes({ key: gameId, query, signal }) {
  const { game } = await call("Game/GetGame", { gameId });
  await loadVariants(game.variant);
  const named = /** @type {const} */ ([BLACK, WHITE]).find(
    (side) => colorName(side).toLowerCase() === query.get("side"),
  );
  const color = named ?? colorOf(game) ?? BLACK;
  const title = color === colorOf(game) ? "Your mistakes" : `${colorName(color)}’s mistakes`;
  const back = link(`/game/${gameId}`, "Back to the game");
  if (!game.outcome || !plyOf(game))
    return narrowPage(title, h("p", "Only a game that was played to its end has a review."), h("p", back));
  const review = reviewOf(gameId);
  if (!review) {
    if (!me() && !mayStartGames()) return accountNeededPage();
    whenReviewed(gameId, signal, refresh);
    const ask = h("div.review", reviewButton(gameId, signal));
    return narrowPage(title, h("div.stack", h("p", "The engine must first find them."), ask, h("p", back)));
  }
  const plies = mistakesOf(game, review, color);
  if (!plies.length) return narrowPage(title, h("p", "The engine found none."), h("p", back));

  const index = Math.min(Math.max((parseCount(query.get("number")) ?? 1) - 1, 0), plies.length - 1);
  const ply = plies[index];
  const next = `/game/${gameId}/mistakes?${new URLSearchParams({ ...Object.fromEntries(query), number: `${index + 2}` })}`;
  /** @param {"primary" | ""} look */
  const wayOn = (look) =>
    index + 1 < plies.length ? linkButton(next, "Next mistake", look) : linkButton(`/game/${gameId}`, "Finish", look);
  const mistake = { ply, color, reviewed: review.moves?.[ply] ?? {} };
  const { board, status, controls } = await createRetry(game, mistake, wayOn, signal);
  return h(
    "div.puzzle",
    h("div.puzzle-head", h("h1", title), h("p.muted", `${index + 1} of ${plies.length}`)),
    board,
    h(
      "div.panel",
      status,
      controls,
      h("p.game-links", facts(link(`/analysis?game=${gameId}&ply=${ply}`, "Analyse this position"), back)),
    ),
  );
}
