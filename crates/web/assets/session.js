import { call } from "./api/call.js";
import { isRegistered, login } from "./api/login.js";
import { isShutOut, loadSite } from "./site.js";

/** @param {{ token?: string, player: Api.Player }} reply */
export async function logIn({ token, player }) {
  login.set({ token, player });
  await refreshIdentity();
}

/** Whether the account has no password, since a provider or an integration signs it in. That never changes. */
export const isExternal = async () =>
  login.get().external ?? (isRegistered() && Boolean((await call("Provider/GetProvider", {})).callerIsExternal));

/** Picks up what may have changed elsewhere: a guest's new name, or admin rights. */
export async function refreshIdentity() {
  const { token } = login.get();
  if (!token) return;
  await loadSite();
  // A private site shows a guest no profile, not even their own.
  if (isShutOut()) return;
  const [{ profile }, external] = await Promise.all([call("Profile/GetProfile", {}), isExternal()]);
  if (token === login.get().token) login.set({ token, player: profile.player, admin: profile.admin, external });
}

/**
 * Starts a task for each login, with a signal that aborts when that login ends.
 * @param {(signal: AbortSignal) => unknown} task
 */
export function forEachLogin(task) {
  let running = new AbortController();
  /** @type {string | undefined} */
  let current;
  login.follow(({ token, player }) => {
    const identity = `${token} ${player?.kind}`;
    if (identity === current) return;
    current = identity;
    running.abort();
    running = new AbortController();
    if (token) task(running.signal);
  });
}
