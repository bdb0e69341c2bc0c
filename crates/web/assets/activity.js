// What waits on the player, kept fresh on every page.
import { callAside } from "./api/call.js";
import { usedLast } from "./api/lease.js";
import { isMe, isRegistered, login, me } from "./api/login.js";
import { every } from "./api/wait.js";
import { watch } from "./api/watch.js";
import { currentPage } from "./current-page.js";
import { colorOf } from "./game/sides.js";
import { playSound } from "./game/sounds.js";
import { createStore } from "./store.js";

/** No stream tells of invitations, or of chat in other games. */
const POLL_MS = 60_000;

/** Running and recently ended games. Undefined until they have all arrived. */
export const myGames = createStore(/** @type {Api.Game[] | undefined} */ (undefined));
/** Pending and recently closed challenges. Undefined until they have all arrived. */
export const myChallenges = createStore(/** @type {Api.Challenge[] | undefined} */ (undefined));
/** The tournaments to which the player is invited, and which still take entries. */
export const myInvitations = createStore(/** @type {Api.Tournament[]} */ ([]));
export const unreadChats = createStore(/** @type {Api.UnreadChat[]} */ ([]));
/** How many games, challenges and invitations wait on the player. */
export const waitingCount = createStore(0);
/** @type {WeakMap<Api.Game, number>} When each of `myGames` came, by `performance.now()`. */
export const arrivals = new WeakMap();

/** @param {Api.Game} game */
export const isMyTurn = (game) => !game.outcome && game.turn === colorOf(game);
/** @param {Api.Game} game */
export const offerToMe = (game) => game.offers?.find(({ offeredBy }) => offeredBy !== colorOf(game));
/** @param {Api.Game} game */
export const waitsOnMe = (game) => isMyTurn(game) || Boolean(offerToMe(game));
/** @param {Api.Challenge} challenge */
export const isPending = (challenge) => challenge.status === "CHALLENGE_STATUS_PENDING";

/** @param {Api.Game} game */
const deadlineOf = (game) => Date.parse(game.clocks?.deadline ?? "");
/** The most urgent first. */
export const runningGames = () =>
  (myGames.get() ?? []).filter((game) => !game.outcome).sort((a, b) => deadlineOf(a) - deadlineOf(b));
export const incomingChallenges = () =>
  (myChallenges.get() ?? []).filter((challenge) => isPending(challenge) && isMe(challenge.opponent));

function count() {
  const games = runningGames().filter(waitsOnMe);
  const gameIds = new Set([...games.map(({ id }) => id), ...unreadChats.get().map(({ gameId }) => gameId)]);
  waitingCount.set(gameIds.size + incomingChallenges().length + myInvitations.get().length);
}
for (const store of [myGames, myChallenges, myInvitations, unreadChats]) store.follow(count);

export async function readUnreadChats() {
  if (!isRegistered()) return;
  const { token } = login.get();
  const reply = await callAside("Chat/ListUnreadChats", {}, token);
  if (reply && token === login.get().token) unreadChats.set(reply.chats ?? []);
}

export async function readInvitations() {
  if (!isRegistered()) return;
  const { token } = login.get();
  /** @param {Api.TournamentStatus} status */
  const list = (status) =>
    callAside("Tournament/ListTournaments", { playerId: me()?.id, status, pageSize: 100 }, token);
  // One after the other, to leave the connections to the page. One that is running may take late entries.
  const replies = [await list("TOURNAMENT_STATUS_OPEN"), await list("TOURNAMENT_STATUS_RUNNING")];
  if (replies.includes(undefined) || token !== login.get().token) return;
  const all = replies.flatMap((reply) => reply?.tournaments ?? []);
  myInvitations.set(all.filter((each) => each.takesEntries && each.myEntryStatus === "ENTRY_STATUS_INVITED"));
}

/** @param {AbortSignal} signal */
function poll(signal) {
  const read = () => readInvitations().then(readUnreadChats);
  read();
  every(POLL_MS, signal, () => usedLast.get() && read());
  // One may have been answered on the page that was left.
  currentPage.follow(() => myInvitations.get().length > 0 && readInvitations(), signal);
  signal.addEventListener("abort", () => {
    myInvitations.set([]);
    unreadChats.set([]);
  });
}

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
  const games = gather(myGames, signal, (game) => {
    if (game.speed === "SPEED_LIVE" && !game.outcome && usedLast.get()) playSound("start");
    onGame(game);
  });
  /** @param {Api.WatchMyGamesResponse} reply */
  function takeGame({ game, synced }) {
    if (game) arrivals.set(game, performance.now());
    if (game || synced) games.take(game);
  }
  watch("Game/WatchMyGames", {}, signal, takeGame, games);
  const challenges = gather(myChallenges, signal, onChallenge);
  watch(
    "Challenge/WatchChallenges",
    {},
    signal,
    ({ challenge, synced }) => (challenge || synced) && challenges.take(challenge),
    challenges,
  );
  poll(signal);
}
