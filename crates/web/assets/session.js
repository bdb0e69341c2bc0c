import { call } from "./api/call.js";
import { login } from "./api/login.js";

/** @param {{ token?: string, player: Api.Player }} reply */
export async function logIn({ token, player }) {
  login.set({ token, player });
  await refreshIdentity();
}

/** Picks up what may have changed elsewhere: a guest's new name, or admin rights. */
export async function refreshIdentity() {
  const { token } = login.get();
  if (!token) return;
  const { profile } = await call("Profile/GetProfile", {});
  if (token === login.get().token) login.set({ token, player: profile.player, admin: profile.admin });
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
