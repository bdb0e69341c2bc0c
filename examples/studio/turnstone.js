// Every call that the studio makes to Turnstone.
/** @import { Match, User } from "./store.js" */
import { sha256, userById } from "./accounts.js";
import { Refusal } from "./http.js";
import { KEY, TURNSTONE_URL } from "./settings.js";
import { change } from "./store.js";

const TIMEOUT_MS = 10_000;

/**
 * @param {string} method
 * @param {object} request
 */
async function call(method, request) {
  const response = await fetch(`${TURNSTONE_URL}/turnstone.v1.${method}`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${KEY}` },
    body: JSON.stringify(request),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => undefined);
  const reply = await response?.json().catch(() => undefined);
  if (!response || !reply) throw new Refusal(503, `Turnstone does not answer at ${TURNSTONE_URL}. Try again soon.`);
  if (response.ok) return reply;
  // A 403 is about the user, such as a suspension, and trying again would not help.
  throw new Refusal(response.status === 403 ? 403 : 502, `Turnstone refused ${method}: ${reply.message}`);
}

/**
 * Finds or makes the user's player, with a token that can play and do nothing else.
 * @param {User | undefined} user
 * @returns {Promise<{ player: { id: string }, token: string }>}
 */
export const signIn = (user) =>
  call("PlayerService/IssuePlayerToken", {
    externalId: user?.id,
    displayName: user?.name,
    scopes: ["TOKEN_SCOPE_PLAY"],
    lifetime: "900s",
  });

/**
 * The id of the match's game, which it starts if need be. After a crash or a lost reply, the request id finds it again.
 * @param {Match} match
 * @returns {Promise<string>}
 */
export async function gameOf(match) {
  if (match.gameId) return match.gameId;
  const [black, white] = await Promise.all([signIn(userById(match.black)), signIn(userById(match.white))]);
  const { game } = await call("GameService/CreateGame", {
    variant: "VARIANT_BREAKTHROUGH",
    blackId: black.player.id,
    whiteId: white.player.id,
    timeControl: { perMove: "600s" },
    rated: true,
    reference: match.id,
    requestId: match.id,
  });
  change(({ matches }) => {
    for (const stored of matches) if (stored.id === match.id) stored.gameId = game.id;
  });
  return game.id;
}

/**
 * Gives the webhook's secret. The request id makes every start after the first return the same webhook.
 * @param {string} url
 * @returns {Promise<string>}
 */
export async function registerWebhook(url) {
  const request = { url, types: ["game.ended"], requestId: sha256(url) };
  const { webhook, secret } = await call("EventService/CreateWebhook", request);
  // Turnstone switches off a webhook that has been dead for days.
  if (!webhook.enabled) await call("EventService/UpdateWebhook", { webhookId: webhook.id, enabled: true });
  return secret;
}
