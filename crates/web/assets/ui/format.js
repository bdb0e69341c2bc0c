import { avatar } from "./avatar.js";
import { h } from "./dom.js";

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** @param {string | undefined} duration Such as "300s". */
export const secondsOf = (duration) => Number.parseFloat(duration ?? "0");

/**
 * @param {number | undefined} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${count ?? 0} ${noun}${count === 1 ? "" : "s"}`;

/**
 * In the largest unit that fits, such as "3 days".
 * @param {number} seconds
 */
export function span(seconds) {
  if (seconds >= DAY - HOUR / 2) return plural(Math.round(seconds / DAY), "day");
  if (seconds >= HOUR - MINUTE / 2) return plural(Math.round(seconds / HOUR), "hour");
  return seconds >= MINUTE ? `${Math.round(seconds / MINUTE)} min` : `${Math.round(seconds)} s`;
}

/**
 * As a clock shows it, such as "4:05" or "2d 23h".
 * @param {number} seconds
 */
export function clockFace(seconds) {
  const [days, hours, minutes, rest] = [
    seconds / DAY,
    (seconds % DAY) / HOUR,
    (seconds % HOUR) / MINUTE,
    seconds % MINUTE,
  ].map(Math.floor);
  /** @param {number} part */
  const padded = (part) => `${part}`.padStart(2, "0");
  if (days) return `${days}d ${hours}h`;
  return hours ? `${hours}:${padded(minutes)}:${padded(rest)}` : `${minutes}:${padded(rest)}`;
}

/**
 * Such as "45 seconds" or "4:05".
 * @param {number} seconds Whole ones.
 */
export const waitText = (seconds) => (seconds < 2 * MINUTE ? plural(seconds, "second") : clockFace(seconds));

/**
 * How long a move took, such as "3.2s" or "4:05".
 * @param {number} seconds
 */
export function moveTimeText(seconds) {
  if (seconds >= MINUTE) return clockFace(seconds);
  return `${seconds < 10 ? seconds.toFixed(1) : Math.floor(seconds)}s`;
}

/**
 * Never rounded, since players agree to what it says.
 * @param {string | undefined} duration
 */
export function exactly(duration) {
  const seconds = secondsOf(duration);
  if (!seconds || seconds % MINUTE) return `${seconds} s`;
  if (seconds % HOUR) return `${seconds / MINUTE} min`;
  return seconds % DAY ? plural(seconds / HOUR, "hour") : plural(seconds / DAY, "day");
}

/** @param {Api.TimeControl | undefined} control */
export const isSlow = (control) => secondsOf(control?.perMove ?? control?.fischer?.initial) >= 4 * HOUR;

/**
 * It names every term, so two controls with the same text are the same.
 * @param {Api.TimeControl | undefined} control
 */
export function timeControlText(control) {
  const { fischer, perMove, pauseOnWeekends } = control ?? {};
  const weekends = pauseOnWeekends ? ", weekends off" : "";
  if (!fischer) return `${exactly(perMove)} a move${weekends}`;
  const cap = fischer.cap ? `, up to ${exactly(fischer.cap)}` : "";
  return `${exactly(fischer.initial)} + ${exactly(fischer.increment)}${cap}${weekends}`;
}

/** @param {Api.RatingRange | undefined} range */
export function ratingRangeText({ min, max } = {}) {
  if (min && max) return `Ratings ${min} to ${max}`;
  return min ? `Ratings from ${min}` : max ? `Ratings up to ${max}` : "";
}

/** @param {string | undefined} timestamp */
export const date = (timestamp) => timeElement(timestamp, { dateStyle: "medium" });
/** @param {string | undefined} timestamp */
export const dateTime = (timestamp) => timeElement(timestamp, { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {string | undefined} timestamp
 * @param {Intl.DateTimeFormatOptions} style
 */
const timeElement = (timestamp, style) =>
  timestamp && h("time", { datetime: timestamp }, new Date(timestamp).toLocaleString(undefined, style));

/**
 * An enum's value in words: `enumText("RANK_EVENT_KIND_TIMED_OUT", "KIND")` is "Timed out".
 * @param {string | undefined} value
 * @param {string} lastOfPrefix
 */
export function enumText(value, lastOfPrefix) {
  const words = value?.split(`${lastOfPrefix}_`)[1]?.replaceAll("_", " ") ?? "";
  return words.charAt(0) + words.slice(1).toLowerCase();
}

/** @param {Api.Rating | undefined} rating A question mark means provisional. */
export const ratingText = (rating) =>
  rating ? `${Math.round(rating.rating ?? 0)}${rating.provisional ? "?" : ""}` : "";

/** @param {Api.RatingChange} change */
export function ratingDifference({ ratingBefore = 0, ratingAfter = 0 }) {
  const difference = Math.round(ratingAfter) - Math.round(ratingBefore);
  return difference < 0 ? h("span.loss", `−${-difference}`) : h("span.gain", `+${difference}`);
}

/**
 * What `<bdi>` does, for plain text: a right-to-left name cannot reorder the words around it.
 * @param {string} text
 */
export const isolated = (text) => (/^[ -~]*$/.test(text) ? text : `\u2068${text}\u2069`);

/** @param {Api.Player | undefined} player */
const shownName = (player) => player?.displayName ?? player?.name ?? "Unknown";

/**
 * For where no element can go. Elsewhere, use `playerName`.
 * @param {Api.Player | undefined} player
 */
export const nameText = (player) => isolated(shownName(player));

/**
 * Display names are not unique, so the name is the tooltip.
 * @param {Api.Player | undefined} player
 */
export const playerName = (player) => h("bdi", { title: player?.displayName && player.name }, shownName(player));

/**
 * Follows a display name wherever a player must not be taken for another.
 * @param {Api.Player | undefined} player
 */
export const uniqueName = (player) => player?.displayName && h("span.unique-name", ` (${player.name})`);

/** @param {Api.Player | undefined} player */
export const fullName = (player) => h("span", playerName(player), uniqueName(player));

/**
 * @param {Api.Player | undefined} player
 * @param {{ inFull?: boolean, pages?: string }} [options]
 */
export function playerLink(player, { inFull = false, pages = "/player" } = {}) {
  if (!player) return "";
  const { name, kind, closed } = player;
  const tag = kind === "PLAYER_KIND_BOT" ? "bot" : kind === "PLAYER_KIND_GUEST" && "guest";
  return h(
    "span.player",
    avatar(player),
    closed || !name ? playerName(player) : h("a", { href: `${pages}/${name}` }, playerName(player)),
    inFull && uniqueName(player),
    tag && [" ", h("span.tag", tag)],
  );
}
