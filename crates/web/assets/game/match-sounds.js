// When a game makes which sound, and the button that silences it.
/** @import { Match } from "./match.js" */
import { every } from "../api/wait.js";
import { h, svg } from "../ui/dom.js";
import { secondsOf } from "../ui/format.js";
import { pendingEffectIn } from "./match.js";
import { readClock } from "./seat.js";
import { plyOf } from "./sides.js";
import { playSound, soundsOn, wakeSounds } from "./sounds.js";

const CHECK_MS = 250;
const LOW_SECONDS = 10;

/**
 * @param {Api.Outcome} outcome
 * @param {Api.Color | undefined} myColor
 */
const endSound = ({ winner }, myColor) => (!winner || !myColor ? "end" : winner === myColor ? "won" : "lost");

/** @param {{ capturedSquares?: string[] } | undefined} step */
const moveSound = (step) => (step?.capturedSquares?.length ? "capture" : "move");

/**
 * Sounds once each time that the player's clock gets low.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
function warnOfLowTime({ state, myColor }, signal) {
  if (!myColor) return;
  const { fischer, perMove } = state.get().game.timeControl ?? {};
  const low = Math.min(LOW_SECONDS, secondsOf(fischer?.initial ?? perMove) / 3);
  let isWarned = false;
  every(CHECK_MS, signal, () => {
    const { running, seconds } = readClock(state.get(), myColor);
    if (seconds > low) isWarned = false;
    else if (running && !isWarned && !state.get().pending?.sent) {
      isWarned = true;
      playSound("lowTime");
    }
  });
}

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function soundOut(match, signal) {
  let before = match.state.get();
  if (before.game.outcome) return;
  match.state.follow((now) => {
    const { game, pending } = now;
    // The player's own move sounds when it is made, and not again when it is answered.
    const heardPlies = plyOf(before.game) + (before.pending?.sent ? 1 : 0);
    if (game.outcome && !before.game.outcome) playSound(endSound(game.outcome, match.myColor));
    else if (pending?.sent && !before.pending?.sent) playSound(moveSound(pendingEffectIn(now)));
    else if (plyOf(game) > heardPlies) playSound(moveSound(game));
    before = now;
  }, signal);
  for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, wakeSounds, { signal });
  warnOfLowTime(match, signal);
}

/** @param {AbortSignal} signal */
export function soundButton(signal) {
  const waves = svg("path");
  const icon = svg(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: "M4 9.5v5h3.5L12 18.5v-13l-4.5 4z" }),
    waves,
  );
  function onclick() {
    soundsOn.set(!soundsOn.get());
    playSound("move");
  }
  const element = h("button.quiet.sounds", { type: "button", "aria-label": "Sounds", title: "Sounds", onclick }, icon);
  soundsOn.follow((isOn) => {
    element.ariaPressed = `${isOn}`;
    waves.setAttribute("d", isOn ? "M15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12" : "M16 9.5l5 5m0-5l-5 5");
  }, signal);
  return element;
}
