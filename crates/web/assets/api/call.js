import { multiplexed, takeLine } from "./connection.js";
import { login } from "./login.js";
import { ApiError, callOnce, isOutage } from "./transport.js";
import { backOff, pause } from "./wait.js";

const RETRY_FOR_MS = 20_000;
const STALL_MS = 2000;
const ASIDE_MS = 4000;
const IDEMPOTENT = /\/(Get|List|Search|Validate|Read|Export|Accept|Decline|Cancel|Claim|Contest)/;

/** The calls made while a clock runs, or may start at any moment. */
const URGENT = /^Game\/|\/(GetTicket|GetChallenge)$/;

/**
 * For when a clock runs. While there is no answer, it sends the call again on other connections. The first try stays
 * open, since the link may only be slow.
 * @type {typeof callOnce}
 */
async function callUrgently(method, request, options) {
  const settled = new AbortController();
  const { signal } = settled;
  const firstLine = takeLine();
  const lastingTry = () => callOnce(method, request, { ...options, signal });
  async function briefTries() {
    while (!signal.aborted) {
      try {
        return await callOnce(method, request, { ...options, signal, timeoutMs: STALL_MS });
      } catch (error) {
        if (!(error instanceof ApiError && error.code === "deadline_exceeded")) throw error;
      }
    }
  }
  async function overtake() {
    await pause(STALL_MS, signal);
    if (signal.aborted) return;
    firstLine.stalled();
    // If the other line is dead too, the browser sends this one again the moment that it finds out.
    return Promise.race(multiplexed ? [lastingTry(), pause(STALL_MS, signal).then(briefTries)] : [briefTries()]);
  }
  try {
    return await Promise.race([lastingTry(), overtake()]);
  } finally {
    settled.abort();
  }
}

/**
 * Calls an RPC. Through a short outage it keeps trying, if a repeat can do no harm.
 * @template {keyof Api.Calls} M
 * @param {M} method
 * @param {Api.Calls[M]["request"]} request
 * @returns {Promise<Api.Calls[M]["reply"]>}
 */
export async function call(method, request) {
  const repeatable = IDEMPOTENT.test(method) || "requestId" in request || "ply" in request;
  const send = repeatable && URGENT.test(method) ? callUrgently : callOnce;
  // A repeat must not go out as whoever has logged in since.
  const { token } = login.get();
  const giveUpAt = Date.now() + RETRY_FOR_MS;
  for (let failures = 0; ; failures++) {
    try {
      return await send(method, request, { token });
    } catch (error) {
      if (!repeatable || !isOutage(error) || Date.now() > giveUpAt) throw error;
      await pause(backOff(failures));
    }
  }
}

/**
 * For what a page can do without. It is tried once and briefly, so that it keeps no connection from a move. A failure
 * gives undefined, and is not taken for an outage.
 * @template {keyof Api.Calls} M
 * @param {M} method
 * @param {Api.Calls[M]["request"]} request
 * @param {string} [token]
 * @returns {Promise<Api.Calls[M]["reply"] | undefined>}
 */
export const callAside = (method, request, token) =>
  callOnce(method, request, { token, timeoutMs: ASIDE_MS, isAside: true }).catch(() => undefined);

/** For `requestId`. `crypto.randomUUID` is missing on plain HTTP. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
