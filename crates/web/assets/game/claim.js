// Claiming the win from an opponent who has left a live game, and answering such a claim.
/** @import { Attendance } from "./attendance.js" */
/** @import { Match, MatchState } from "./match.js" */
import { call } from "../api/call.js";
import { mayPass } from "../api/transport.js";
import { backOff, every, pause } from "../api/wait.js";
import { button } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { waitText } from "../ui/format.js";
import { announce } from "../ui/notices.js";
import { secondsSinceRead, secondsToDeadline } from "./seat.js";
import { colorName, isClaimedFromMe, plyOf } from "./sides.js";

const TICK_MS = 250;

/**
 * An open page shows that its player has not left, so it answers each claim by itself, in sight or not.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function contestClaims({ gameId, state, accept }, signal) {
  const isDue = () => !signal.aborted && isClaimedFromMe(state.get().game);
  let isUnderWay = false;
  state.follow(async () => {
    if (isUnderWay) return;
    isUnderWay = true;
    for (let tries = 0; isDue(); tries++) {
      try {
        accept(await call("Game/ContestClaim", { gameId }));
      } catch (error) {
        // No later try would fare better, so `isUnderWay` stays set.
        if (!mayPass(error)) throw error;
      }
      if (isDue()) await pause(backOff(tries), signal);
    }
    isUnderWay = false;
  }, signal);
}

/** @param {MatchState} state */
const secondsLeft = (state) => secondsToDeadline(state.game) - secondsSinceRead(state);

/**
 * The server refuses a claim that would end no sooner than the clock.
 * @param {MatchState} state
 */
function wouldSaveTime(state) {
  const { initial, increment = "0s" } = state.game.timeControl?.fischer ?? {};
  if (!initial) return false;
  return secondsLeft(state) > Math.max(30, Number.parseFloat(initial) / 10 + 2 * Number.parseFloat(increment));
}

/** @param {MatchState} state */
function countdownText(state) {
  const left = waitText(Math.max(Math.ceil(secondsLeft(state)), 0));
  return isClaimedFromMe(state.game)
    ? `Your opponent claims that you have left. Move within ${left}.`
    : `${colorName(state.game.turn)} has left, and loses in ${left}.`;
}

/**
 * The button that claims, and the countdown that everyone sees.
 * @param {Match} match
 * @param {Attendance} attendance
 * @param {AbortSignal} signal
 */
export function createClaim({ gameId, myColor, state, accept }, attendance, signal) {
  const [words, control] = [h("span", { role: "timer" }), h("span")];
  const element = h("div.claim", words, control);
  /** @type {string | undefined} The position in which the opponent's page answered a claim. */
  let answeredIn;
  let isWithdrawn = false;
  let before = state.get().game;

  async function claim() {
    isWithdrawn = false;
    try {
      accept(await call("Game/ClaimGame", { gameId }));
    } finally {
      attendance.read();
    }
  }
  async function withdraw() {
    isWithdrawn = true;
    accept(await call("Game/ContestClaim", { gameId }));
  }

  function draw() {
    const { game } = state.get();
    const isWaiting = Boolean(myColor) && game.turn !== myColor && !game.outcome;
    const stands = Boolean(game.claimTime) && !game.outcome;
    const isGone = attendance.state.get() === "ATTENDANCE_GONE";
    const mayClaim =
      isWaiting && isGone && game.speed === "SPEED_LIVE" && plyOf(game) >= 2 && wouldSaveTime(state.get());
    const isAnswered = isWaiting && answeredIn === game.position;
    patch(words, stands ? countdownText(state.get()) : isAnswered && `${colorName(game.turn)} is still connected.`);
    patch(
      control,
      stands ? isWaiting && button("Withdraw claim", withdraw) : mayClaim && button("Claim the win", claim),
    );
    element.hidden = !stands && !mayClaim && !isAnswered;
  }

  state.follow((now) => {
    const { game } = now;
    if (game.claimTime && !before.claimTime && !isClaimedFromMe(game)) announce(countdownText(now));
    if (game.position !== before.position) answeredIn = undefined;
    else if (before.claimTime && !game.claimTime && !game.outcome) {
      answeredIn = isWithdrawn ? undefined : game.position;
      if (game.turn !== myColor) announce("The claim has ended.");
    }
    before = game;
    draw();
  }, signal);
  attendance.state.follow((now) => {
    draw();
    if (now === "ATTENDANCE_GONE" && control.hasChildNodes())
      announce("Your opponent has left. You can claim the win.");
  }, signal);
  every(TICK_MS, signal, () => !element.hidden && draw());
  return element;
}
