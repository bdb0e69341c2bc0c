import { BLACK, colorName } from "../game/sides.js";
import { preferences } from "../preferences.js";
import { fill, svg } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { variantInfo } from "../variants.js";
import { boxOf, drawArrow, drawCross, drawGround, drawRing, rowsOf } from "./drawing.js";
import { createGeometry, UNIT } from "./geometry.js";
import { listenToKeys, listenToPointer } from "./input.js";
import { looksOf } from "./looks.js";
import { createPieceLayer } from "./piece-layer.js";
import { carry, piecesOf, squaresOf } from "./position.js";

/**
 * @typedef {object} View
 * @property {string} [position]
 * @property {string[]} [legalMoves] What the player may do now.
 * @property {string} [lastMove]
 * @property {string} [pendingMove] Shown as played, although the position does not have it yet.
 * @property {string} [suggestedMove]
 * @property {string[]} [capturedSquares]
 * @property {Api.Outcome} [outcome]
 */

/**
 * @param {object} options
 * @param {Api.Variant} [options.variant]
 * @param {string} options.label
 * @param {Api.Color} [options.viewer] Whose side is at the bottom.
 * @param {(move: string) => unknown} [options.onMove] Without it, the board is only a picture.
 * @param {boolean} [options.withCoordinates] Whether they are drawn for a player who wants them.
 */
export function createBoard({ variant, label, viewer = BLACK, onMove, withCoordinates = Boolean(onMove) }) {
  const info = variantInfo(variant);
  const { boardTheme, pieceSet, showCoordinates } = looksOf(preferences.get());
  const element = svg("svg.board", {
    viewBox: `0 0 ${info.size * UNIT} ${info.size * UNIT}`,
    role: onMove ? "grid" : "img",
    "aria-label": label,
    "data-theme": boardTheme,
  });
  const underlay = svg("g", { "aria-hidden": "true" });
  const overlay = svg("g", { "aria-hidden": "true" });
  /** @type {Map<string, SVGElement>} */
  const cells = new Map();
  let geometry = createGeometry(info.size, viewer);
  let pieceLayer = createPieceLayer(geometry, pieceSet);
  /** @type {View} */
  let view = {};
  /** @type {string | undefined} */
  let selected;

  /** @param {string | undefined} from */
  const targetsOf = (from) =>
    (view.legalMoves ?? []).map(squaresOf).flatMap(([start, end]) => (start === from ? end : []));

  /** @param {string} square */
  function drawCell(square) {
    const cell = svg("rect.cell", {
      ...boxOf(geometry, square),
      role: "gridcell",
      tabindex: -1,
      "data-square": square,
    });
    cells.set(square, cell);
    return cell;
  }

  /** @param {string} square */
  function makeTabStop(square) {
    for (const [name, cell] of cells) cell.tabIndex = name === square ? 0 : -1;
  }

  function build() {
    const rows = rowsOf(geometry);
    const grid = onMove && rows.map((squares) => svg("g", { role: "row" }, squares.map(drawCell)));
    fill(element, drawGround(geometry, info, showCoordinates && withCoordinates), underlay, pieceLayer, overlay, grid);
    makeTabStop(rows[info.size - 2][Math.floor(info.size / 2)]);
  }

  function draw() {
    const { position, pendingMove, lastMove, suggestedMove, outcome } = view;
    const pieces = piecesOf(position);
    if (pendingMove) carry(pieces, pendingMove);
    const move = pendingMove ?? lastMove;
    const moved = move ? squaresOf(move) : [];
    const captured = pendingMove ? [] : (view.capturedSquares ?? []);
    const targets = targetsOf(selected);
    pieceLayer.show(pieces, moved[0]);
    fill(
      underlay,
      moved.map((square) => svg(pendingMove ? "rect.moved.pending" : "rect.moved", boxOf(geometry, square))),
      selected && svg("rect.selected", boxOf(geometry, selected)),
      captured.map((square) =>
        pieces.has(square) ? drawRing(geometry, "captured", square, 44) : drawCross(geometry, square),
      ),
    );
    fill(
      overlay,
      targets.map((square) =>
        pieces.has(square)
          ? drawRing(geometry, "target.occupied", square, 44)
          : drawRing(geometry, "target", square, 13),
      ),
      outcome?.winningLine?.map((square) => drawRing(geometry, "winning", square, 43)),
      suggestedMove && drawArrow(geometry, suggestedMove),
    );
    for (const [square, cell] of cells) {
      const piece = pieces.has(square) ? colorName(pieces.get(square)).toLowerCase() : "empty";
      cell.ariaLabel = `${square}, ${piece}${targets.includes(square) ? ", can move here" : ""}`;
      cell.ariaSelected = `${square === selected}`;
      cell.classList.toggle("movable", targetsOf(square).length > 0);
      cell.classList.toggle("reachable", targets.includes(square));
    }
  }

  /** @param {string} [square] */
  function pick(square) {
    const move = square && targetsOf(selected).includes(square) && `${selected}${square}`;
    selected = !move && square !== selected && targetsOf(square).length ? square : undefined;
    draw();
    if (move) onMove?.(move);
    else if (selected) announce(`${selected} can reach ${targetsOf(selected).join(", ")}.`);
  }

  if (onMove) {
    /** @type {import("./input.js").Hand} */
    const hand = {
      geometry: () => geometry,
      selected: () => selected,
      isMovable: (square) => targetsOf(square).length > 0,
      pick,
      hold: (square, point) => pieceLayer.hold(square, point),
      focus(square) {
        makeTabStop(square);
        cells.get(square)?.focus();
      },
    };
    listenToPointer(element, hand);
    listenToKeys(element, hand);
  }
  build();

  return {
    element,
    viewer: () => geometry.viewer,
    /** @param {View} next */
    show(next) {
      view = next;
      if (!targetsOf(selected).length) selected = undefined;
      draw();
    },
    /** @param {Api.Color} color */
    turnTo(color) {
      geometry = createGeometry(info.size, color);
      pieceLayer = createPieceLayer(geometry, pieceSet);
      build();
      draw();
    },
  };
}

/**
 * A board to look at.
 * @param {Parameters<typeof createBoard>[0]} options
 * @param {View} view
 */
export function boardPicture(options, view) {
  const board = createBoard(options);
  board.show(view);
  return board.element;
}
