import { multiplexed, reconnect, untilReconnect } from "./connection.js";
import { lease } from "./lease.js";
import { mayPass, stream } from "./transport.js";
import { backOff, pause } from "./wait.js";

const POLL_MS = { single: 2000, givingWay: 4000, list: 8000, idle: 20_000 };
const SLEEP_CHECK_MS = 5000;
/** Streams of many things, whose first state ends with `synced`. */
const LISTS = ["Game/WatchMyGames", "Challenge/WatchChallenges"];

/** Of HTTP/1.1's six connections, two are left for calls. */
const MOST_STREAMS = 4;

/** Of the streams that do not give way. */
let streamCount = 0;
/** Aborts when the last free connection is taken, or comes free again. */
let crowding = new AbortController();
const isCrowded = () => !multiplexed && streamCount >= MOST_STREAMS;

/** @param {1 | -1} change */
function countStream(change) {
  const [before, ended] = [isCrowded(), crowding];
  streamCount += change;
  if (isCrowded() === before) return;
  crowding = new AbortController();
  ended.abort();
}

lease.follow(reconnect);
addEventListener("online", reconnect);
addEventListener("visibilitychange", () => document.hidden || reconnect());

// A timer that fires late means that the device slept, and its connections may be dead.
let lastCheck = Date.now();
setInterval(() => {
  if (Date.now() - lastCheck > 3 * SLEEP_CHECK_MS && !document.hidden) reconnect();
  lastCheck = Date.now();
}, SLEEP_CHECK_MS);

/**
 * Follows a stream through breaks, until it ends or the signal aborts. Without the lease it polls instead:
 * every stream starts with the whole state, so it reads that, hangs up, and comes back later.
 * @template {keyof Api.Streams} M
 * @param {M} method
 * @param {Api.Streams[M]["request"]} request
 * @param {AbortSignal} signal
 * @param {(reply: Api.Streams[M]["reply"]) => unknown} onReply
 * @param {object} [options]
 * @param {boolean} [options.givesWay] It polls while other streams need all the connections.
 * @param {() => void} [options.onOpen] Called before each fresh start.
 * @returns {Promise<void>}
 */
export async function watch(method, request, signal, onReply, options = {}) {
  if (options.givesWay) return follow(method, request, signal, onReply, options);
  countStream(1);
  return follow(method, request, signal, onReply, options).finally(() => countStream(-1));
}

/** @type {typeof watch} */
async function follow(method, request, signal, onReply, { givesWay = false, onOpen } = {}) {
  const isList = LISTS.includes(method);
  let failures = 0;
  while (!signal.aborted) {
    const attempt = AbortSignal.any([signal, untilReconnect(), ...(givesWay ? [crowding.signal] : [])]);
    const polling = !lease.get() || (givesWay && isCrowded());
    let hungUp = false;
    onOpen?.();
    try {
      for await (const reply of stream(method, request, attempt)) {
        failures = 0;
        // Not awaited, so that a slow listener never holds the connection.
        Promise.resolve(reply).then(onReply);
        hungUp = polling && (!isList || "synced" in reply);
        if (hungUp) break;
      }
      if (!hungUp && !attempt.aborted) return;
      const pace = document.hidden ? "idle" : givesWay ? "givingWay" : isList ? "list" : "single";
      await pause(POLL_MS[pace], attempt);
    } catch (error) {
      if (!mayPass(error)) throw error;
      await pause(backOff(failures++), attempt);
    }
  }
}
