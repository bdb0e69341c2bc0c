// Makes a visitor a guest, once, however many presses and tabs ask for it, and brings back one who was suspended.
import { call, newId } from "./api/call.js";
import { login, me, refusedGuest, suspension } from "./api/login.js";
import { ApiError, callOnce, mayPass } from "./api/transport.js";
import { pause } from "./api/wait.js";
import { createSavedStore } from "./store.js";

/** Long enough for a rival's claim to arrive from another tab. */
const SETTLE_MS = 100;
/** Longer than a call can take, so the tab that claimed has crashed. */
const ABANDONED_MS = 16_000;
const RECHECK_MS = 60_000;
const UNCLAIMED = { id: "", time: 0 };

/** Who is making the guest. `navigator.locks` is missing on plain HTTP. */
const claim = createSavedStore("guest-claim", UNCLAIMED);

/**
 * Logs the refused guest in again if their token works, and forgets one that never will.
 * @returns {Promise<ApiError | undefined>} The refusal, if they are still suspended.
 */
async function restoreGuest() {
  const { token, player } = refusedGuest.get();
  if (!token || me()) return undefined;
  try {
    // A call that a guest may make on a private site too.
    await callOnce("Profile/GetPreferences", {}, { token });
    if (me()) return undefined;
    login.set({ token, player });
  } catch (error) {
    if (!(error instanceof ApiError && error.reason === "TOKEN_INVALID")) throw error;
    suspension.set(error.sanction ?? {});
    if (error.sanction) return error;
  }
  if (token === refusedGuest.get().token) refusedGuest.set({});
  return undefined;
}

/** Whenever nobody is logged in, waits for a suspended guest's return. */
export function awaitSuspendedGuest() {
  let waiting = new AbortController();
  login.follow(async ({ token }) => {
    waiting.abort();
    waiting = new AbortController();
    const { signal } = waiting;
    while (!token && refusedGuest.get().token && !signal.aborted) {
      try {
        await restoreGuest();
      } catch (error) {
        if (!mayPass(error)) throw error;
      }
      await pause(RECHECK_MS, signal);
    }
  });
}

export async function ensureAccount() {
  // A second guest would take the first one's place.
  const refusal = await restoreGuest();
  if (refusal) throw Object.assign(refusal, { reason: "ACCOUNT_SUSPENDED" });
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
