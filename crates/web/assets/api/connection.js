// Whether the server can be reached, and the way round a connection that has died without a word.
import { createStore } from "../store.js";
import { pause } from "./wait.js";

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
/** Enough for six idle connections, or for a browser to find that its ping goes unanswered. */
const MOST_PROBES = 15;

/**
 * Uses up a line's dead connections, so that they hold up neither the next page's files nor the next switch.
 * @param {RequestCredentials} credentials
 */
async function clearLine(credentials) {
  for (let probes = 0; probes < MOST_PROBES; probes++) {
    const probe = new AbortController();
    pause(PROBE_MS).then(() => probe.abort());
    const options = { credentials, cache: /** @type {const} */ ("no-store"), signal: probe.signal };
    const reply = await fetch("/assets/favicon.svg", options).catch(() => undefined);
    if (reply || !probe.signal.aborted) return;
  }
}

/** @param {number} count Of switches. */
const credentialsAfter = (count) => (count % 2 ? "omit" : "same-origin");

let switches = 0;
let streamsMayBeDead = false;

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
