/** @import { Geometry, Point } from "./geometry.js" */
/** @import { Piece, Pieces } from "./position.js" */
/** @import { VariantInfo } from "../variants.js" */
import { colorName } from "../game/sides.js";
import { fill, svg } from "../ui/dom.js";
import { hasMovingPieces, hasPlacements } from "../variants.js";
import { UNIT } from "./geometry.js";
import { drawPiece } from "./looks.js";

const FADE_MS = 300;
const JUMP_MS = 240;
const GROW_MS = 180;
/** board.css changes the colour half way through. */
const TURN_MS = 360;
/** How much later a piece turns for each square that it lies further from the move. */
const RIPPLE_MS = 50;

/** @typedef {{ piece: Piece, shape: SVGElement, face: SVGElement, journey?: Animation }} Figure */

/** @param {Point} point */
const translation = ({ x, y }) => `translate(${x}px, ${y}px)`;

/**
 * @param {Figure} figure
 * @param {Point} point
 */
function place({ shape, journey }, point) {
  journey?.cancel();
  shape.style.transform = translation(point);
}

/** @type {(element: Element, ...settings: Parameters<Element["animate"]>) => Animation | undefined} */
const animate = (element, ...settings) =>
  matchMedia("(prefers-reduced-motion: reduce)").matches ? undefined : element.animate(...settings);

/**
 * The pieces. Each keeps its element from one position to the next, so that it can slide or turn over.
 * @param {Geometry} geometry
 * @param {VariantInfo} info
 * @param {string} pieceSet
 */
export function createPieceLayer(geometry, info, pieceSet) {
  const element = svg("g.pieces", { "aria-hidden": "true" });
  /** @type {Map<string, Figure>} */
  const shown = new Map();
  let isFirst = true;

  /** @param {Piece} piece */
  const classesOf = ({ color }) =>
    `piece ${colorName(color).toLowerCase()} ${color === geometry.viewer ? "near" : "far"}`;

  /**
   * @param {Piece} piece
   * @returns {Figure}
   */
  function add(piece) {
    const face = svg("g", drawPiece(pieceSet, piece.kind));
    const shape = element.appendChild(svg("g", { class: classesOf(piece) }, face));
    if (!isFirst) animate(face, { scale: [0.6, 1], opacity: [0, 1] }, GROW_MS);
    return { piece, shape, face };
  }

  /**
   * Gives a figure another colour or kind, if the piece has one.
   * @param {Figure} figure
   * @param {Piece} piece
   * @param {number} delay
   */
  function change(figure, piece, delay) {
    const { shape, face, piece: before } = figure;
    figure.piece = piece;
    if (piece.kind !== before.kind) {
      fill(face, drawPiece(pieceSet, piece.kind));
      animate(face, { scale: [1, 1.25, 1] }, { duration: TURN_MS, delay });
    }
    if (piece.color !== before.color) {
      shape.style.setProperty("--delay", `${delay}ms`);
      shape.setAttribute("class", classesOf(piece));
      animate(face, { scale: ["1 1", "0 1.1", "1 1"] }, { duration: TURN_MS, delay, easing: "ease-in-out" });
    }
  }

  /**
   * Takes a piece through each landing of a chain, and gives the time that this takes.
   * @param {Figure} figure
   * @param {string[]} route
   */
  function travel(figure, route) {
    const duration = (route.length - 1) * JUMP_MS;
    const stops = route.map((square) => ({ transform: translation(geometry.centreOf(square)), easing: "ease-in-out" }));
    element.append(figure.shape);
    figure.journey = animate(figure.shape, stops, duration);
    return figure.journey ? duration : 0;
  }

  /**
   * @param {string} square
   * @param {string[]} route
   */
  function rippleDelay(square, route) {
    const [here, source] = [square, route.at(-1) ?? square].map(geometry.centreOf);
    return (Math.max(Math.abs(here.x - source.x), Math.abs(here.y - source.y)) / UNIT) * RIPPLE_MS;
  }

  return {
    element,
    /**
     * @param {Pieces} pieces
     * @param {string[]} route Of a move that has just been made. It says which piece slides, where several have left.
     */
    show(pieces, route) {
      const mover = shown.get(route[0]);
      const left = [...shown].filter(([square, { piece }]) => pieces.get(square)?.color !== piece.color);
      left.sort(([, a], [, b]) => Number(b === mover) - Number(a === mover));
      for (const [square] of left) shown.delete(square);
      /** @param {(entry: [string, Figure]) => boolean} fits */
      const take = (fits) => (left.some(fits) ? left.splice(left.findIndex(fits), 1)[0][1] : undefined);
      for (const [square, piece] of pieces) {
        if (shown.has(square)) continue;
        const figure =
          take(([, other]) => hasMovingPieces(info) && other.piece.color === piece.color) ??
          take(([origin]) => hasPlacements(info) && origin === square) ??
          add(piece);
        shown.set(square, figure);
        place(figure, geometry.centreOf(square));
      }
      const isChain = mover && route.length > 2 && mover === shown.get(route[route.length - 1]);
      const travelMs = isChain ? travel(mover, route) : 0;
      for (const [square, piece] of pieces) {
        const figure = shown.get(square);
        if (figure) change(figure, piece, travelMs + rippleDelay(square, route));
      }
      for (const [, { shape }] of left) {
        shape.style.setProperty("--delay", `${travelMs}ms`);
        shape.classList.add("leaving");
        setTimeout(() => shape.remove(), travelMs + FADE_MS);
      }
      isFirst = false;
    },
    /**
     * Holds a piece at a point or, without one, lets it fall back.
     * @param {string} square
     * @param {Point} [point]
     */
    hold(square, point) {
      const figure = shown.get(square);
      if (!figure) return;
      if (point && element.lastChild !== figure.shape) element.append(figure.shape);
      figure.shape.classList.toggle("held", Boolean(point));
      place(figure, point ?? geometry.centreOf(square));
    },
  };
}
