// A player's name, rating, captures or count, and clock, beside the board.
/** @import { Content } from "../ui/dom.js" */
/** @import { Match, MatchState } from "./match.js" */

import { call } from "../api/call.js";
import { every, pause } from "../api/wait.js";
import { countPieces } from "../board/position.js";
import { isShutOut } from "../site.js";
import { fill, h, patch } from "../ui/dom.js";
import { clockFace, date, playerLink, ratingDifference, ratingText, secondsOf } from "../ui/format.js";
import { facts } from "../ui/layout.js";
import { variantInfo } from "../variants.js";
import { viewOf } from "./match.js";
import { BLACK, colorName, opposite, playerOf, plyOf } from "./sides.js";
import { isWeekendIn } from "./weekend.js";
import { countText } from "./words.js";

const TICK_MS = 100;
const LOW_SECONDS = 20;
const TENTHS_SECONDS = 10;
const RATING_TRIES = 8;

/**
 * Seconds until the side to move runs out, by the server's own time of day.
 * @param {Api.Game} game
 */
export const secondsToDeadline = ({ clocks }) =>
  (Date.parse(clocks?.deadline ?? "") - Date.parse(clocks?.asOf ?? "")) / 1000;

/**
 * @param {Api.Game} game
 * @param {Api.Color | undefined} color
 */
export const secondsOnClock = ({ clocks }, color) =>
  secondsOf(color === BLACK ? clocks?.blackRemaining : clocks?.whiteRemaining);

/** @param {MatchState} state */
export const secondsSinceRead = ({ receivedAt, cutOffAt }) => ((cutOffAt ?? performance.now()) - receivedAt) / 1000;

/**
 * @param {MatchState} state
 * @param {Api.Color} color
 */
export function readClock(state, color) {
  const { game, cutOffAt } = state;
  if (game.turn !== color || game.clocks?.paused) return { running: false, seconds: secondsOnClock(game, color) };
  // A claim brings the deadline forward and a weekend puts it off, but neither changes what the clock holds.
  const isDeadlineMoved = game.claimTime || game.timeControl?.pauseOnWeekends;
  const whenRead = isDeadlineMoved ? secondsOnClock(game, color) : secondsToDeadline(game);
  return { running: cutOffAt === undefined, seconds: Math.max(whenRead - secondsSinceRead(state), 0) };
}

/** @param {Api.Color} color */
const stone = (color) => h(`span.stone.${colorName(color).toLowerCase()}`);

/**
 * @param {Api.Color} color
 * @param {number} count
 */
const capturedStones = (color, count) =>
  h(
    "span.captures",
    { role: "img", "aria-label": `has captured ${count}` },
    Array.from({ length: count }, () => stone(color)),
    ` ${count}`,
  );

/**
 * The rating now or, after a rated game, what the game did to it.
 * @param {Api.Game} game
 * @param {Api.Color} color
 * @param {AbortSignal} signal
 * @returns {Promise<{ description?: Content, change?: Api.RatingChange }>}
 */
async function describeRating(game, color, signal) {
  const player = playerOf(game, color);
  if (player?.closed || player?.kind === "PLAYER_KIND_GUEST" || isShutOut()) return {};
  const playerId = player?.id;
  const { ratings, hidden } = await call("Rating/ListRatings", { playerId });
  const hasResult = game.outcome && !game.outcome.aborted;
  const counted = hasResult && game.rated && !game.annulled && plyOf(game) >= 2 && !hidden;
  // Ratings follow a game's end by a moment.
  for (let tries = 0; counted && tries < RATING_TRIES && !signal.aborted; tries++) {
    const [change] = (await call("Rating/ListRatingChanges", { playerId, gameId: game.id })).changes ?? [];
    if (change) return { description: [`${Math.round(change.ratingAfter ?? 0)} `, ratingDifference(change)], change };
    await pause(200 * (tries + 1), signal);
  }
  const rating = ratings?.find(({ variant, speed }) => variant === game.variant && speed === game.speed);
  return { description: ratingText(rating) };
}

/**
 * @param {Match} match
 * @param {Api.Color} color
 * @param {AbortSignal} signal
 * @param {Content} [sign] It stands after the name.
 */
export function createSeat({ state, myColor, update }, color, signal, sign) {
  const info = variantInfo(state.get().game.variant);
  const badge = stone(color);
  const rating = h("span.rating");
  const details = h("small");
  const clock = h("div.clock", { role: "timer", "aria-label": `${colorName(color)}’s clock` });
  /** @type {boolean | undefined} */
  let ratedAsOver;

  function tick() {
    const { running, seconds } = readClock(state.get(), color);
    const tenths = running && seconds < TENTHS_SECONDS ? `.${Math.floor((seconds % 1) * 10)}` : "";
    patch(clock, clockFace(seconds) + tenths);
    clock.classList.toggle("running", running);
    clock.classList.toggle("low", running && seconds < LOW_SECONDS);
  }

  state.follow(async (now) => {
    const { game } = now;
    const view = viewOf(now);
    const { position } = view.pendingEffect ?? view;
    const captures =
      countPieces(info, game.startPosition, opposite(color)) - countPieces(info, position, opposite(color));
    if (info.looks.showsCounts) {
      const count = countPieces(info, position, color);
      const label = `${colorName(color)} has ${countText(info, count)}`;
      patch(badge, h("span.count", { role: "img", "aria-label": label }, count));
    }
    const awayUntil = color === BLACK ? game.clocks?.blackVacationEndTime : game.clocks?.whiteVacationEndTime;
    patch(
      details,
      facts(
        colorName(color),
        !info.looks.showsCounts && captures > 0 && capturedStones(opposite(color), captures),
        color === game.turn && isWeekendIn(game) && "Weekend pause",
        awayUntil && ["On vacation until ", date(awayUntil)],
      ),
    );
    tick();
    const isOver = Boolean(game.outcome);
    if (ratedAsOver === isOver) return;
    ratedAsOver = isOver;
    const { description, change } = await describeRating(game, color, signal);
    if (ratedAsOver !== isOver) return;
    fill(rating, description);
    if (change && color === myColor) update({ ratingChange: change });
  });
  every(TICK_MS, signal, tick);

  const name = h("div.who", h("div", playerLink(playerOf(state.get().game, color)), " ", rating, sign), details);
  return h("div.seat", badge, name, clock);
}
