import { call } from "./api/call.js";
import { isRegistered, login, me } from "./api/login.js";
import { ApiError, isOutage } from "./api/transport.js";
import { pause } from "./api/wait.js";
import { currentPage } from "./current-page.js";
import { accountNeededPage, refusalPage, returningHere } from "./gate.js";
import { logOutButton } from "./logout.js";
import { refreshIdentity } from "./session.js";
import { loadSite, settings } from "./site.js";
import { button, linkButton, row } from "./ui/controls.js";
import { byId, fill, h } from "./ui/dom.js";
import { isolated } from "./ui/format.js";
import { loading, narrowPage } from "./ui/layout.js";
import { clearToasts, problemOf } from "./ui/notices.js";
import { loadVariants } from "./variants.js";

/**
 * @typedef {object} Visit
 * @property {string} key The part of the path that the route's `*` stands for.
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborts when the player leaves the page.
 */
/** @typedef {(visit: Visit) => HTMLElement | Promise<HTMLElement>} Page */
/** @typedef {{ path: string, load: () => Promise<Page>, access: import("./gate.js").Access }} Route */

const LOADING_DELAY_MS = 200;
const RETRY_MS = 1000;
const main = byId("page");
/** @type {Route[]} */
let routes = [];
let visit = new AbortController();

export const address = () => location.pathname + location.search;

/**
 * @param {string} to
 * @param {{ replace?: boolean }} [options]
 */
export function navigate(to, { replace = false } = {}) {
  if (to === address()) return;
  history[replace ? "replaceState" : "pushState"](null, "", to);
  return show();
}

/** Draws the page again with fresh data, keeping the scroll position. */
export const refresh = () => show({ inPlace: true });

/**
 * Makes the step that follows a reply. It is skipped if the player has gone elsewhere meanwhile, since it would take
 * them off their new page or wipe what they have typed there.
 * @template T
 * @param {(reply: T) => unknown} step
 * @returns {(reply: T) => Promise<void>}
 */
export function ifStillHere(step) {
  const origin = location.pathname;
  return async (reply) => {
    if (location.pathname === origin) await step(reply);
  };
}

/**
 * Records a page's own state in its address, without drawing it again.
 * @param {string} to
 */
export function rewriteAddress(to) {
  history.replaceState(null, "", to);
  currentPage.set({ ...currentPage.get(), address: address() });
}

/** @param {Record<string, string>} parameters */
export function rewriteQuery(parameters) {
  const query = new URLSearchParams({ ...Object.fromEntries(new URLSearchParams(location.search)), ...parameters });
  rewriteAddress(`?${query}`);
}

/** @param {Record<string, string>} parameters */
export function changeQuery(parameters) {
  rewriteQuery(parameters);
  return refresh();
}

/**
 * The page that sent the player here by `returningHere`, if it is one of this site's.
 * @param {string} otherwise
 */
export function wayBack(otherwise) {
  const next = new URLSearchParams(location.search).get("next") ?? "";
  return /^\/(?!login\/)\w/.test(next) ? next : otherwise;
}

/** Asked beforehand, since some of the admin's pages would show and only then refuse to save. */
async function lacksSecondFactor() {
  if (!settings().adminsNeedSecondFactor || !isRegistered()) return false;
  const { required, enabled } = await call("Login/GetSecondFactor", {});
  return required && !enabled;
}

/** @param {AbortSignal} signal */
function leadToSecondFactor(signal) {
  if (!signal.aborted) navigate(returningHere("/settings/second-factor"), { replace: true });
  return loading();
}

/**
 * @param {unknown} error
 * @param {AbortSignal} signal
 */
function errorPage(error, signal) {
  // It may be a game, whose clock starts again as soon as the server is back.
  if (isOutage(error)) pause(RETRY_MS, signal).then(() => (signal.aborted ? undefined : refresh()));
  if (error instanceof ApiError && error.reason === "SECOND_FACTOR_REQUIRED") return leadToSecondFactor(signal);
  // The site may have become private since its settings were read.
  if (error instanceof ApiError && ["TOKEN_MISSING", "REGISTRATION_REQUIRED"].includes(error.reason ?? ""))
    return accountNeededPage();
  if (error instanceof ApiError && ["not_found", "invalid_argument"].includes(error.code)) {
    return narrowPage(
      "Not found",
      h("p", error.message, " Check the address, or start again."),
      linkButton("/", "Front page"),
    );
  }
  if (!(error instanceof ApiError)) console.error(error);
  // A reload, since a browser never fetches a module again that once failed.
  return narrowPage(
    "This page did not load",
    h("p", error instanceof ApiError ? problemOf(error) : "Check your connection, then try again."),
    // Offline, the settings do not load either.
    row(
      button("Try again", () => location.reload(), "primary"),
      me() && logOutButton(),
    ),
  );
}

/** @param {AbortSignal} signal */
async function buildPage(signal) {
  const query = new URLSearchParams(location.search);
  for (const { path, load, access } of routes) {
    const match = location.pathname.match(`^${path.replace("*", "([^/]+)")}/?$`);
    if (!match) continue;
    const [draw] = await Promise.all([load(), loadVariants(), loadSite()]);
    // The rights may have been granted since the login.
    if (access === "admin" && !login.get().admin) await refreshIdentity();
    if (access === "admin" && (await lacksSecondFactor())) return leadToSecondFactor(signal);
    return refusalPage(access) ?? draw({ key: match[1] ?? "", query, signal });
  }
  throw new ApiError({ code: "not_found", message: "There is no such page." });
}

/** @param {HTMLElement} content */
function titleOf(content) {
  const heading = h("div", content.querySelector("h1")?.cloneNode(true));
  for (const name of heading.querySelectorAll("bdi")) name.replaceWith(isolated(name.textContent));
  return heading.textContent;
}

async function show({ inPlace = false } = {}) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const isFirst = !currentPage.get().address;
  main.ariaBusy = "true";
  const slow = setTimeout(() => inPlace || signal.aborted || fill(main, loading()), LOADING_DELAY_MS);
  const content = await buildPage(signal).catch((error) => errorPage(error, signal));
  clearTimeout(slow);
  if (signal.aborted) return;
  fill(main, content);
  main.ariaBusy = null;
  currentPage.set({ address: address(), title: titleOf(content) });
  if (inPlace || isFirst) return;
  clearToasts();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

/** @param {MouseEvent} event */
function followLink(event) {
  const anchor = event.target instanceof Element && event.target.closest("a");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  // A path with a dot is one of the server's own files, such as /news.atom.
  if (anchor.origin !== location.origin || anchor.hash || anchor.pathname.includes(".")) return;
  event.preventDefault();
  navigate(anchor.pathname + anchor.search);
}

/** @param {Route[]} table */
export function startRouter(table) {
  routes = table;
  addEventListener("click", followLink);
  addEventListener("popstate", () => {
    // A jump to an anchor fires this too.
    if (main.ariaBusy || address() !== currentPage.get().address) show();
  });
  return show();
}
