// One game as this tab sees it: the server's copy, the move on its way there, and the ply on show.
/** @import { View } from "../board/board.js" */
import { call } from "../api/call.js";
import { watch } from "../api/watch.js";
import { positionAfter } from "../board/referee.js";
import { preferences } from "../preferences.js";
import { createStore } from "../store.js";
import { announce } from "../ui/notices.js";
import { colorOf } from "./sides.js";
import { moveText, outcomeText } from "./words.js";

/**
 * @typedef {object} MatchState
 * @property {Api.Game} game
 * @property {number} receivedAt By `performance.now()`. The clocks count down from then.
 * @property {{ move: string, sent: boolean }} [pending]
 * @property {{ ply: number, view: View }} [past] Set while an earlier position is on show.
 * @property {Api.Review} [review]
 */
/** @typedef {ReturnType<typeof createMatch>} Match */

/** @param {Api.Game} game */
export const plyOf = (game) => game.moves?.length ?? 0;

/** @param {Api.ReviewedMove} move */
export const isFaulty = ({ verdict }) => verdict !== "VERDICT_FINE";

/**
 * @param {Api.Game} before
 * @param {Api.Game} game
 */
function announceChange(before, game) {
  // A conditional reply arrives together with the move that it answers.
  const unheard = game.moves?.slice(plyOf(before), -1) ?? [];
  if (unheard.length) announce(`${unheard.join(", ")}.`);
  if (game.takebackCount !== before.takebackCount) announce("A move was taken back.");
  else if (plyOf(game) > plyOf(before)) announce(moveText({ ...game, lastMove: game.moves?.at(-1) }));
  if (game.outcome && !before.outcome) announce(outcomeText(game.outcome));
}

/**
 * @param {Api.Game} first
 * @param {AbortSignal} signal
 */
export function createMatch(first, signal) {
  const gameId = first.id;
  const state = createStore(/** @type {MatchState} */ ({ game: first, receivedAt: performance.now() }));
  /** @param {Partial<MatchState>} change */
  const update = (change) => state.set({ ...state.get(), ...change });
  const ended = new AbortController();
  let latestStep = 0;

  /** @param {{ game?: Api.Game }} reply */
  function accept({ game }) {
    const before = state.get().game;
    if (!game || (game.version ?? 0) < (before.version ?? 0)) return;
    const movedOn =
      plyOf(game) !== plyOf(before) || game.takebackCount !== before.takebackCount || game.turn !== before.turn;
    announceChange(before, game);
    if (game.outcome) ended.abort();
    // A player is brought back to the present, since their clock may be running. A spectator may go on looking.
    const staysInPast = !colorOf(game) && game.takebackCount === before.takebackCount;
    update({
      game,
      receivedAt: performance.now(),
      ...(movedOn && { pending: undefined }),
      ...(movedOn && !staysInPast && { past: undefined }),
    });
  }

  /** @param {string} move */
  async function send(move) {
    const { game } = state.get();
    const pending = { move, sent: true };
    update({ pending });
    try {
      accept(await call("Game/MakeMove", { gameId, move, ply: plyOf(game), takebackCount: game.takebackCount ?? 0 }));
    } finally {
      if (state.get().pending === pending) update({ pending: undefined });
    }
  }

  if (!first.outcome) watch("Game/WatchGame", { gameId }, AbortSignal.any([signal, ended.signal]), accept);

  return {
    gameId,
    myColor: colorOf(first),
    state,
    update,
    accept,
    send,
    /** @param {string} move */
    play: (move) => (preferences.get().confirmMoves ? update({ pending: { move, sent: false } }) : send(move)),
    /** @param {number} ply */
    async stepTo(ply) {
      const step = ++latestStep;
      const { game } = state.get();
      const view = await positionAfter(game, game.moves?.slice(0, ply) ?? []);
      if (step !== latestStep) return;
      update({ past: ply < plyOf(state.get().game) ? { ply, view } : undefined });
      announce(moveText(view));
    },
  };
}

/**
 * What the board should show.
 * @param {MatchState} state
 * @returns {View}
 */
export function viewOf({ game, pending, past, review }) {
  const judged = review?.moves?.[(past?.ply ?? plyOf(game)) - 1];
  const suggestedMove = judged && isFaulty(judged) ? judged.bestLine?.[0] : undefined;
  if (past) return { ...past.view, legalMoves: [], suggestedMove };
  const mayMove = !pending && game.turn === colorOf(game);
  return {
    ...game,
    lastMove: game.moves?.at(-1),
    pendingMove: pending?.move,
    suggestedMove,
    legalMoves: mayMove ? game.legalMoves : [],
  };
}
