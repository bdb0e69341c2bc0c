// The links at the top, and the tab's title.
/** @import { Content } from "./ui/dom.js" */

import { incomingChallenges, isMyTurn, myChallenges, myGames, runningGames } from "./activity.js";
import { isRegistered, login } from "./api/login.js";
import { hasStartAlert } from "./game/start-alert.js";
import { inbox } from "./inbox.js";
import { currentPage } from "./router.js";
import { isShutOut, mayRegister, site, siteName } from "./site.js";
import { byId, h, patch } from "./ui/dom.js";
import { isolated, playerName } from "./ui/format.js";

/**
 * @param {string} href
 * @param {Content[]} content
 */
function item(href, ...content) {
  const isCurrent = `${location.pathname}/`.startsWith(`${href}/`);
  return h("a", { href, "aria-current": isCurrent && "true" }, ...content);
}

/**
 * @param {number} count
 * @param {string} meaning
 */
const badge = (count, meaning) => count > 0 && h("span.badge", count, h("span.unseen", ` ${meaning}`));

function accountLinks() {
  const { player, admin } = login.get();
  if (!player) return [item("/login", "Log in"), mayRegister() && item("/register", "Register")];
  if (!isRegistered())
    return [
      mayRegister() ? item("/register", "Keep account") : item("/login", "Log in"),
      item("/settings", "Settings"),
    ];
  return [
    admin && item("/admin", "Admin"),
    item("/messages", "Messages", badge(inbox.get()?.unreadCount ?? 0, "unread")),
    item(`/player/${player.name}`, playerName(player)),
    item("/settings", "Settings"),
  ];
}

function draw() {
  const myTurns = runningGames().filter(isMyTurn).length;
  const { title } = currentPage.get();
  const alert = hasStartAlert.get() ? "Your game has started! · " : "";
  document.title = `${myTurns ? `(${myTurns}) ` : ""}${alert}${title ? `${title} · ` : ""}${isolated(siteName())}`;
  patch(
    byId("site-links"),
    !isShutOut() && item("/play", "Play"),
    login.get().player && item("/games", "Games", badge(myTurns + incomingChallenges().length, "waiting on you")),
    !isShutOut() && [
      item("/ladders", "Ladders"),
      item("/tournaments", "Tournaments"),
      item("/players", "Players"),
      item("/rules", "Rules"),
    ],
  );
  document.body.classList.toggle("shut-out", isShutOut());
  patch(byId("account-links"), accountLinks());
}

export function startMasthead() {
  for (const store of [login, currentPage, myGames, myChallenges, inbox, hasStartAlert, site]) store.follow(draw);
}
