// The pause of a slow game's clocks on weekends. Neither its start nor its end brings a new version of the game.

/**
 * @param {Api.Game} game
 * @param {number} [time] In milliseconds. Without it, when the server read the clocks.
 */
export const isWeekendIn = ({ clocks }, time = Date.parse(clocks?.asOf ?? "")) =>
  Date.parse(clocks?.weekendStartTime ?? "") <= time && time < Date.parse(clocks?.weekendEndTime ?? "");

/**
 * From when the server read the clocks until a weekend next begins or ends. Infinite if the game has no such pause.
 * @param {Api.Game} game
 */
export function msToWeekendChange(game) {
  const { asOf = "", weekendStartTime, weekendEndTime } = game.clocks ?? {};
  const wait = Date.parse((isWeekendIn(game) ? weekendEndTime : weekendStartTime) ?? "") - Date.parse(asOf);
  return wait > 0 ? wait : Infinity;
}

/**
 * Such as "Monday 01:00", in the reader's own time.
 * @param {Api.Game} game
 */
export const weekendEndText = ({ clocks }) =>
  new Date(clocks?.weekendEndTime ?? "").toLocaleString(undefined, {
    weekday: "long",
    hour: "numeric",
    minute: "2-digit",
  });
