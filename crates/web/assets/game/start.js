// Ways into a game.
import { call } from "../api/call.js";
import { ifStillHere, navigate } from "../router.js";
import { send } from "../send.js";
import { ensureAccount } from "../session.js";
import { perMove } from "../ui/fields.js";
import { HOUR } from "../ui/format.js";

/**
 * Makes a visitor a guest, asks for a game, and goes to it or to the page on which to wait.
 * @param {() => Promise<{ challenge?: Api.Challenge, ticket?: Api.Ticket }>} ask
 */
async function start(ask) {
  // News of a live game can overtake the reply, and has then led there already.
  const leadTo = ifStillHere(navigate);
  await ensureAccount();
  const { challenge, ticket } = await ask();
  const gameId = (challenge ?? ticket)?.gameId;
  await leadTo(gameId ? `/game/${gameId}` : challenge ? `/challenge/${challenge.id}` : `/match/${ticket?.id}`);
}

/** @param {Api.CreateChallengeRequest} terms */
export const createChallenge = (terms) => start(() => send("Challenge/CreateChallenge", terms));

/** @param {string} challengeId */
export const acceptChallenge = (challengeId) => start(() => call("Challenge/AcceptChallenge", { challengeId }));

/** @param {Api.CreateTicketRequest} terms */
export const joinPool = (terms) => start(() => send("Matchmaking/CreateTicket", terms));

/**
 * @param {number} level
 * @param {Api.CreateChallengeRequest} terms
 */
export async function playComputer(level, terms) {
  const { bots = [] } = await call("Bot/ListBots", {});
  const opponentId = (bots.find((bot) => bot.level === level) ?? bots[0]).player?.id;
  await createChallenge({ timeControl: perMove(HOUR), ...terms, opponentId });
}
