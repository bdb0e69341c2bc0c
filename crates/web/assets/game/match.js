// One game as this tab sees it: the server's copy, the move on its way there, and the ply on show.
/** @import { View } from "../board/board.js" */
/** @import { LastMove } from "../board/referee.js" */
import { reachable } from "../api/connection.js";
import { lastPlayed, lastPlayedIndex, PASS, pastPass } from "../board/position.js";
import { lastMoveOf, positionAfter } from "../board/referee.js";
import { preferences } from "../preferences.js";
import { createStore } from "../store.js";
import { announce } from "../ui/notices.js";
import { variantInfo } from "../variants.js";
import { followGame } from "./follow.js";
import { moveReply, sendMove, unsentMoveIn, unsentMoves } from "./outbox.js";
import { colorOf, plyOf } from "./sides.js";
import { choicesText, moveText, outcomeText, sentences } from "./words.js";

/**
 * @typedef {object} MatchState
 * @property {Api.Game} game
 * @property {number} receivedAt By `performance.now()`. The clocks count down from then.
 * @property {number} [cutOffAt] When the server was lost since then. The clocks stand still from there.
 * @property {{ move: string, sent: boolean }} [pending]
 * @property {{ ply: number, view: View }} [past] Set while an earlier position is on show.
 * @property {{ position?: string, squares?: string[] }} [beforePass] The captures that a pass has wiped from the game.
 * @property {Api.Review} [review]
 */
/** @typedef {ReturnType<typeof createMatch>} Match */

/** @param {Api.ReviewedMove} move */
export const isFaulty = ({ verdict }) => verdict !== "VERDICT_FINE";

/**
 * Never fails, since a game can go on without the details.
 * @param {Api.Game} game
 * @returns {Promise<LastMove>}
 */
function lastMoveIn(game) {
  const { moves = [], capturedSquares } = game;
  const plain = { lastMove: lastPlayed(moves), capturedSquares, passed: moves.at(-1) === PASS };
  return lastMoveOf(game, moves, game).catch(() => plain);
}

/**
 * @param {Api.Game} before
 * @param {Api.Game} game
 */
async function announceChange(before, game) {
  const [info, myColor] = [variantInfo(game.variant), colorOf(game)];
  const choices = game.turn === myColor && choicesText(info, game);
  if (game.takebackCount !== before.takebackCount) announce(sentences("A move was taken back.", choices));
  else if (plyOf(game) > plyOf(before)) {
    // A conditional reply arrives together with the move that it answers.
    const moves = game.moves ?? [];
    for (let ply = plyOf(before); ply < lastPlayedIndex(moves); ply = pastPass(moves, ply + 1)) {
      const view = await positionAfter(game, moves.slice(0, pastPass(moves, ply + 1))).catch(() => undefined);
      announce(view ? moveText(info, view, myColor) : `${moves[ply]}.`);
    }
    announce(sentences(moveText(info, { ...game, ...(await lastMoveIn(game)) }, myColor), choices));
  }
  if (game.outcome && !before.outcome) announce(outcomeText(game));
}

/**
 * Replies can overtake each other, and the clocks change without a new version.
 * @param {Api.Game} game
 * @param {Api.Game} other
 */
const isOlder = (game, other) =>
  ((game.version ?? 0) - (other.version ?? 0) ||
    Date.parse(game.clocks?.asOf ?? "") - Date.parse(other.clocks?.asOf ?? "")) < 0;

/**
 * The move that is on its way, or else the one that awaits the player's confirmation.
 * @param {Api.Game} game
 * @param {MatchState["pending"]} shown
 */
function pendingIn(game, shown) {
  const move = unsentMoveIn(game);
  if (move) return { move, sent: true };
  return shown?.sent ? undefined : shown;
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
  /** Keeps the announcements in order, although some wait for the server. */
  let announced = Promise.resolve();

  /** @param {Api.Game} game */
  async function recoverCaptures(game) {
    if (game.moves?.at(-1) !== PASS) return;
    const { capturedSquares: squares } = await lastMoveIn(game);
    if (game.position === state.get().game.position) update({ beforePass: { position: game.position, squares } });
  }

  /** @param {{ game?: Api.Game }} reply */
  function accept({ game }) {
    const { game: before, pending } = state.get();
    if (game?.id !== gameId || isOlder(game, before)) return;
    const movedOn =
      plyOf(game) !== plyOf(before) || game.takebackCount !== before.takebackCount || game.turn !== before.turn;
    announced = announced.then(() => announceChange(before, game));
    if (game.outcome) ended.abort();
    // A player is brought back to the present, since their clock may be running. A spectator may go on looking.
    const staysInPast = !colorOf(game) && game.takebackCount === before.takebackCount;
    update({
      game,
      receivedAt: performance.now(),
      cutOffAt: undefined,
      pending: pendingIn(game, movedOn ? undefined : pending),
      ...(movedOn && !staysInPast && { past: undefined }),
    });
    if (movedOn) recoverCaptures(game);
  }

  /** @param {string} move */
  const send = (move) => sendMove(state.get().game, move);

  moveReply.follow((reply) => (reply.game?.version ?? 0) > (state.get().game.version ?? 0) && accept(reply), signal);
  unsentMoves.follow(() => update({ pending: pendingIn(state.get().game, state.get().pending) }), signal);
  reachable.follow((yes) => yes || update({ cutOffAt: state.get().cutOffAt ?? performance.now() }), signal);
  recoverCaptures(first);
  if (!first.outcome) followGame(first, AbortSignal.any([signal, ended.signal]), accept);

  return {
    gameId,
    myColor: colorOf(first),
    state,
    update,
    accept,
    send,
    /** @param {string} move */
    play: (move) => (preferences.get().confirmMoves ? update({ pending: { move, sent: false } }) : send(move)),
    /** @param {number} wantedPly */
    async stepTo(wantedPly) {
      const step = ++latestStep;
      const { game } = state.get();
      const ply = pastPass(game.moves ?? [], wantedPly);
      const view = await positionAfter(game, game.moves?.slice(0, ply) ?? []);
      if (step !== latestStep) return;
      update({ past: ply < plyOf(state.get().game) ? { ply, view } : undefined });
      announce(moveText(variantInfo(game.variant), view));
    },
  };
}

/**
 * What the board should show.
 * @param {MatchState} state
 * @returns {View}
 */
export function viewOf({ game, pending, past, beforePass, review }) {
  const judged = review?.moves?.[lastPlayedIndex(game.moves, past?.ply)];
  const suggestedMove = judged && isFaulty(judged) ? judged.bestLine?.[0] : undefined;
  if (past) return { ...past.view, legalMoves: [], suggestedMove };
  const mayMove = !pending && game.turn === colorOf(game);
  return {
    ...game,
    lastMove: lastPlayed(game.moves),
    capturedSquares: beforePass?.position === game.position ? beforePass?.squares : game.capturedSquares,
    pendingMove: pending?.move,
    suggestedMove,
    legalMoves: mayMove ? game.legalMoves : [],
  };
}
