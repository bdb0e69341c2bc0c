// Turns the host's tokens into the frame's login, and asks for a fresh one when it has run out.
import { call } from "../api/call.js";
import { isMe, login, me } from "../api/login.js";
import { ApiError, callOnce, mayPass } from "../api/transport.js";
import { backOff, pause } from "../api/wait.js";
import { messageOf } from "../ui/notices.js";
import { listenToHost, tellHost } from "./host.js";

/** Anything else could not go into a header, and `fetch` would fail as if the server were down. */
const TOKEN = /^[!-~]{1,1000}$/;

/** @param {unknown} error */
export const needsToken = (error) => error instanceof ApiError && error.code === "unauthenticated";

/** @type {Api.Player | undefined} Whom the host has signed in. They keep their seat between two tokens. */
let seated;
let check = new AbortController();

/**
 * @param {Api.Player} [player]
 * @param {string} [token]
 */
function seat(player, token) {
  seated = player;
  if (token !== login.get().token || player?.id !== me()?.id) login.set({ player, token });
}

/**
 * @param {unknown} token
 * @param {AbortSignal} signal
 */
async function signIn(token, signal) {
  if (typeof token !== "string" || !TOKEN.test(token)) throw new Error("`token` must be a player's token, or null.");
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const { player } = await callOnce("Player/GetPlayer", {}, { token, signal });
      if (signal.aborted) return;
      seat(player, token);
      return tellHost("token-accepted", { playerId: player.id });
    } catch (error) {
      if (!mayPass(error)) throw error;
      await pause(backOff(failures), signal);
    }
  }
}

/** @param {unknown} token */
async function takeToken(token) {
  // The latest message counts, whichever check would finish first.
  check.abort();
  check = new AbortController();
  const { signal } = check;
  if (token === null) return seat();
  try {
    await signIn(token, signal);
  } catch (error) {
    if (signal.aborted) return;
    if (!login.get().token) seat();
    // Not "token-expired", which a host that has only this token would answer with it for ever.
    tellHost("token-refused", { message: messageOf(error) });
  }
}

export function acceptTokens() {
  login.follow(({ player }) => {
    if (player || !seated) return;
    // The transport has ended the login. With the player but no token, their move stays on show and is sent again.
    login.set({ player: seated });
    tellHost("token-expired");
  });
  listenToHost(takeToken);
}

/**
 * A call that outlasts a change of tokens, as a move does.
 * @type {typeof call}
 */
export async function callAsPlayer(method, request) {
  const player = me();
  for (let failures = 0; ; failures++) {
    try {
      return await call(method, request);
    } catch (error) {
      if (!needsToken(error)) throw error;
      await pause(backOff(failures));
      if (!isMe(player)) throw error;
    }
  }
}
