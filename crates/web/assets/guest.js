// Makes a visitor a guest, once, however many presses and tabs ask for it, and brings back one who was suspended.
import { call, newId } from "./api/call.js";
import { login, me, refusedGuest } from "./api/login.js";
import { ApiError, callOnce, mayPass } from "./api/transport.js";
import { pause } from "./api/wait.js";
import { createSavedStore } from "./store.js";
import { toast } from "./ui/notices.js";

/** Long enough for a rival's claim to arrive from another tab. */
const SETTLE_MS = 100;
/** Longer than a call can take, so the tab that claimed has crashed. */
const ABANDONED_MS = 16_000;
const RECHECK_MS = 60_000;
const SUSPENDED = "An admin has suspended your guest account. This browser keeps it, and logs you in when that ends.";
const UNCLAIMED = { id: "", time: 0 };

/** Who is making the guest. `navigator.locks` is missing on plain HTTP. */
const claim = createSavedStore("guest-claim", UNCLAIMED);

/** Logs the refused guest in again if their token works, and forgets one that never will. */
async function restoreGuest() {
  const { token, player } = refusedGuest.get();
  if (!token || me()) return { suspended: false };
  try {
    // The refusal is the same for a suspension as for a revoked token, but the profile is public.
    const { profile } = await callOnce("Profile/GetProfile", { playerId: player?.id }, {});
    if (!profile.player.closed) {
      if (profile.suspended) return { suspended: true };
      await callOnce("Profile/GetProfile", {}, { token });
      if (me()) return { suspended: false };
      login.set({ token, player: profile.player });
    }
  } catch (error) {
    if (!(error instanceof ApiError && (error.reason === "TOKEN_INVALID" || error.reason === "PLAYER_NOT_FOUND")))
      throw error;
  }
  if (token === refusedGuest.get().token) refusedGuest.set({});
  return { suspended: false };
}

/** Whenever nobody is logged in, waits for a suspended guest's return. */
export function awaitSuspendedGuest() {
  let waiting = new AbortController();
  login.follow(async ({ token }) => {
    waiting.abort();
    waiting = new AbortController();
    const { signal } = waiting;
    let told = false;
    while (!token && refusedGuest.get().token && !signal.aborted) {
      try {
        if ((await restoreGuest()).suspended && !told) {
          told = true;
          toast(SUSPENDED);
        }
      } catch (error) {
        if (!mayPass(error)) throw error;
      }
      await pause(RECHECK_MS, signal);
    }
  });
}

export async function ensureAccount() {
  // A second guest would take the first one's place.
  if ((await restoreGuest()).suspended) throw new ApiError({ code: "permission_denied", message: SUSPENDED });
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
