// The line that says how a game stands.
/** @import { MatchState } from "./match.js" */
import { PASS } from "../board/position.js";
import { secondsOf, waitText } from "../ui/format.js";
import { secondsOnClock, secondsToDeadline } from "./seat.js";
import { colorName, opposite, plyOf } from "./sides.js";
import { isWeekendIn, weekendEndText } from "./weekend.js";
import { outcomeText, passText, sentences } from "./words.js";

/**
 * An abort's outcome gives no cause, but one that came at the deadline was the clock's.
 * @param {Api.Game} game
 * @param {Api.Game} lastRunning
 */
const missedFirstMove = (game, lastRunning) =>
  game.outcome?.reason === "END_REASON_ABORTED" &&
  plyOf(game) === plyOf(lastRunning) &&
  Date.parse(game.endTime ?? "") >= Date.parse(lastRunning.clocks?.deadline ?? "");

/**
 * Says how long the first move may take, if that is less than the clock holds.
 * @param {Api.Game} game
 */
function firstMoveText(game) {
  const shortfall = Math.round(secondsOnClock(game, game.turn) - secondsToDeadline(game));
  const { fischer } = game.timeControl ?? {};
  if (!fischer || plyOf(game) >= 2 || shortfall <= 0) return undefined;
  const seconds = Math.round(secondsOf(fischer.initial)) - shortfall;
  return `The first is due within ${waitText(seconds)}.`;
}

/**
 * @param {MatchState} state
 * @param {Api.Color | undefined} myColor
 * @param {Api.Game | undefined} lastRunning
 */
export function statusText({ game, pending }, myColor, lastRunning) {
  if (lastRunning && missedFirstMove(game, lastRunning))
    return `The game was aborted: ${colorName(lastRunning.turn)} made no first move in time.`;
  if (game.outcome) return sentences(outcomeText(game), game.annulled && "An admin has annulled its rating change.");
  if (pending && !pending.sent) return `Play ${pending.move}?`;
  if (pending?.isSlow) return "Sending your move…";
  // A live player stays to see the move arrive. Any other might leave on these words.
  if (pending && game.speed === "SPEED_LIVE") return `${colorName(opposite(myColor))} to move.`;
  const paused = isWeekendIn(game)
    ? `The clocks are stopped until ${weekendEndText(game)}.`
    : game.clocks?.paused && "The clocks are stopped.";
  const pass = game.moves?.at(-1) === PASS && passText(game.position, myColor);
  if (game.turn !== myColor) return sentences(pass, `${colorName(game.turn)} to move.`, paused);
  return sentences(
    pass,
    // The opponent may have moved again before the player could read of it.
    game.moves?.at(-2) === PASS && "You had no move, and passed.",
    "Your move.",
    game.captureRequired && "You must capture.",
    paused || firstMoveText(game),
  );
}
