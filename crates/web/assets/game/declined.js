// A game does not say what became of an offer, so that is read from two copies of it.
import { createSavedStore } from "../store.js";
import { colorOf, plyOf } from "./sides.js";

/** Saved, so that the player's other tabs do not take it for a refusal. */
const lastWithdrawn = createSavedStore("withdrawn-offer", "");

/**
 * @param {string} gameId
 * @param {string} offerId
 */
export const noteWithdrawal = (gameId, offerId) => lastWithdrawn.set(`${gameId} ${offerId}`);

/**
 * The player's offer that the opponent has turned down meanwhile, in words or by moving.
 * @param {Api.Game} before
 * @param {Api.Game} game
 */
export function declinedOffer(before, game) {
  if (game.outcome || game.takebackCount !== before.takebackCount) return undefined;
  const myColor = colorOf(game);
  const haveIMoved = before.turn === myColor && plyOf(game) > plyOf(before);
  return before.offers?.find(
    ({ id, kind, offeredBy }) =>
      offeredBy === myColor &&
      !game.offers?.some((offer) => offer.id === id) &&
      lastWithdrawn.get() !== `${game.id} ${id}` &&
      !(kind === "OFFER_KIND_TAKEBACK" && haveIMoved),
  );
}
