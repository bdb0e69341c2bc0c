// Keeps a live search going while the player is away from its page.
import { myGames } from "../activity.js";
import { call } from "../api/call.js";
import { reconnect } from "../api/connection.js";
import { mayPass } from "../api/transport.js";
import { every } from "../api/wait.js";
import { createSavedStore } from "../store.js";
import { link } from "../ui/dom.js";
import { toast } from "../ui/notices.js";
import { withGame } from "../variants.js";

const READ_MS = 2000;

/** The id of its ticket, or none. It is saved so that a reload does not end the search. */
export const backgroundSearch = createSavedStore("search", "");

/** @param {string} ticketId */
export function forgetSearch(ticketId) {
  if (backgroundSearch.get() === ticketId) backgroundSearch.set("");
}

/** @param {string} ticketId Reading a ticket keeps it alive. */
async function read(ticketId) {
  try {
    const { status, gameId, variant } = (await call("Matchmaking/GetTicket", { ticketId })).ticket;
    if (status === "TICKET_STATUS_WAITING") return;
    // The stream of games calls the player to a match. It would have by now, if it were alive.
    if (gameId && !myGames.get()?.some(({ id }) => id === gameId)) reconnect();
    if (status === "TICKET_STATUS_EXPIRED")
      toast("Your search has ended. ", link(withGame("/play", variant), "Search again"));
  } catch (error) {
    if (mayPass(error)) return;
  }
  forgetSearch(ticketId);
}

/** @param {AbortSignal} signal Aborts when the login ends. */
export function keepSearching(signal) {
  signal.addEventListener("abort", () => backgroundSearch.set(""));
  every(READ_MS, signal, () => backgroundSearch.get() && read(backgroundSearch.get()));
}
