// Moves that the server has not answered yet. They outlast the page, the tab and any outage. A repeat does no harm,
// since each names its ply and takeback count.
import { call } from "../api/call.js";
import { lease } from "../api/lease.js";
import { me } from "../api/login.js";
import { ApiError, mayPass } from "../api/transport.js";
import { backOff, pause } from "../api/wait.js";
import { createSavedStore, createStore } from "../store.js";
import { link } from "../ui/dom.js";
import { messageOf, toast } from "../ui/notices.js";
import { plyOf } from "./sides.js";

/** @typedef {{ playerId?: string, request: Api.MakeMoveRequest }} UnsentMove */

/** There is at most one for each player and game, so only those of logins long gone ever fall off the end. */
const MOST_KEPT = 100;
/** How long another tab's move is left to that tab. */
const TAKE_OVER_MS = 3000;

export const unsentMoves = createSavedStore("unsent-moves", /** @type {UnsentMove[]} */ ([]));
/** The server's latest answer to a move. */
export const moveReply = createStore(/** @type {{ game?: Api.Game }} */ ({}));

/** @param {UnsentMove} unsent */
const keyOf = (unsent) => JSON.stringify(unsent);
/** @param {UnsentMove} unsent */
const isDue = (unsent) => unsent.playerId === me()?.id && unsentMoves.get().map(keyOf).includes(keyOf(unsent));
/** @param {string} gameId */
const unsentIn = (gameId) =>
  unsentMoves.get().find(({ playerId, request }) => playerId === me()?.id && request.gameId === gameId);
/** @param {UnsentMove | undefined} unsent */
const without = (unsent) => unsentMoves.get().filter((other) => !unsent || keyOf(other) !== keyOf(unsent));

/** @type {Set<string>} */
const underWay = new Set();

/** @param {UnsentMove} unsent */
async function deliver(unsent) {
  if (underWay.has(keyOf(unsent))) return;
  underWay.add(keyOf(unsent));
  const { request } = unsent;
  for (let failures = 0; isDue(unsent); failures++) {
    try {
      moveReply.set(await call("Game/MakeMove", request));
    } catch (error) {
      // A login that has ended says nothing about the move, which waits for that player's next.
      if (mayPass(error) || (error instanceof ApiError && error.code === "unauthenticated")) {
        await pause(backOff(failures));
        continue;
      }
      if (isDue(unsent))
        toast(link(`/game/${request.gameId}`, `Your move ${request.move}`), ` was not played. ${messageOf(error)}`);
    }
    unsentMoves.set(without(unsent));
  }
  underWay.delete(keyOf(unsent));
}

/**
 * @param {Api.Game} game
 * @param {string} move
 * @param {number} thinkMs How long the player has had the turn. In a live game, the server credits the rest as lag.
 */
export function sendMove(game, move, thinkMs) {
  const thinkTime = game.speed === "SPEED_LIVE" ? `${(thinkMs / 1000).toFixed(3)}s` : undefined;
  const request = { gameId: game.id, move, ply: plyOf(game), takebackCount: game.takebackCount ?? 0, thinkTime };
  const unsent = { playerId: me()?.id, request };
  unsentMoves.set([...without(unsentIn(game.id)), unsent].slice(-MOST_KEPT));
  return deliver(unsent);
}

/**
 * The player's move in this very position, if one is on its way.
 * @param {Api.Game} game
 */
export function unsentMoveIn(game) {
  const { move, ply, takebackCount } = unsentIn(game.id)?.request ?? {};
  return !game.outcome && ply === plyOf(game) && takebackCount === (game.takebackCount ?? 0) ? move : undefined;
}

/**
 * Sends the moves that an earlier visit left, and those of a tab that may have been closed.
 * @param {AbortSignal} signal
 */
export function deliverMoves(signal) {
  const deliverAll = () => Promise.all(unsentMoves.get().map(deliver));
  async function takeOver() {
    const waiting = unsentMoves.get();
    await pause(TAKE_OVER_MS, signal);
    if (lease.get() && waiting === unsentMoves.get()) await deliverAll();
  }
  deliverAll();
  for (const store of [unsentMoves, lease]) store.follow(takeOver, signal);
}
