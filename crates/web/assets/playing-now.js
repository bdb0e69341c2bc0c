// Which players are in a live game.
import { callOnce } from "./api/transport.js";
import { pause } from "./api/wait.js";
import { h } from "./ui/dom.js";

const PATIENCE_MS = 1500;
/** How often a page that shows it asks again. */
export const PLAYING_NOW_MS = 15_000;

/**
 * Adds each player's live game. A list is worth showing without them, so this neither fails nor waits long.
 * @template {{ player?: Api.Player }} Item
 * @param {Item[]} items Up to 200.
 * @returns {Promise<(Item & { liveGameId?: string })[]>}
 */
export async function withLiveGames(items = []) {
  if (!items.length) return items;
  const asked = callOnce("Game/ListPlayingNow", { playerIds: items.map(({ player }) => player?.id) });
  /** @type {Api.ListPlayingNowResponse | undefined} */
  const reply = await Promise.race([asked.catch(() => undefined), pause(PATIENCE_MS)]);
  const games = new Map(reply?.players?.map(({ playerId, gameId }) => [playerId, gameId]));
  return items.map((item) => ({ ...item, liveGameId: games.get(item.player?.id) }));
}

/** @param {string | undefined} gameId */
export const playingNowLink = (gameId) => gameId && h("a.playing-now", { href: `/game/${gameId}` }, "Playing now");
