// The links at the top, and the tab's title.
/** @import { Content } from "./ui/dom.js" */
/** @import { IconName } from "./ui/icons.js" */

import { waitingCount } from "./activity.js";
import { isRegistered, login } from "./api/login.js";
import { currentPage } from "./current-page.js";
import { backgroundSearch } from "./game/search.js";
import { alertTitle } from "./game/start-alert.js";
import { returningHere } from "./gate.js";
import { inbox } from "./inbox.js";
import { isShutOut, mayRegister, site, siteName } from "./site.js";
import { avatar } from "./ui/avatar.js";
import { byId, h, patch } from "./ui/dom.js";
import { isolated, playerName } from "./ui/format.js";
import { icon } from "./ui/icons.js";

/** The pages whose board needs the whole height of a phone. */
const AT_BOARD = /^\/(game\/|puzzles\/.|analysis)/;
/** As in masthead.css. */
const NARROW = matchMedia("(max-width: 64rem)");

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

/**
 * A link that is only an icon to the eye.
 * @param {string} href
 * @param {IconName} sign
 * @param {string} name
 * @param {Content} [count]
 */
function iconItem(href, sign, name, count) {
  const element = item(href, icon(sign), h("span.unseen", name), count);
  element.title = name;
  return element;
}

/**
 * A tournament's join link must outlast the way through an account's page.
 * @param {string} path
 */
const keepingLink = (path) => (new URLSearchParams(location.search).has("join") ? returningHere(path) : path);

function accountLinks() {
  const [logIn, register] = ["/login", "/register"].map(keepingLink);
  const { player, admin } = login.get();
  if (!player) return [item(logIn, "Log in"), mayRegister() && item(register, "Register")];
  const settings = iconItem("/settings", "settings", "Settings");
  if (!isRegistered()) return [mayRegister() ? item(register, "Keep account") : item(logIn, "Log in"), settings];
  return [
    admin && iconItem("/admin", "admin", "Admin"),
    iconItem("/messages", "messages", "Messages", badge(inbox.get()?.unreadCount ?? 0, "unread")),
    item(`/player/${player.name}`, avatar(player), h("span.wordy", playerName(player))),
    settings,
  ];
}

const searchLink = () =>
  backgroundSearch.get() &&
  h("a.searching", { href: `/match/${backgroundSearch.get()}` }, icon("search"), h("span.wordy", "Searching"));

/** A wide window shows them all in a row. A narrow one has the last few in a menu. */
function siteLinks() {
  const waiting = badge(waitingCount.get(), "waiting on you");
  const games = login.get().player && item("/games", icon("games"), "Games", waiting);
  if (isShutOut()) return games;
  const play = item("/play", icon("play"), "Play");
  const pastimes = [item("/puzzles", icon("puzzle"), "Puzzles"), item("/watch", icon("watch"), "Watch")];
  const rest = [
    item("/ladders", icon("ladder"), "Ladders"),
    item("/tournaments", icon("trophy"), "Tournaments"),
    item("/players", icon("players"), "Players"),
    item("/rules", icon("rules"), "Rules"),
  ];
  if (!NARROW.matches) return [play, games, ...pastimes, ...rest];
  const isAtBoard = AT_BOARD.test(location.pathname);
  const [shown, folded] = isAtBoard ? [[games], [play, ...pastimes, ...rest]] : [[play, games, ...pastimes], rest];
  return [
    shown,
    h("button", { popovertarget: "more-links" }, icon("more"), "More"),
    h("div", { id: "more-links", popover: true, onclick: () => byId("more-links").togglePopover(false) }, folded),
  ];
}

function draw() {
  const count = waitingCount.get();
  const { title } = currentPage.get();
  const alert = alertTitle.get() && `${alertTitle.get()} · `;
  document.title = `${count ? `(${count}) ` : ""}${alert}${title ? `${title} · ` : ""}${isolated(siteName())}`;
  patch(byId("site-links"), siteLinks());
  document.documentElement.classList.toggle("at-board", AT_BOARD.test(location.pathname));
  document.body.classList.toggle("shut-out", isShutOut());
  patch(byId("account-links"), searchLink(), accountLinks());
}

export function startMasthead() {
  NARROW.addEventListener("change", draw);
  for (const store of [login, currentPage, waitingCount, inbox, alertTitle, backgroundSearch, site]) store.follow(draw);
}
