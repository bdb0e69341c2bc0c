// The break between two rounds.
import { call } from "../api/call.js";
import { every } from "../api/wait.js";
import { ifStillHere, refresh } from "../router.js";
import { button } from "../ui/controls.js";
import { fill, h, patch } from "../ui/dom.js";
import { clockFace, dateTime } from "../ui/format.js";
import { mayOrganise } from "./roles.js";

const TICK_MS = 250;

/**
 * @param {Api.Tournament} tournament
 * @param {Node} countdown
 */
function waitText(tournament, countdown) {
  const { round = 0, nextRoundTime = "", settings } = tournament;
  const name = `Round ${round + 1}`;
  if (Date.parse(nextRoundTime) <= Date.now()) return [h("b", `${name} is about to start.`)];
  if (!settings?.manualRounds) return [h("b", `${name} starts in `, countdown)];
  return [
    h("b", `${name} is waiting for ${mayOrganise(tournament) ? "you" : "the organiser"}.`),
    h("small", "At the latest, it starts ", dateTime(nextRoundTime), "."),
  ];
}

/** @param {Api.Tournament} tournament */
function startButton(tournament) {
  const { id: tournamentId, round = 0, nextRoundTime = "", settings } = tournament;
  const start = () => call("Tournament/StartRound", { tournamentId, round: round + 1 }).then(ifStillHere(refresh));
  const mayStart = settings?.manualRounds && mayOrganise(tournament) && Date.parse(nextRoundTime) > Date.now();
  return mayStart && button(`Start round ${round + 1}`, start, "primary");
}

/**
 * @param {() => Api.Tournament} latest
 * @param {AbortSignal} signal
 */
export function roundBreak(latest, signal) {
  const element = h("div", { role: "status" });
  let drawnFor = "";
  // A screen reader hears that a break has begun, and not each second of it.
  const countdown = h("span", { role: "timer", "aria-live": "off" });

  function draw() {
    const tournament = latest();
    const { nextRoundTime } = tournament;
    const seconds = nextRoundTime ? Math.ceil((Date.parse(nextRoundTime) - Date.now()) / 1000) : 0;
    patch(countdown, clockFace(Math.max(seconds, 0)));
    const state = `${nextRoundTime} ${seconds > 0}`;
    if (state === drawnFor) return;
    drawnFor = state;
    fill(
      element,
      nextRoundTime && h("div.card.round-break", h("div", waitText(tournament, countdown)), startButton(tournament)),
    );
  }

  every(TICK_MS, signal, draw);
  draw();
  return element;
}
