// What waits on the player, kept fresh on every page.
import { isMe } from "./api/login.js";
import { watch } from "./api/watch.js";
import { colorOf } from "./game/sides.js";
import { createStore } from "./store.js";

/** Running and recently ended games. Undefined until they have all arrived. */
export const myGames = createStore(/** @type {Api.Game[] | undefined} */ (undefined));
/** Pending and recently closed challenges. Undefined until they have all arrived. */
export const myChallenges = createStore(/** @type {Api.Challenge[] | undefined} */ (undefined));

/** @param {Api.Game} game */
export const isMyTurn = (game) => !game.outcome && game.turn === colorOf(game);
/** @param {Api.Challenge} challenge */
export const isPending = (challenge) => challenge.status === "CHALLENGE_STATUS_PENDING";

/** @param {Api.Game} game */
const deadlineOf = (game) => Date.parse(game.clocks?.deadline ?? "");
/** The most urgent first. */
export const runningGames = () =>
  (myGames.get() ?? []).filter((game) => !game.outcome).sort((a, b) => deadlineOf(a) - deadlineOf(b));
export const incomingChallenges = () =>
  (myChallenges.get() ?? []).filter((challenge) => isPending(challenge) && isMe(challenge.opponent));

/**
 * Gathers a stream of many things into a store.
 * @template {{ id: string }} T
 * @param {ReturnType<typeof createStore<T[] | undefined>>} store
 * @param {AbortSignal} signal
 * @param {(item: T) => void} onNew Called once the store has the item.
 */
function gather(store, signal, onNew) {
  /** @type {Map<string, T>} */
  const items = new Map();
  /** @type {Set<string>} */
  let seenSinceOpening = new Set();
  /** @type {string[]} */
  const unannounced = [];
  let synced = false;
  signal.addEventListener("abort", () => store.set(undefined));
  return {
    onOpen() {
      seenSinceOpening = new Set();
      synced = false;
    },
    /** @param {T | undefined} item Undefined for `synced`. */
    take(item) {
      if (signal.aborted) return;
      if (item) {
        if (store.get() && !items.has(item.id)) unannounced.push(item.id);
        items.set(item.id, item);
        seenSinceOpening.add(item.id);
      } else {
        // What the server no longer mentions ended during a long break.
        for (const id of items.keys()) if (!seenSinceOpening.has(id)) items.delete(id);
        synced = true;
      }
      if (!synced) return;
      store.set([...items.values()]);
      for (const fresh of unannounced.splice(0).flatMap((id) => items.get(id) ?? [])) onNew(fresh);
    },
  };
}

/**
 * @param {AbortSignal} signal
 * @param {{ onGame: (game: Api.Game) => void, onChallenge: (challenge: Api.Challenge) => void }} news
 */
export function followActivity(signal, { onGame, onChallenge }) {
  const games = gather(myGames, signal, onGame);
  watch("Game/WatchMyGames", {}, signal, ({ game, synced }) => (game || synced) && games.take(game), games);
  const challenges = gather(myChallenges, signal, onChallenge);
  watch(
    "Challenge/WatchChallenges",
    {},
    signal,
    ({ challenge, synced }) => (challenge || synced) && challenges.take(challenge),
    challenges,
  );
}
