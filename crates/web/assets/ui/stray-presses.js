// A second press is often meant for what took the first. So a control that appears or slides under the place of a
// press lets no pointer through for a moment. Keys are not affected, nor are boards, which are no controls here.
import { pause } from "../api/wait.js";

/** The moves of a game are left out: they are drawn anew at each press, and one only looks at them. */
export const CONTROLS = "a, button:not(.move), input, select, textarea, summary, label";
const DEAF_MS = 500;
/** On a slow link, what a press brings comes late. */
const WATCH_MS = 20_000;
/** How far the second press may land from the first. */
const REACH_PX = { finger: 32, mouse: 8 };
const SHIFT_PX = 4;
/** Someone who never lets go must still get their news. */
const LONGEST_HOLD_MS = 3000;

/** @typedef {{ control: Element, identity: unknown, text: string | null, distance: number }} Sighting */

/**
 * @param {PointerEvent} press
 * @param {number} reach
 * @returns {Sighting[]}
 */
function controlsNear({ clientX: x, clientY: y }, reach) {
  const scope = document.querySelector("dialog[open]") ?? document;
  return [...scope.querySelectorAll(CONTROLS)].flatMap((control) => {
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const distance = Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    if (distance > reach || !control.checkVisibility()) return [];
    // Two buttons that look alike may act on different rows. Two such links lead to the same place.
    return { control, identity: control.getAttribute("href") ?? control, text: control.textContent, distance };
  });
}

/**
 * @param {Sighting} now
 * @param {Sighting} before
 */
const hasStayed = (now, before) =>
  now.identity === before.identity && now.text === before.text && now.distance > before.distance - SHIFT_PX;

/** @type {Map<Element, Animation>} */
const deaf = new Map();

/**
 * An animation ends by itself, and leaves alone the markup that `patch` compares.
 * @param {Element} control
 */
export function deafen(control) {
  deaf.get(control)?.cancel();
  const animation = control.animate({ pointerEvents: ["none", "none"] }, DEAF_MS);
  animation.onfinish = () => deaf.get(control) === animation && deaf.delete(control);
  deaf.set(control, animation);
}

function releaseAll() {
  for (const animation of deaf.values()) animation.cancel();
  deaf.clear();
}

/**
 * Watches the place of a press until the next one, or until the pointer has plainly left.
 * @param {PointerEvent} press
 */
function watchPlace(press) {
  const reach = press.pointerType === "mouse" ? REACH_PX.mouse : REACH_PX.finger;
  let sightings = controlsNear(press, reach);
  // Someone who drums on a control has not seen it change yet.
  const stillDeaf = sightings.filter(({ control }) => deaf.has(control));
  releaseAll();
  for (const { control } of stillDeaf) deafen(control);

  const changes = new MutationObserver(() => {
    const earlier = sightings;
    sightings = controlsNear(press, reach);
    for (const now of sightings) if (!earlier.some((before) => hasStayed(now, before))) deafen(now.control);
  });
  changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ["hidden", "open"] });

  const watching = new AbortController();
  const timer = setTimeout(stop, WATCH_MS);
  function stop() {
    clearTimeout(timer);
    changes.disconnect();
    watching.abort();
  }
  function leave() {
    stop();
    releaseAll();
  }
  /** @param {PointerEvent} event */
  const hasLeft = ({ clientX, clientY }) => Math.hypot(clientX - press.clientX, clientY - press.clientY) > reach;
  const options = { capture: true, passive: true, signal: watching.signal };
  addEventListener("pointerdown", stop, options);
  addEventListener("pointermove", (event) => hasLeft(event) && leave(), options);
  for (const scrolling of ["pointercancel", "wheel"]) addEventListener(scrolling, leave, options);
}

/** When the last press ended. While one lasts, it lies in the future. */
let releasedAt = -Infinity;

/** Resolves once no pointer is down, and a second press is no longer to be expected. */
export async function untilHandsOff() {
  const giveUpAt = performance.now() + LONGEST_HOLD_MS;
  while (performance.now() < Math.min(releasedAt + DEAF_MS, giveUpAt)) await pause(DEAF_MS / 10);
}

export function guardAgainstStrayPresses() {
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    const note = () => {
      releasedAt = type === "pointerdown" ? Infinity : performance.now();
    };
    addEventListener(type, note, { capture: true });
  }
  addEventListener("pointerdown", watchPlace, { capture: true });
}
