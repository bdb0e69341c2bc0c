// The server's sentences, in notices and the audit log.
import { h, link } from "./dom.js";
import { dateTime } from "./format.js";

/**
 * @param {Api.Phrase} phrase
 * @param {string} playerPages
 */
function addressOf({ player, gameId, tournamentId, ladderId, pageSlug }, playerPages) {
  if (player?.name && !player.closed) return `${playerPages}/${player.name}`;
  if (gameId) return `/game/${gameId}`;
  if (tournamentId) return `/tournaments/${tournamentId}`;
  if (ladderId) return `/ladders/${ladderId}`;
  return pageSlug && `/page/${pageSlug}`;
}

/**
 * @param {Api.Phrase[]} [phrases]
 * @param {string} [playerPages] Where a player's name leads.
 */
export const sentence = (phrases = [], playerPages = "/player") =>
  h(
    "span.written",
    phrases.map((phrase) => {
      const address = addressOf(phrase, playerPages);
      return dateTime(phrase.time) ?? (address ? link(address, h("bdi", phrase.text)) : phrase.text);
    }),
  );
