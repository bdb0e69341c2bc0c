import { call } from "../api/call.js";
import { isBot } from "../api/login.js";
import { findVariant } from "../variants.js";

/** A page may be short or empty, so a few are read. */
const MOST_PAGES = 3;

/** @param {Api.Game} game */
const botCount = ({ black, white }) => [black, white].filter(isBot).length;

/**
 * The newest live games, with those between people first.
 * @param {number} count
 * @param {Api.Variant} [variant]
 */
export async function listLiveGames(count, variant) {
  /** @type {Api.Game[]} */
  const games = [];
  /** @type {string | undefined} */
  let pageToken;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const reply = await call("Game/ListLiveGames", { variant, pageSize: count, pageToken });
    games.push(...(reply.games ?? []).filter((game) => findVariant(game.variant)));
    pageToken = reply.nextPageToken;
    if (!pageToken || games.length >= count) break;
  }
  return games.sort((a, b) => botCount(a) - botCount(b)).slice(0, count);
}
