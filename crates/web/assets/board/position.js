// Reads the server's notation. It knows no rules.
import { BLACK, WHITE } from "../game/sides.js";

/** @typedef {Map<string, Api.Color>} Pieces By square. */

export const FILES = "abcdefghi";

/**
 * @param {number} file From 0.
 * @param {number} rank From 1.
 */
export const squareName = (file, rank) => `${FILES[file]}${rank}`;

/** @param {string} move */
export const squaresOf = (move) => [move.slice(0, 2), move.slice(2)];

/** @param {string | undefined} position */
export function piecesOf(position = "") {
  /** @type {Pieces} */
  const pieces = new Map();
  const ranks = position.split(" ")[0].split("/").reverse();
  ranks.forEach((text, index) => {
    [...text.replace(/\d/g, (run) => ".".repeat(Number(run)))].forEach((letter, file) => {
      if (letter !== ".") pieces.set(squareName(file, index + 1), letter === "b" ? BLACK : WHITE);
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
 * @param {string | undefined} position
 * @param {Api.Color} color
 */
export const countPieces = (position, color) =>
  [...piecesOf(position).values()].filter((piece) => piece === color).length;

/**
 * Carries a piece across, to show a move before the server has said what it captures.
 * @param {Pieces} pieces
 * @param {string} move
 */
export function carry(pieces, move) {
  const [from, to] = squaresOf(move);
  const color = pieces.get(from);
  if (color) pieces.set(to, color).delete(from);
}
