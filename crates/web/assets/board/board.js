/** @import { Content } from "../ui/dom.js" */
import { BLACK } from "../game/sides.js";
import { anyOf, choicesText, pieceText, sentences } from "../game/words.js";
import { preferences } from "../preferences.js";
import { createStore } from "../store.js";
import { button } from "../ui/controls.js";
import { fill, svg } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { hasMovingPieces, variantInfo } from "../variants.js";
import { advance, choicesOf } from "./choices.js";
import { boxOf, drawGround, rowsOf } from "./drawing.js";
import { createGeometry, UNIT } from "./geometry.js";
import { listenToKeys, listenToPointer } from "./input.js";
import { dressBoard, looksOf, pieceSetFor } from "./looks.js";
import { marksOver, marksUnder } from "./marks.js";
import { createPieceLayer } from "./piece-layer.js";
import { piecesAfter, piecesOf, sideToMove, squaresOf } from "./position.js";
import { advancePremove, mayLift } from "./premove.js";

/**
 * @typedef {object} View
 * @property {string} [position]
 * @property {string[]} [legalMoves] What the player may do now.
 * @property {boolean} [captureRequired]
 * @property {string} [lastMove] Never a pass.
 * @property {string} [pendingMove] Shown as played, although the position does not have it yet.
 * @property {Api.Step} [pendingEffect] What that move does, if the server has told.
 * @property {Api.Color} [premover] The side that may choose its next move before its turn.
 * @property {string} [premove]
 * @property {string} [suggestedMove]
 * @property {string[]} [capturedSquares]
 * @property {Api.Outcome} [outcome]
 */
/** @typedef {ReturnType<typeof createBoard>} Board */

/**
 * @param {object} options
 * @param {Api.Variant} [options.variant]
 * @param {string} options.label
 * @param {Api.Color} [options.viewer] Whose side is at the bottom.
 * @param {(move: string) => unknown} [options.onMove] Without it, the board is only a picture.
 * @param {(move?: string) => unknown} [options.onPremove] Without a move, the premove is cancelled.
 * @param {boolean} [options.withCoordinates] Whether they are drawn for a player who wants them.
 */
export function createBoard({ variant, label, viewer = BLACK, onMove, onPremove, withCoordinates = Boolean(onMove) }) {
  const info = variantInfo(variant);
  const looks = looksOf(preferences.get());
  const pieceSet = pieceSetFor(info, looks.pieceSet);
  const element = svg("svg.board", {
    viewBox: `0 0 ${info.size * UNIT} ${info.size * UNIT}`,
    role: onMove ? "grid" : "img",
    "aria-label": label,
  });
  dressBoard(element, info, looks.boardTheme);
  const underlay = svg("g", { "aria-hidden": "true" });
  const overlay = svg("g", { "aria-hidden": "true" });
  /** @type {Map<string, SVGElement>} */
  const cells = new Map();
  let geometry = createGeometry(info, viewer);
  let pieceLayer = createPieceLayer(geometry, info, pieceSet);
  /** @type {View} */
  let view = {};
  let choices = choicesOf();
  /** @type {string[]} The squares of the move that is being entered. */
  let way = [];
  /** What a status line should say in place of its own words, after a pick that needs explaining. */
  const remark = createStore(/** @type {Content} */ (undefined));

  /** @param {string | undefined} square */
  const isMovable = (square = "") => (way.length > 1 ? square === way.at(-1) : choices.movers.includes(square));
  const premover = () => onPremove && view.premover;

  function shownPieces() {
    if (view.pendingEffect) return piecesOf(info, view.pendingEffect.position);
    return piecesAfter(info, view.position, view.pendingMove ? squaresOf(view.pendingMove) : way);
  }

  /** @param {string | undefined} square */
  const isPremovable = (square = "", pieces = shownPieces()) => mayLift(info, pieces.get(square), premover());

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

  /** @param {string} square */
  function focus(square) {
    makeTabStop(square);
    cells.get(square)?.focus();
  }

  function build() {
    const rows = rowsOf(geometry);
    const grid = onMove && rows.map((squares) => svg("g", { role: "row" }, squares.map(drawCell)));
    const ground = drawGround(geometry, info, looks.showCoordinates && withCoordinates);
    fill(element, ground, underlay, pieceLayer, overlay, grid);
    const middle = Math.floor(info.size / 2);
    makeTabStop(rows[hasMovingPieces(info) ? info.size - 2 : middle][middle]);
  }

  /** @param {string} [freshMove] One that the pieces have yet to make. */
  function draw(freshMove) {
    const pieces = shownPieces();
    const scene = { geometry, info, view, pieces, choices, way };
    pieceLayer.show(pieces, squaresOf(freshMove));
    fill(underlay, ...marksUnder(scene));
    fill(overlay, ...marksOver(scene));
    const targets = choices.after(way);
    for (const [square, cell] of cells) {
      const piece = pieces.get(square);
      const [isTarget, isPlacement] = [targets.includes(square), choices.placements.includes(square)];
      const facts = [
        square,
        piece ? pieceText(info, piece) : "empty",
        view.captureRequired && isMovable(square) && "must capture",
        isTarget && "can move here",
        isPlacement && "can place here",
        squaresOf(view.premove).includes(square) && "premove",
      ];
      cell.ariaLabel = facts.filter(Boolean).join(", ");
      cell.ariaSelected = `${square === way.at(-1)}`;
      cell.classList.toggle("movable", isMovable(square));
      cell.classList.toggle("premovable", isPremovable(square, pieces));
      cell.classList.toggle("reachable", isTarget || isPlacement);
    }
  }

  /**
   * Why nothing came of picking a square, where the board does not make that plain.
   * @param {string} square
   */
  function refusalOf(square) {
    const piece = piecesOf(info, view.position).get(square);
    if (choices.placements.length && !choices.movers.includes(square)) return `You cannot place on ${square}.`;
    if (!piece) return undefined;
    const isOwn = piece.color === sideToMove(view.position);
    const isBarred = view.captureRequired && isOwn && choices.movers.length > 0 && !choices.movers.includes(square);
    return isBarred ? `${square} cannot move. ${choicesText(info, view)}` : undefined;
  }

  function cancelChain() {
    const [origin] = way;
    pick();
    focus(origin);
  }

  /** @type {import("./input.js").Hand["pick"]} */
  function pickAhead(square, isAimed) {
    const step = advancePremove({ info, pieces: shownPieces(), view, way }, square, isAimed);
    way = step.way;
    if (step.move !== view.premove) onPremove?.(step.move);
    draw();
    if (way.length) announce(`${way[0]} is chosen for a premove. Choose where it is to go.`);
  }

  /** @type {import("./input.js").Hand["pick"]} */
  function pick(square, isAimed) {
    if (premover()) return pickAhead(square, isAimed);
    const wasUnderWay = way.length > 1;
    const step = advance(choices, way, square);
    way = step.way;
    if (step.move) {
      remark.set(undefined);
      // Whoever takes the move shows it as pending, so that the piece does not go back to where it began.
      onMove?.(step.move);
      return draw();
    }
    draw();
    const next = anyOf(choices.after(way));
    if (way.length > 1 || step.isTooFar) {
      const text = step.isTooFar ? `One jump at a time: first ${next}.` : `Jump on to ${next}.`;
      remark.set([text, " ", button("Cancel", cancelChain)]);
      announce(sentences(!step.isTooFar && `${way.join(" to ")}.`, text, "Escape cancels."));
      return;
    }
    const refusal = square && refusalOf(square);
    remark.set(refusal);
    if (wasUnderWay) announce("The move is cancelled.");
    if (way.length) announce(`${way[0]} can reach ${choices.after(way).join(", ")}.`);
    else if (refusal) announce(sentences(refusal, !view.captureRequired && choicesText(info, view)));
  }

  if (onMove) {
    /** @type {import("./input.js").Hand} */
    const hand = {
      geometry: () => geometry,
      selected: () => way.at(-1),
      isMovable: (square) => isMovable(square) || isPremovable(square),
      pick,
      hold: (square, point) => pieceLayer.hold(square, point),
      focus,
    };
    listenToPointer(element, hand);
    listenToKeys(element, hand);
  }
  build();

  return {
    element,
    remark,
    viewer: () => geometry.viewer,
    canFlip: !info.looks.fixedOrientation,
    isMidChain: () => way.length > 1,
    /** @param {View} next */
    show(next) {
      const isNew = next.position !== view.position;
      const wasShownEarly = next.lastMove === view.pendingMove && squaresOf(next.lastMove).length > 1;
      const isFreshPlacement = next.pendingEffect && !view.pendingEffect && squaresOf(next.pendingMove).length === 1;
      const heldAhead = premover() && way[0];
      view = next;
      choices = choicesOf(view.legalMoves);
      if (isNew || heldAhead || !view.legalMoves?.length) {
        // A piece that was picked before the turn came stays in hand.
        way = heldAhead && (isPremovable(heldAhead) || choices.movers.includes(heldAhead)) ? [heldAhead] : [];
        remark.set(undefined);
      }
      draw(isFreshPlacement ? view.pendingMove : isNew && !wasShownEarly ? view.lastMove : undefined);
    },
    /** @param {Api.Color} color */
    turnTo(color) {
      geometry = createGeometry(info, color);
      pieceLayer = createPieceLayer(geometry, info, pieceSet);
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
