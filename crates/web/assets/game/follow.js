// Keeps a game fresh, or the wait for one, also when its stream has died without a word.
import { call } from "../api/call.js";
import { reachable, reconnect } from "../api/connection.js";
import { mayPass } from "../api/transport.js";
import { every } from "../api/wait.js";
import { watch } from "../api/watch.js";
import { navigate } from "../router.js";
import { colorOf } from "./sides.js";
import { msToWeekendChange } from "./weekend.js";

const CHECK_MS = 250;
/** How long a game may go without news before it is read again. Heartbeats are too rare for a live player. */
const QUIET_MS = { playingLive: 2000, otherwise: 15_000 };

/**
 * @param {Api.Game} first
 * @param {AbortSignal} signal
 * @param {(reply: { game?: Api.Game }) => void} onReply
 */
export function followGame(first, signal, onReply) {
  const gameId = first.id;
  const isPlayingLive = first.speed === "SPEED_LIVE" && colorOf(first);
  const quietMs = isPlayingLive ? QUIET_MS.playingLive : QUIET_MS.otherwise;
  let streamedVersion = first.version ?? 0;
  /** @param {Api.Game} game Its clocks stop and start with a weekend, of which no stream tells. */
  const nextRead = (game) => performance.now() + Math.min(quietMs, msToWeekendChange(game));
  let dueAt = nextRead(first);

  watch("Game/WatchGame", { gameId }, signal, (reply) => {
    if (!reply.game) return;
    streamedVersion = reply.game.version ?? 0;
    dueAt = nextRead(reply.game);
    onReply(reply);
  });

  // An outage may have moved the deadline, and no new version says so.
  reachable.follow((yes) => {
    if (!yes) dueAt = 0;
  }, signal);

  every(CHECK_MS, signal, async () => {
    const isWanted = isPlayingLive || (reachable.get() && !document.hidden);
    if (!isWanted || performance.now() < dueAt) return;
    try {
      const reply = await call("Game/GetGame", { gameId });
      if ((reply.game.version ?? 0) > streamedVersion) reconnect();
      onReply(reply);
      dueAt = nextRead(reply.game);
    } catch (error) {
      if (!mayPass(error)) throw error;
      dueAt = performance.now() + quietMs;
    }
  });
}

/**
 * Reads a live ticket or challenge again and again for as long as it waits, and goes to its game.
 * @template {{ gameId?: string }} T
 * @param {() => Promise<T>} read
 * @param {(offer: T) => boolean} isWaiting
 * @param {AbortSignal} signal
 */
export function awaitLiveGame(read, isWaiting, signal) {
  const closed = new AbortController();
  every(QUIET_MS.playingLive, AbortSignal.any([signal, closed.signal]), async () => {
    try {
      const offer = await read();
      if (signal.aborted) return;
      if (offer.gameId) {
        // The streams would have been quicker, if they were alive.
        reconnect();
        navigate(`/game/${offer.gameId}`, { replace: true });
      }
      if (!isWaiting(offer)) closed.abort();
    } catch (error) {
      if (!mayPass(error)) throw error;
    }
  });
}
