// Sends the player to the site's OpenID Connect provider. pages/login-callback.js takes them back in.
import { me } from "./api/login.js";
import { ApiError, callOnce } from "./api/transport.js";
import { pause } from "./api/wait.js";
import { acceptsLosses, guestLosses } from "./guest-loss.js";
import { ifStillHere } from "./router.js";

/**
 * @typedef {object} Attempt
 * @property {string} next Where the player was going.
 * @property {string} [invitationCode]
 * @property {string} [verifier]
 * @property {string} [warnedId] The guest who has agreed to lose their games.
 */

const KEY = "turnstone.provider-login";
const LEAVING_MS = 3000;

/** @param {Attempt} attempt */
const keep = (attempt) => sessionStorage.setItem(KEY, JSON.stringify(attempt));

/**
 * This tab's attempt. Its verifier is handed out once, but the way back stays for another try.
 * @returns {Attempt}
 */
export function takeAttempt() {
  try {
    const attempt = JSON.parse(sessionStorage.getItem(KEY) ?? "");
    keep({ next: attempt.next, invitationCode: attempt.invitationCode });
    return attempt;
  } catch {
    return { next: "/games" };
  }
}

/**
 * @param {string} next
 * @param {string} [invitationCode]
 */
export async function goToProvider(next, invitationCode) {
  const leave = ifStillHere(async (/** @type {Api.StartProviderLoginResponse} */ { url = "", verifier }) => {
    try {
      keep({ next, invitationCode, verifier, warnedId });
    } catch {
      throw new ApiError({ code: "failed_precondition", message: "To log in this way, let this site store data." });
    }
    location.assign(url);
    // The button stays busy, since a second press would replace the verifier.
    await pause(LEAVING_MS);
  });
  const losses = await guestLosses();
  const warnedId = losses ? me()?.id : undefined;
  if (await acceptsLosses(losses)) await callOnce("Provider/StartProviderLogin", {}, {}).then(leave);
}
