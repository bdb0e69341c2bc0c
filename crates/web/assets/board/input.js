// Turns clicks, drags, touches and keys into picks of squares.
/** @import { Geometry, Point } from "./geometry.js" */
import { listen } from "../ui/dom.js";
import { UNIT } from "./geometry.js";

const DRAG_THRESHOLD = UNIT / 8;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @typedef {object} Hand
 * @property {() => Geometry} geometry
 * @property {() => string | undefined} selected
 * @property {(square?: string) => boolean} isMovable
 * @property {(square?: string, isAimed?: boolean) => void} pick Moves or places there, selects it, or else clears the
 *   selection. An aimed pick is plainly meant as a destination.
 * @property {(square: string, point?: Point) => void} hold
 * @property {(square: string) => void} focus
 */

/**
 * @param {SVGElement} surface
 * @param {Hand} hand
 */
export function listenToPointer(surface, hand) {
  /** @type {{ from: string, start: Point, wasSelected: boolean, moved: boolean } | undefined} */
  let drag;
  /** @type {{ square?: string } | undefined} Where a finger came down that may tap, or go on to scroll. */
  let touch;

  /** @param {PointerEvent} event */
  function pointOf({ clientX, clientY }) {
    const box = surface.getBoundingClientRect();
    const scale = (hand.geometry().size * UNIT) / box.width;
    return { x: (clientX - box.left) * scale, y: (clientY - box.top) * scale };
  }

  function release() {
    if (drag) hand.hold(drag.from);
    drag = undefined;
  }

  listen(surface, "pointerdown", (event) => {
    release();
    touch = undefined;
    if (!event.isPrimary) return;
    if (event.button !== 0) return hand.pick();
    const start = pointOf(event);
    const from = hand.geometry().squareAt(start);
    if (event.pointerType !== "mouse" && !hand.isMovable(from)) {
      touch = { square: from };
      return;
    }
    const wasSelected = from === hand.selected();
    if (!wasSelected) hand.pick(from, event.shiftKey);
    if (!from || from !== hand.selected()) return;
    drag = { from, start, wasSelected, moved: false };
    surface.setPointerCapture(event.pointerId);
  });
  listen(surface, "pointermove", (event) => {
    // The opponent's move may have taken the piece out of the hand.
    if (drag?.from !== hand.selected()) release();
    if (!drag) return;
    const point = pointOf(event);
    drag.moved ||= Math.hypot(point.x - drag.start.x, point.y - drag.start.y) > DRAG_THRESHOLD;
    if (drag.moved) hand.hold(drag.from, point);
  });
  listen(surface, "pointerup", (event) => {
    if (drag?.from !== hand.selected()) release();
    if (!drag) return;
    const { from, wasSelected } = drag;
    const to = hand.geometry().squareAt(pointOf(event));
    release();
    if (to !== from || wasSelected) hand.pick(to, true);
  });
  listen(surface, "pointercancel", release);
  // The browser knows a tap from a swipe, a pinch, or a touch that stops the scrolling.
  listen(surface, "click", () => {
    if (touch) hand.pick(touch.square);
    touch = undefined;
  });
  // Only a touch on a piece that can move is a drag. Any other may scroll the page.
  listen(surface, "touchstart", (event) => drag && event.cancelable && event.preventDefault(), {
    passive: false,
  });
  // The arrow keys should go on stepping through the game after a move by pointer.
  listen(surface, "mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
}

/**
 * @param {SVGElement} surface
 * @param {Hand} hand
 */
export function listenToKeys(surface, hand) {
  listen(surface, "keydown", (event) => {
    const square = event.target instanceof SVGElement && event.target.dataset.square;
    if (!square || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = ARROWS[event.key];
    if (step) {
      const { x, y } = hand.geometry().centreOf(square);
      hand.focus(hand.geometry().squareAt({ x: x + step[0] * UNIT, y: y + step[1] * UNIT }) ?? square);
    } else if (event.key === "Enter" || event.key === " ") hand.pick(square, event.shiftKey);
    else if (event.key === "Escape") hand.pick();
    else return;
    event.preventDefault();
  });
}
