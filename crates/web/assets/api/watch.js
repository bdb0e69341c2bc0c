import { reconnect, untilReconnect } from "./connection.js";
import { lease } from "./lease.js";
import { mayPass, stream } from "./transport.js";
import { backOff, pause } from "./wait.js";

const POLL_MS = { single: 2000, list: 8000, idle: 20_000 };
const SLEEP_CHECK_MS = 5000;
/** Streams of many things, whose first state ends with `synced`. */
const LISTS = ["Game/WatchMyGames", "Challenge/WatchChallenges"];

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
 * @param {boolean} [options.onlyPoll] For what is not worth a connection.
 * @param {() => void} [options.onOpen] Called before each fresh start.
 */
export async function watch(method, request, signal, onReply, { onlyPoll = false, onOpen } = {}) {
  const isList = LISTS.includes(method);
  let failures = 0;
  while (!signal.aborted) {
    const attempt = AbortSignal.any([signal, untilReconnect()]);
    const polling = onlyPoll || !lease.get();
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
      const pace = onlyPoll || document.hidden ? "idle" : isList ? "list" : "single";
      await pause(POLL_MS[pace], attempt);
    } catch (error) {
      if (!mayPass(error)) throw error;
      await pause(backOff(failures++), attempt);
    }
  }
}
