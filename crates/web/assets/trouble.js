// Tells the player of an outage, and of a refusal that nothing else handles.
import { reachable } from "./api/connection.js";
import { ApiError, callOnce } from "./api/transport.js";
import { byId, fill } from "./ui/dom.js";
import { problemOf, toast } from "./ui/notices.js";

const PROBE_MS = 3000;

export function showConnection() {
  reachable.follow((yes) => fill(byId("connection"), !yes && "Offline. Reconnecting…"));
  addEventListener("offline", () => reachable.set(false));
  // A page without a stream would never learn that the server is back.
  setInterval(() => reachable.get() || callOnce("Rules/ListVariants", {}).catch(() => {}), PROBE_MS);
}

/** @param {(error: ApiError) => boolean} [isWorthShowing] */
export function showRefusals(isWorthShowing = () => true) {
  addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof ApiError)) return;
    event.preventDefault();
    if (isWorthShowing(event.reason)) toast(problemOf(event.reason));
  });
}
