// One go at a puzzle. The server judges each move, and says where the moves lead.
/** @import { View } from "../board/board.js" */
import { call } from "../api/call.js";
import { me } from "../api/login.js";
import { pause } from "../api/wait.js";
import { lastPlayedIndex, PASS, pastPass } from "../board/position.js";
import { ensureAccount } from "../guest.js";
import { mayStartGames } from "../site.js";
import { createStore } from "../store.js";

/** How long a move stays on show before the next is played, or a wrong one is taken back. */
const BEAT_MS = 600;

/**
 * @typedef {object} Attempt
 * @property {string[]} moves Those found so far or, once it has ended, the solution.
 * @property {number} ply How many of them the board shows.
 * @property {Api.ValidateMovesResponse} line Where they lead.
 * @property {boolean} [isBusy]
 * @property {string} [pendingMove]
 * @property {Api.PuzzleVerdict} [verdict]
 * @property {Api.TryPuzzleResponse} [score] The latest reply that gave a rating.
 */

/** @param {Attempt} attempt */
export const hasEnded = ({ verdict }) => verdict === "PUZZLE_VERDICT_SOLVED" || verdict === "PUZZLE_VERDICT_GIVEN_UP";

/**
 * @param {Api.Puzzle} puzzle
 * @param {Attempt} attempt
 * @returns {View & { passed: boolean }}
 */
export function viewOf(puzzle, attempt) {
  const { moves, ply, line, isBusy, pendingMove, verdict } = attempt;
  const played = line.steps?.[lastPlayedIndex(moves, ply)];
  const isLatest = ply === moves.length;
  const mayMove = isLatest && !isBusy && !hasEnded(attempt);
  return {
    position: line.steps?.[ply - 1]?.position ?? puzzle.position,
    lastMove: played?.move,
    capturedSquares: played?.capturedSquares,
    passed: moves[ply - 1] === PASS,
    pendingMove,
    legalMoves: mayMove ? line.legalMoves : undefined,
    captureRequired: mayMove && line.captureRequired,
    suggestedMove: verdict === "PUZZLE_VERDICT_GIVEN_UP" ? moves[ply] : undefined,
    outcome: isLatest ? line.outcome : undefined,
  };
}

/**
 * @param {Api.Puzzle} puzzle
 * @param {AbortSignal} signal
 */
export async function createAttempt(puzzle, signal) {
  /** @param {string[]} moves */
  const lineOf = (moves) =>
    call("Rules/ValidateMoves", { variant: puzzle.variant, startPosition: puzzle.position, moves, withSteps: true });
  const state = createStore(/** @type {Attempt} */ ({ moves: [], ply: 0, line: await lineOf([]) }));
  /** @param {Partial<Attempt>} change */
  const update = (change) => signal.aborted || state.set({ ...state.get(), ...change });
  let isSteppedByHand = false;

  async function playOn() {
    while (state.get().ply < state.get().moves.length) {
      await pause(BEAT_MS, signal);
      if (signal.aborted || isSteppedByHand) return;
      update({ ply: pastPass(state.get().moves, state.get().ply + 1) });
    }
  }

  /** @param {string} [move] None gives up. */
  async function judge(move) {
    // A rating and a streak need an account, but a puzzle does not.
    if (!me() && mayStartGames()) await ensureAccount().catch(() => {});
    const before = state.get().moves;
    const tried = move ? [...before, move] : before;
    const reply = await call("Puzzle/TryPuzzle", { puzzleId: puzzle.id, moves: tried, giveUp: !move });
    const { verdict, moves = [] } = reply;
    const score = reply.rating ? reply : state.get().score;
    if (verdict === "PUZZLE_VERDICT_WRONG") {
      update({ verdict, score });
      return pause(BEAT_MS, signal);
    }
    const line = await lineOf(moves);
    update({ verdict, score, moves, line, ply: pastPass(moves, tried.length), pendingMove: undefined });
    if (move) await playOn();
  }

  /** @param {string} [move] */
  async function submit(move) {
    if (state.get().isBusy) return;
    update({ isBusy: true, pendingMove: move, verdict: undefined });
    try {
      await judge(move);
    } finally {
      update({ isBusy: false, pendingMove: undefined });
    }
  }

  return {
    state,
    /** @param {string} move */
    play: (move) => submit(move),
    giveUp: () => submit(),
    /** @param {number} ply Of the solution. */
    stepTo(ply) {
      isSteppedByHand = true;
      update({ ply });
    },
  };
}
