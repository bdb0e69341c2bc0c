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

/**
 * A board on which one plays both sides, with the server as referee. A forced pass plays itself.
 * @param {object} options
 * @param {Api.Variant} [options.variant]
 * @param {string} [options.startPosition]
 * @param {string[]} [options.moves]
 * @param {number} [options.ply] How many of them are played at first. Without it, all.
 * @param {(moves: string[]) => string[]} [options.lineFrom] Gives the known line that begins with these moves.
 * @param {Api.Color} [options.viewer]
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
  label,
  suggestedMove,
}) {
  const board = createBoard({ variant, label, viewer, onMove: play });
  const status = h("p.status");
  const info = variantInfo(variant);
  const line = createStore(await reach(moves, ply));
  let latestRequest = 0;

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
    return `${colorName(turn)} to move${captureRequired ? ", and must capture" : ""}.`;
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

  /** @param {string} move */
  async function play(move) {
    const { moves, ply, view } = line.get();
    board.show({ position: view.position, pendingMove: move });
    try {
      await go(moves[ply] === move ? moves : lineFrom([...moves.slice(0, ply), move]), ply + 1);
    } catch (error) {
      board.show(view);
      throw error;
    }
  }

  function drawStatus() {
    const { passed, position } = line.get().view;
    patch(status, board.remark.get() ?? sentences(passed && passText(position), turnText()));
  }

  line.follow(({ view }) => {
    board.show({ ...view, suggestedMove: view.lastMove ? undefined : suggestedMove });
    drawStatus();
  });
  board.remark.follow(drawStatus);

  return {
    board,
    status,
    line,
    go,
    /**
     * @param {AbortSignal} signal
     * @param {(moves: string[]) => import("./move-list.js").Notes} [notesOn]
     */
    createMoveList(signal, notesOn) {
      const onFlip = board.canFlip ? () => board.turnTo(opposite(board.viewer())) : undefined;
      const list = createMoveList({ startPosition, signal, onFlip, onSelect: (ply) => go(line.get().moves, ply) });
      line.follow(({ moves, ply }) => list.show(moves, ply, notesOn?.(moves)));
      return list;
    },
  };
}
