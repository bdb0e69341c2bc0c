// Makes a visitor a guest, once, however many presses and tabs ask for it.
import { call, newId } from "./api/call.js";
import { login, me } from "./api/login.js";
import { pause } from "./api/wait.js";
import { createSavedStore } from "./store.js";

/** Long enough for a rival's claim to arrive from another tab. */
const SETTLE_MS = 100;
/** Longer than a call can take, so the tab that claimed has crashed. */
const ABANDONED_MS = 16_000;
const UNCLAIMED = { id: "", time: 0 };

/** Who is making the guest. `navigator.locks` is missing on plain HTTP. */
const claim = createSavedStore("guest-claim", UNCLAIMED);

export async function ensureAccount() {
  const id = newId();
  while (!me()) {
    if (Math.abs(Date.now() - claim.get().time) > ABANDONED_MS) claim.set({ id, time: Date.now() });
    await pause(SETTLE_MS);
    if (claim.get().id !== id) continue;
    const release = () => claim.set(UNCLAIMED);
    addEventListener("pagehide", release);
    try {
      const guest = me() ? undefined : await call("Player/CreateGuest", {});
      // The visitor may have logged in meanwhile.
      if (guest && !me()) login.set(guest);
    } finally {
      removeEventListener("pagehide", release);
      release();
    }
  }
}
