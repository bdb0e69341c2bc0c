// Asks the engine to review a game, and keeps the latest reviews for the analysis board and for a reload.
import { stream } from "../api/transport.js";
import { sideToMove } from "../board/position.js";
import { ensureAccount } from "../guest.js";
import { createSavedStore } from "../store.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";

const MOST_KEPT = 5;

const reviews = createSavedStore("reviews", /** @type {{ gameId: string, review: Api.Review }[]} */ ([]));

/** @param {string | undefined} gameId */
export const reviewOf = (gameId) => reviews.get().find((kept) => kept.gameId === gameId)?.review;

/**
 * A button that has the game reviewed, and its progress.
 * @param {string} gameId
 * @param {AbortSignal} signal
 */
export function reviewButton(gameId, signal) {
  const bar = h("progress", { "aria-label": "Review", hidden: true });
  async function run() {
    await ensureAccount();
    bar.hidden = false;
    try {
      for await (const { progress, review } of stream("Bot/ReviewGame", { gameId }, signal)) {
        if (progress?.total) bar.value = (progress.done ?? 0) / progress.total;
        const others = reviews.get().filter((kept) => kept.gameId !== gameId);
        if (review) reviews.set([...others, { gameId, review }].slice(-MOST_KEPT));
      }
    } finally {
      bar.hidden = true;
    }
  }
  return [button("Review with the engine", run), bar];
}

/**
 * Calls the listener once, as soon as the game has a review.
 * @param {string} gameId
 * @param {AbortSignal} signal
 * @param {(review: Api.Review) => void} listener
 */
export function whenReviewed(gameId, signal, listener) {
  const found = new AbortController();
  reviews.follow(
    () => {
      const review = reviewOf(gameId);
      if (!review) return;
      found.abort();
      listener(review);
    },
    AbortSignal.any([signal, found.signal]),
  );
}

/**
 * The indexes of one side's mistakes and blunders.
 * @param {Api.Game} game
 * @param {Api.Review} review
 * @param {Api.Color} color
 */
export function mistakesOf({ startPosition }, { moves = [] }, color) {
  const firstPly = sideToMove(startPosition) === color ? 0 : 1;
  return moves.flatMap(({ verdict }, ply) =>
    ply % 2 === firstPly && (verdict === "VERDICT_MISTAKE" || verdict === "VERDICT_BLUNDER") ? [ply] : [],
  );
}
