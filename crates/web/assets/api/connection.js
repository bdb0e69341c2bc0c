// Whether the server can be reached, and the way round a connection that has died without a word.
import { createStore } from "../store.js";
import { navigation } from "./served.js";
import { pause } from "./wait.js";

/** Whether requests share a connection, as they do from HTTP/2 on. */
export const multiplexed = /^h[23]/.test(navigation?.nextHopProtocol ?? "");

/** Whether the server answered the latest request. */
export const reachable = createStore(true);

let epoch = new AbortController();

/** Aborts when every stream should start afresh. */
export const untilReconnect = () => epoch.signal;

export function reconnect() {
  const ended = epoch;
  epoch = new AbortController();
  ended.abort();
}

const PROBE_MS = 2000;
/** A line of HTTP/1.1 has up to six connections. */
const MOST_PROBES = 7;
/** Chromium pings an HTTP/2 connection that it writes to after this much silence, and drops it as much later. */
const PING_AFTER_MS = 10_000;

/**
 * Whether a request on this line gets no answer at all.
 * @param {RequestCredentials} credentials
 */
async function isSilent(credentials) {
  const probe = new AbortController();
  pause(PROBE_MS).then(() => probe.abort());
  const options = { credentials, cache: /** @type {const} */ ("no-store"), signal: probe.signal };
  const reply = await fetch("/assets/favicon.svg", options).catch(() => undefined);
  return !reply && probe.signal.aborted;
}

/**
 * Gets rid of a line's dead connections, so that they hold up neither the next page's files nor the next switch.
 * @param {RequestCredentials} credentials
 */
async function clearLine(credentials) {
  if (multiplexed) {
    // Only one probe, since another would open a new connection. That would die together with the one in use.
    await pause(PING_AFTER_MS);
    await isSilent(credentials);
  } else for (let probes = 0; probes < MOST_PROBES; probes++) if (!(await isSilent(credentials))) return;
}

/** @param {number} count Of switches. */
const credentialsAfter = (count) => (count % 2 ? "omit" : "same-origin");

let switches = 0;
let streamsMayBeDead = false;

/**
 * The line in use, for a request whose fate says nothing of it. A busy server sheds such requests while it takes moves,
 * and the clocks on screen must then run on.
 * @returns {ReturnType<typeof takeLine>}
 */
export const borrowLine = () => ({ credentials: credentialsAfter(switches), answered() {}, stalled() {}, failed() {} });

/**
 * The line for one request, which reports how it fared. A page cannot close a dead HTTP/2 connection, or the idle ones
 * of HTTP/1.1. But a browser keeps separate connections for requests without cookies, so those are a spare line.
 */
export function takeLine() {
  const taken = switches;
  /** @type {RequestCredentials} */
  const credentials = credentialsAfter(taken);
  return {
    credentials,
    answered() {
      reachable.set(true);
      if (taken !== switches || !streamsMayBeDead) return;
      streamsMayBeDead = false;
      reconnect();
      clearLine(credentialsAfter(taken + 1));
    },
    stalled() {
      reachable.set(false);
      if (taken !== switches) return;
      switches++;
      streamsMayBeDead = true;
    },
    failed() {
      reachable.set(false);
      // A proxy in front of the server may insist on its cookie.
      if (taken === switches && credentials === "omit") switches++;
    },
  };
}
