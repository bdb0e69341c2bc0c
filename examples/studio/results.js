// Records each match's result from Turnstone's webhook.
/** @import { IncomingHttpHeaders } from "node:http" */
import { Webhook } from "standardwebhooks";
import { Refusal } from "./http.js";
import { change, data } from "./store.js";
import { gameOf } from "./turnstone.js";

/** @typedef {{ id: string, reference?: string, outcome: { winner?: string, aborted?: boolean } }} EndedGame */
/** @typedef {{ id: string, type: string, data: { game: EndedGame } }} GameEvent */

/**
 * @param {string} secret
 * @param {string} body As it was sent, since the signature covers those very bytes.
 * @param {IncomingHttpHeaders} headers
 */
export function verifiedEvent(secret, body, headers) {
  try {
    return /** @type {GameEvent} */ (new Webhook(secret).verify(body, /** @type {Record<string, string>} */ (headers)));
  } catch {
    throw new Refusal(401, "The signature is wrong or too old.");
  }
}

/** @param {GameEvent} event */
export async function recordResult(event) {
  if (event.type !== "game.ended") return;
  const { id, reference, outcome } = event.data.game;
  // Every game of the site comes here, and another integration may use the same reference.
  const match = data.matches.find((own) => own.id === reference);
  if (!match || (await gameOf(match)) !== id) return;

  const winner = outcome.winner && (outcome.winner === "COLOR_BLACK" ? match.black : match.white);
  // An event may come more than once. Its id is checked and stored in the same step as the result.
  change(({ results }) => {
    if (results.some(({ eventId }) => eventId === event.id)) return;
    results.push({ eventId: event.id, matchId: match.id, winner, aborted: outcome.aborted });
  });
}
