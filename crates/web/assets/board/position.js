// Reads the server's notation. It knows no rules.
/** @import { VariantInfo } from "../variants.js" */
import { BLACK, WHITE } from "../game/sides.js";

/** @typedef {{ color: Api.Color, kind: Api.PieceKind }} Piece */
/** @typedef {Map<string, Piece>} Pieces By square. */

export const PASS = "pass";
const FILES = "abcdefghijklmnop";

/**
 * @param {number} file From 0.
 * @param {number} rank From 1.
 */
export const squareName = (file, rank) => `${FILES[file]}${rank}`;

/** @param {string} square */
export const placeOf = (square) => ({ file: FILES.indexOf(square[0]), rank: Number(square.slice(1)) });

/**
 * One for a placement, two for a step, more for a chain of jumps, and none for a pass.
 * @param {string} [move]
 * @returns {string[]}
 */
export const squaresOf = (move) => move?.match(/[a-z]\d+/g) ?? [];

/**
 * The index of the last move that is no pass, among the first `ply`. -1 if there is none.
 * @param {string[]} [moves]
 * @param {number} [ply]
 */
export const lastPlayedIndex = (moves = [], ply = moves.length) =>
  moves.findLastIndex((move, index) => index < ply && move !== PASS);

/** @param {string[]} [moves] */
export const lastPlayed = (moves) => moves?.[lastPlayedIndex(moves)];

/**
 * A move and the pass that it forces are one step through a game.
 * @param {string[]} moves
 * @param {number} ply
 */
export const pastPass = (moves, ply) => (moves[ply] === PASS ? ply + 1 : ply);

/**
 * @param {VariantInfo} info
 * @param {string} [position]
 */
export function piecesOf({ pieceKinds }, position = "") {
  /** @type {Pieces} */
  const pieces = new Map();
  const ranks = position.split(" ")[0].split("/").reverse();
  ranks.forEach((text, index) => {
    [...text.replace(/\d+/g, (run) => ".".repeat(Number(run)))].forEach((letter, file) => {
      const kind = pieceKinds.find(({ blackLetter, whiteLetter }) => letter === blackLetter || letter === whiteLetter);
      if (kind) pieces.set(squareName(file, index + 1), { color: letter === kind.blackLetter ? BLACK : WHITE, kind });
    });
  });
  return pieces;
}

/**
 * @param {string | undefined} position
 * @returns {Api.Color}
 */
export const sideToMove = (position) => (position?.endsWith(" w") ? WHITE : BLACK);

/**
 * @param {VariantInfo} info
 * @param {string | undefined} position
 * @param {Api.Color} color
 */
export const countPieces = (info, position, color) =>
  [...piecesOf(info, position).values()].filter((piece) => piece.color === color).length;

/**
 * The pieces with one carried along these squares, or placed on the only one, before the server has said what that
 * captures.
 * @param {VariantInfo} info
 * @param {string | undefined} position
 * @param {string[]} squares
 */
export function piecesAfter(info, position, squares) {
  const pieces = piecesOf(info, position);
  if (!squares.length) return pieces;
  const piece = pieces.get(squares[0]) ?? { color: sideToMove(position), kind: info.pieceKinds[0] };
  pieces.delete(squares[0]);
  return pieces.set(squares[squares.length - 1], piece);
}

/**
 * The captured squares whose pieces have changed sides, and so still stand.
 * @param {Pieces} pieces
 * @param {{ lastMove?: string, capturedSquares?: string[] }} view
 */
export const turnedSquares = (pieces, { lastMove, capturedSquares = [] }) =>
  capturedSquares.filter((square) => pieces.has(square) && square !== squaresOf(lastMove).at(-1));
