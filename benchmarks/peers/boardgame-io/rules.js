// Breakthrough on 8×8. A board is a string from a1 to h8, which is cheap for boardgame.io to copy and send.

/** @typedef {"b" | "w"} Side */
/** @typedef {[from: number, to: number]} Move */

export const START = "b".repeat(16) + ".".repeat(32) + "w".repeat(16);

const STEPS = { b: [7, 8, 9], w: [-9, -8, -7] };

/** @type {(playerID: string) => Side} */
export const sideOf = (playerID) => (playerID === "0" ? "b" : "w");

/** @type {(board: string, side: Side, from: number, to: number) => boolean} */
export const isLegal = (board, side, from, to) => {
  if (board[from] !== side || !STEPS[side].includes(to - from) || board[to] === undefined) return false;
  const sideways = Math.abs((to % 8) - (from % 8));
  return sideways === 0 ? board[to] === "." : sideways === 1 && board[to] !== side;
};

/** @type {(board: string, side: Side) => Move[]} */
export const legalMoves = (board, side) => {
  /** @type {Move[]} */
  const moves = [];
  for (let from = board.indexOf(side); from >= 0; from = board.indexOf(side, from + 1)) {
    for (const step of STEPS[side]) {
      if (isLegal(board, side, from, from + step)) moves.push([from, from + step]);
    }
  }
  return moves;
};

/** @type {(board: string, square: number, piece: string) => string} */
const put = (board, square, piece) => board.slice(0, square) + piece + board.slice(square + 1);

/** @type {(board: string, from: number, to: number) => string} */
export const afterMove = (board, from, to) => put(put(board, to, board[from]), from, ".");

/** @type {(board: string) => Side | undefined} */
export const winner = (board) => {
  if (board.includes("b", 56) || !board.includes("w")) return "b";
  if (board.indexOf("w") < 8 || !board.includes("b")) return "w";
  return undefined;
};
