// Over HTTP/1.1 all tabs share six connections. So only the tab that was used last keeps streams open.
import { createStore } from "../store.js";
import { multiplexed } from "./connection.js";

function openChannel() {
  try {
    return new BroadcastChannel("turnstone.lease");
  } catch {
    // A browser may deny it to a frame, along with storage. Nobody answers on this one.
    return new MessageChannel().port1;
  }
}

const tabs = openChannel();
const RELEASED = 0;
let claimedAt = RELEASED;

/** Whether this is the tab that was used last. */
export const usedLast = createStore(false);
/** Whether this tab may keep streams open. */
export const lease = createStore(multiplexed);
usedLast.follow((yes) => lease.set(multiplexed || yes));

function claim() {
  // A hidden tab wins only where there is no other. The fraction breaks a tie.
  claimedAt = (document.hidden ? 1 : Date.now()) + Math.random();
  tabs.postMessage(claimedAt);
  usedLast.set(true);
}

tabs.onmessage = ({ data: theirs }) => {
  if (theirs === RELEASED) claim();
  else if (theirs > claimedAt) usedLast.set(false);
  else if (usedLast.get()) tabs.postMessage(claimedAt);
};
for (const use of ["focus", "pageshow", "pointerdown", "keydown", "visibilitychange"]) {
  addEventListener(use, () => document.hidden || claim(), { capture: true });
}
addEventListener("pagehide", () => {
  if (usedLast.get()) tabs.postMessage(RELEASED);
  usedLast.set(false);
});
claim();
