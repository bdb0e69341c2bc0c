// Over HTTP/1.1 all tabs share six connections. So only the tab that was used last keeps streams open.
import { createStore } from "../store.js";

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
const multiplexed = /^h[23]/.test(navigation?.nextHopProtocol ?? "");
const tabs = new BroadcastChannel("turnstone.lease");
const RELEASED = 0;
let claimedAt = RELEASED;

/** Whether this tab may keep streams open. */
export const lease = createStore(multiplexed);

function claim() {
  // The fraction breaks a tie between tabs that claim in the same millisecond.
  claimedAt = Date.now() + Math.random();
  tabs.postMessage(claimedAt);
  lease.set(true);
}

if (!multiplexed) {
  tabs.onmessage = ({ data: theirs }) => {
    if (theirs === RELEASED) claim();
    else if (theirs > claimedAt) lease.set(false);
    else if (lease.get()) tabs.postMessage(claimedAt);
  };
  for (const use of ["focus", "pageshow", "pointerdown", "keydown", "visibilitychange"]) {
    addEventListener(use, () => !lease.get() && !document.hidden && claim(), { capture: true });
  }
  addEventListener("pagehide", () => {
    if (lease.get()) tabs.postMessage(RELEASED);
    lease.set(false);
  });
  if (!document.hidden) claim();
}
