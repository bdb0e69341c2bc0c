import { colorName, opposite } from "../game/sides.js";
import { choicesText, moveText, outcomeText, passText, sentences } from "../game/words.js";
import { createStore } from "../store.js";
import { h, patch } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { variantInfo } from "../variants.js";
import { createBoard } from "./board.js";
import { createMoveList } from "./move-list.js";
import { PASS } from "./position.js";
import { positionAfter } from "./referee.js";

/** @typedef {Awaited<ReturnType<typeof createExplorer>>} Explorer */

/**
 * A board on which one plays both sides, with the server as referee. A forced pass plays itself.
 * @param {object} options
 * @param {Api.Variant} [options.variant]
 * @param {string} [options.startPosition]
 * @param {string[]} [options.moves]
 * @param {number} [options.ply] How many of them are played at first. Without it, all.
 * @param {(moves: string[]) => string[]} [options.lineFrom] Gives the known line that begins with these moves.
 * @param {Api.Color} [options.viewer]
 * @param {(shown: string[]) => string | undefined} [options.remarkOn] For the status, about the moves played so far.
 * @param {string} options.label
 * @param {string} [options.suggestedMove] Marked on the start position.
 */
export async function createExplorer({
  variant,
  startPosition,
  moves = [],
  ply = moves.length,
  lineFrom = (begun) => begun,
  viewer,
  remarkOn,
  label,
  suggestedMove,
}) {
  const board = createBoard({ variant, label, viewer, onMove: play });
  const status = h("p.status");
  const info = variantInfo(variant);
  const line = createStore(await reach(moves, ply));
  const played = () => line.get().moves.slice(0, line.get().ply);
  let latestRequest = 0;
  let isMoving = false;

  /**
   * @param {string[]} moves
   * @param {number} ply
   * @returns {Promise<{ moves: string[], ply: number, view: Awaited<ReturnType<typeof positionAfter>> }>}
   */
  async function reach(moves, ply) {
    const view = await positionAfter({ variant, startPosition }, moves.slice(0, ply));
    if (`${view.legalMoves}` !== PASS) return { moves, ply, view };
    return reach(ply < moves.length ? moves : [...moves, PASS], ply + 1);
  }

  function turnText() {
    const { outcome, position, turn, captureRequired } = line.get().view;
    if (outcome) return outcomeText({ variant, position, outcome });
    return sentences(remarkOn?.(played()), `${colorName(turn)} to move${captureRequired ? ", and must capture" : ""}.`);
  }

  /**
   * @param {string[]} nextMoves
   * @param {number} [ply]
   */
  async function go(nextMoves, ply = nextMoves.length) {
    const request = ++latestRequest;
    const reached = await reach(nextMoves, ply);
    if (request !== latestRequest) return;
    line.set(reached);
    announce(sentences(moveText(info, reached.view), turnText(), choicesText(info, reached.view)));
  }

  /** @param {string[]} further From the position on show. */
  function playOn(further) {
    const { moves, ply } = line.get();
    const isAhead = further.every((move, index) => moves[ply + index] === move);
    return go(isAhead ? moves : lineFrom([...played(), ...further]), ply + further.length);
  }

  /** @param {string} move */
  async function play(move) {
    const { view } = line.get();
    board.show({ position: view.position, pendingMove: move });
    isMoving = true;
    try {
      await playOn([move]);
    } catch (error) {
      isMoving = false;
      board.show(view);
      throw error;
    }
  }

  function drawStatus() {
    const { passed, position } = line.get().view;
    patch(status, board.remark.get() ?? sentences(passed && passText(position), turnText()));
  }

  line.follow(({ view }) => {
    isMoving = false;
    board.show({ ...view, suggestedMove: view.lastMove ? undefined : suggestedMove });
    drawStatus();
  });
  board.remark.follow(drawStatus);

  return {
    board,
    status,
    line,
    go,
    start: { variant, startPosition },
    played,
    playOn,
    /** @param {string | undefined} move Marked until the position changes. */
    suggest(move) {
      if (!isMoving) board.show({ ...line.get().view, suggestedMove: move });
    },
    /**
     * @param {AbortSignal} signal
     * @param {(moves: string[]) => import("./move-list.js").Notes} [notesOn]
     */
    createMoveList(signal, notesOn) {
      const onFlip = board.canFlip ? () => board.turnTo(opposite(board.viewer())) : undefined;
      const list = createMoveList({ startPosition, signal, onFlip, onSelect: (ply) => go(line.get().moves, ply) });
      const redraw = () => list.show(line.get().moves, line.get().ply, notesOn?.(line.get().moves));
      line.follow(redraw);
      return { element: list.element, redraw };
    },
  };
}
