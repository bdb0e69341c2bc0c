// One game as this tab sees it: the server's copy, the move on its way there, and the ply on show.
/** @import { View } from "../board/board.js" */
/** @import { LastMove } from "../board/referee.js" */
import { reachable } from "../api/connection.js";
import { pause } from "../api/wait.js";
import { lastPlayed, lastPlayedIndex, PASS, pastPass, squaresOf } from "../board/position.js";
import { createReplay, effectsIn, lastMoveOf, positionAfter } from "../board/referee.js";
import { preferences } from "../preferences.js";
import { createStore } from "../store.js";
import { announce } from "../ui/notices.js";
import { variantInfo } from "../variants.js";
import { declinedOffer } from "./declined.js";
import { followGame } from "./follow.js";
import { moveReply, sendMove, unsentMoveIn, unsentMoves } from "./outbox.js";
import { colorOf, plyOf } from "./sides.js";
import { choicesText, moveText, outcomeText, sentences } from "./words.js";

/**
 * @typedef {object} MatchState
 * @property {Api.Game} game
 * @property {number} receivedAt By `performance.now()`. The clocks count down from then.
 * @property {number} [cutOffAt] When the server was lost since then. The clocks stand still from there.
 * @property {{ move: string, sent: boolean, isSlow?: boolean }} [pending]
 * @property {{ move: string, ply: number }} [sentHere] The latest move that this page sent.
 * @property {string} [premove] It is sent when the turn comes, if it is legal then.
 * @property {{ position?: string, steps?: Api.Step[] }} [effects] Of the legal moves in that position.
 * @property {Api.Offer} [declined] The player's own, until they move.
 * @property {Api.RatingChange} [ratingChange] The player's own.
 * @property {{ ply: number, view: View }} [past] Set while an earlier position is on show.
 * @property {{ position?: string, squares?: string[] }} [beforePass] The captures that a pass has wiped from the game.
 * @property {Api.Review} [review]
 */
/** @typedef {ReturnType<typeof createMatch>} Match */

/** How long a move may be on its way before that is worth a word. */
const SLOW_MS = 700;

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
  if (move) return shown?.sent && shown.move === move ? shown : { move, sent: true };
  return shown?.sent ? undefined : shown;
}

/**
 * Only in a live game, since a slow one has conditional moves, and not for a player who confirms each move.
 * @param {Pick<MatchState, "game" | "pending">} state
 */
const mayPremove = ({ game, pending }) =>
  game.speed === "SPEED_LIVE" &&
  !game.outcome &&
  !preferences.get().confirmMoves &&
  (game.turn !== colorOf(game) || Boolean(pending?.sent));

/**
 * What the pending move does, if the server has told.
 * @param {MatchState} state
 */
export const pendingEffectIn = ({ game, pending, effects }) =>
  effects?.position === game.position ? effects?.steps?.find(({ move }) => move === pending?.move) : undefined;

/**
 * @param {Api.Game} first
 * @param {AbortSignal} signal
 * @param {number} [receivedAt] When `first` came, if that was a while ago.
 */
export function createMatch(first, signal, receivedAt = performance.now()) {
  const [gameId, myColor] = [first.id, colorOf(first)];
  const state = createStore(/** @type {MatchState} */ ({ game: first, receivedAt }));
  const replay = createReplay(first);
  /** @param {Partial<MatchState>} change */
  const update = (change) => state.set({ ...state.get(), ...change });
  const ended = new AbortController();
  let latestStep = 0;
  let turnBeganAt = receivedAt;
  /** Keeps the announcements in order, although some wait for the server. */
  let announced = Promise.resolve();

  /** @param {Api.Game} game */
  async function recoverCaptures(game) {
    if (game.moves?.at(-1) !== PASS) return;
    const { capturedSquares: squares } = await lastMoveIn(game);
    if (game.position === state.get().game.position) update({ beforePass: { position: game.position, squares } });
  }

  async function learnEffects() {
    const { game, pending } = state.get();
    if (!myColor || game.turn !== myColor || pending?.sent) return;
    const steps = await effectsIn(game);
    if (game.position === state.get().game.position) update({ effects: { position: game.position, steps } });
  }

  /** @param {string} move */
  function playPremove(move) {
    if (state.get().game.legalMoves?.includes(move)) return send(move);
    announced = announced.then(() => announce("Your premove is not legal now, and was dropped."));
  }

  /** @param {{ game?: Api.Game }} reply */
  function accept({ game }) {
    const { game: before, pending: shown, premove, declined } = state.get();
    if (game?.id !== gameId) return;
    if (isOlder(game, before)) {
      // The computer's refusal can overtake the reply to the offer.
      const missed = declinedOffer(game, before);
      if (missed) update({ declined: missed });
      return;
    }
    const movedOn =
      plyOf(game) !== plyOf(before) || game.takebackCount !== before.takebackCount || game.turn !== before.turn;
    if (movedOn) turnBeganAt = performance.now();
    announced = announced.then(() => announceChange(before, game));
    if (game.outcome) ended.abort();
    // A player is brought back to the present, since their clock may be running. A spectator may go on looking.
    const isTakenBack = game.takebackCount !== before.takebackCount;
    const staysInPast = !myColor && !isTakenBack;
    const pending = pendingIn(game, movedOn ? undefined : shown);
    const isPremoveDue = movedOn && !isTakenBack && game.turn === myColor && !pending;
    update({
      game,
      receivedAt: performance.now(),
      cutOffAt: undefined,
      pending,
      premove: !isTakenBack && mayPremove({ game, pending }) ? premove : undefined,
      declined: declinedOffer(before, game) ?? declined,
      ...(movedOn && !staysInPast && { past: undefined }),
    });
    if (premove && isPremoveDue) playPremove(premove);
    if (!movedOn) return;
    recoverCaptures(game);
    learnEffects();
  }

  /** @param {string} move */
  function send(move) {
    const { game } = state.get();
    const delivery = sendMove(game, move, performance.now() - turnBeganAt);
    update({ sentHere: { move, ply: plyOf(game) }, declined: undefined });
    return delivery;
  }

  function followOutbox() {
    const { game, pending: shown, premove } = state.get();
    const pending = pendingIn(game, shown);
    // A premove goes with the move before it, if that is refused.
    update({ pending, premove: mayPremove({ game, pending }) ? premove : undefined });
  }

  /** @param {MatchState} now */
  async function noticeSlowMove({ pending }) {
    if (!pending?.sent || pending.isSlow) return;
    await pause(SLOW_MS, signal);
    if (state.get().pending === pending) update({ pending: { ...pending, isSlow: true } });
  }

  moveReply.follow((reply) => (reply.game?.version ?? 0) > (state.get().game.version ?? 0) && accept(reply), signal);
  unsentMoves.follow(followOutbox, signal);
  state.follow(noticeSlowMove, signal);
  reachable.follow((yes) => yes || update({ cutOffAt: state.get().cutOffAt ?? performance.now() }), signal);
  recoverCaptures(first);
  learnEffects();
  if (!first.outcome) followGame(first, AbortSignal.any([signal, ended.signal]), accept);

  return {
    gameId,
    myColor,
    state,
    update,
    accept,
    send,
    /** @param {string} move */
    play: (move) => (preferences.get().confirmMoves ? update({ pending: { move, sent: false } }) : send(move)),
    /** @param {string} [premove] None cancels it. */
    setPremove(premove) {
      if (premove === state.get().premove) return;
      update({ premove });
      announce(premove ? `Premove ${squaresOf(premove).join(" to ")}. Escape cancels.` : "The premove is cancelled.");
    },
    /** @param {number} wantedPly */
    async stepTo(wantedPly) {
      const step = ++latestStep;
      const { game } = state.get();
      const ply = pastPass(game.moves ?? [], wantedPly);
      const view = await replay(game.moves ?? [], ply);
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
export function viewOf(state) {
  const { game, pending, premove, past, beforePass, review } = state;
  const judged = review?.moves?.[lastPlayedIndex(game.moves, past?.ply)];
  const suggestedMove = judged && isFaulty(judged) ? judged.bestLine?.[0] : undefined;
  if (past) return { ...past.view, legalMoves: [], suggestedMove };
  const mayMove = !pending && game.turn === colorOf(game);
  return {
    ...game,
    lastMove: lastPlayed(game.moves),
    capturedSquares: beforePass?.position === game.position ? beforePass?.squares : game.capturedSquares,
    pendingMove: pending?.move,
    pendingEffect: pendingEffectIn(state),
    premover: mayPremove(state) ? colorOf(game) : undefined,
    premove,
    suggestedMove,
    legalMoves: mayMove ? game.legalMoves : [],
  };
}
