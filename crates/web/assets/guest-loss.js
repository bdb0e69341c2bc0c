// A guest has no password, so whatever ends their login loses their games for good.

import { isPending, myChallenges, myGames } from "./activity.js";
import { call } from "./api/call.js";
import { isRegistered, me } from "./api/login.js";
import { isShutOut, mayRegister } from "./site.js";
import { confirmed } from "./ui/controls.js";
import { plural } from "./ui/format.js";

export const wayToKeep = () => (mayRegister() ? "To keep them, cancel and choose “Keep account”." : "");

/** What another login would cost a guest, in words. Empty if nothing. */
export async function guestLosses() {
  if (!me() || isRegistered()) return "";
  const { games = [], nextPageToken } = isShutOut()
    ? { games: myGames.get() }
    : await call("Game/ListGames", { pageSize: 200 });
  const running = games.filter(({ outcome }) => !outcome).length;
  const challenges = myChallenges.get()?.filter(isPending).length;
  return [
    games.length &&
      `${nextPageToken ? "over " : ""}${plural(games.length, "game")}${running ? ` (${running} still running)` : ""}`,
    challenges && plural(challenges, "challenge"),
  ]
    .filter(Boolean)
    .join(" and ");
}

/** @param {string} losses */
export const acceptsLosses = async (losses) =>
  !losses ||
  confirmed(
    `As a guest you have ${losses}. Logging in to another account loses your games for good. ${wayToKeep()}`,
    "Log in and lose them",
  );

/** Whether another login may take the place of this one. A guest with something to lose is asked. */
export const mayReplaceLogin = () => guestLosses().then(acceptsLosses);
