// Ways into a game.
import { call } from "../api/call.js";
import { currentPage } from "../current-page.js";
import { ensureAccount } from "../guest.js";
import { address, ifStillHere, navigate } from "../router.js";
import { send } from "../send.js";
import { perMove } from "../ui/fields.js";
import { HOUR } from "../ui/format.js";
import { backgroundSearch } from "./search.js";

/** The shortest time for a move that makes a slow game. A live game would cancel the player's live search. */
const SLOW_SECONDS = 4 * HOUR;

/** @typedef {() => Promise<{ challenge?: Api.Challenge, ticket?: Api.Ticket, gameId?: string }>} Ask */

/**
 * Makes a visitor a guest, asks for a game, and goes to it or to the page on which to wait.
 * @param {Ask} ask
 */
async function askAndGo(ask) {
  // News of a live game can overtake the reply, and has then led there already.
  const leadTo = ifStillHere(navigate);
  await ensureAccount();
  const reply = await ask();
  const { challenge, ticket } = reply;
  const { gameId } = challenge ?? ticket ?? reply;
  await leadTo(gameId ? `/game/${gameId}` : challenge ? `/challenge/${challenge.id}` : `/match/${ticket?.id}`);
}

/** @type {Map<string, Promise<void>>} By the path of the page that asked. */
const starts = new Map();

/**
 * A page starts one game. A further press waits for the first, or is too late if the page is being left.
 * @param {Ask} ask
 */
async function start(ask) {
  if (address() !== currentPage.get().address) return;
  const origin = location.pathname;
  if (!starts.has(origin))
    starts.set(
      origin,
      askAndGo(ask).finally(() => starts.delete(origin)),
    );
  await starts.get(origin);
}

/** @param {Api.CreateChallengeRequest} terms */
const sendChallenge = (terms) => send("Challenge/CreateChallenge", terms);

/** @param {Api.CreateChallengeRequest} terms */
export const createChallenge = (terms) => start(() => sendChallenge(terms));

/** @param {string} challengeId */
export const acceptChallenge = (challengeId) => start(() => call("Challenge/AcceptChallenge", { challengeId }));

/** @param {Api.CreateTicketRequest} terms */
export const joinPool = (terms) => start(() => send("Matchmaking/CreateTicket", terms));

/** @param {Api.ChallengeRungRequest} rung */
export const challengeRung = (rung) => start(() => send("Ladder/ChallengeRung", rung));

/**
 * @param {number} level
 * @param {Api.CreateChallengeRequest} terms
 */
export const playComputer = (level, terms) =>
  start(async () => {
    const { bots = [] } = await call("Bot/ListBots", {});
    const opponentId = (bots.find((bot) => bot.level === level) ?? bots[0]).player?.id;
    const timeControl = perMove(backgroundSearch.get() ? SLOW_SECONDS : HOUR);
    return sendChallenge({ timeControl, ...terms, opponentId });
  });
