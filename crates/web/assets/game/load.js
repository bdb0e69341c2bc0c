// The first state of a game's page. If a copy is behind, the game's stream soon replaces it.
import { arrivals, myGames } from "../activity.js";
import { call } from "../api/call.js";
import { navigation, takeServed } from "../api/served.js";

/** @param {string} gameId */
function servedGame(gameId) {
  const game = takeServed("game")?.game;
  // A page from the browser's history may be days old, and its clocks would start from then.
  if (game?.id !== gameId || navigation?.type === "back_forward") return undefined;
  arrivals.set(game, navigation?.responseStart ?? 0);
  return game;
}

/**
 * It makes no call for a game that came with the page, or for the player's own slow games.
 * @param {string} gameId
 */
export async function loadGame(gameId) {
  const served = servedGame(gameId);
  const known = myGames.get()?.find(({ id, speed, outcome }) => id === gameId && speed === "SPEED_SLOW" && !outcome);
  return known ?? served ?? (await call("Game/GetGame", { gameId })).game;
}
