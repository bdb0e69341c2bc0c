import { colorName, opposite } from "../game/sides.js";
import { moveText, outcomeText } from "../game/words.js";
import { createStore } from "../store.js";
import { h, patch } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { createBoard } from "./board.js";
import { createMoveList } from "./move-list.js";
import { positionAfter } from "./referee.js";

/**
 * A board on which one plays both sides, with the server as referee.
 * @param {object} options
 * @param {Api.Variant} [options.variant]
 * @param {string} [options.startPosition]
 * @param {string[]} [options.moves]
 * @param {Api.Color} [options.viewer]
 * @param {string} options.label
 * @param {string} [options.suggestedMove] An arrow on the start position.
 */
export async function createExplorer({ variant, startPosition, moves = [], viewer, label, suggestedMove }) {
  const board = createBoard({ variant, label, viewer, onMove: play });
  const status = h("p.status");
  /** @param {string[]} played */
  const judge = (played) => positionAfter({ variant, startPosition }, played);
  const line = createStore({ moves, ply: moves.length, view: await judge(moves) });
  let latestRequest = 0;

  /**
   * @param {string[]} nextMoves
   * @param {number} [ply]
   */
  async function go(nextMoves, ply = nextMoves.length) {
    const request = ++latestRequest;
    const view = await judge(nextMoves.slice(0, ply));
    if (request !== latestRequest) return;
    line.set({ moves: nextMoves, ply, view });
    announce(`${moveText(view)} ${status.textContent}`);
  }

  /** @param {string} move */
  async function play(move) {
    const { moves, ply, view } = line.get();
    board.show({ position: view.position, pendingMove: move });
    try {
      await go(moves[ply] === move ? moves : [...moves.slice(0, ply), move], ply + 1);
    } catch (error) {
      board.show(view);
      throw error;
    }
  }

  line.follow(({ ply, view }) => {
    board.show({ ...view, suggestedMove: ply === 0 ? suggestedMove : undefined });
    patch(status, view.outcome ? outcomeText(view.outcome) : `${colorName(view.turn)} to move.`);
  });

  return {
    board,
    status,
    line,
    go,
    /** @param {AbortSignal} signal */
    createMoveList(signal) {
      const onFlip = () => board.turnTo(opposite(board.viewer()));
      const list = createMoveList({ startPosition, signal, onFlip, onSelect: (ply) => go(line.get().moves, ply) });
      line.follow(({ moves, ply }) => list.show(moves, ply));
      return list;
    },
  };
}
