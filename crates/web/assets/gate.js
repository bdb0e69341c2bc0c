// Who may see a page, and what the others see in its place.
import { isRegistered, login, me } from "./api/login.js";
import { isShutOut, mayRegister, mayStartGames, needsInvitation, siteName } from "./site.js";
import { linkButton, row } from "./ui/controls.js";
import { h } from "./ui/dom.js";
import { narrowPage } from "./ui/layout.js";

const ADMITS = {
  /** Even on a private site. */
  always: () => true,
  reader: () => !isShutOut(),
  /** A guest may finish their games after the site has become private. */
  spectator: () => !isShutOut() || me(),
  /** Whoever has an account, or can become a guest. */
  starter: mayStartGames,
  guest: me,
  player: isRegistered,
  admin: () => login.get().admin,
};

/** @typedef {keyof typeof ADMITS} Access */

/** @param {string} path A page that leads back here afterwards. */
export const returningHere = (path) => `${path}?next=${encodeURIComponent(location.pathname + location.search)}`;

/** The ways to an account that this site has. */
export const accountButtons = () =>
  row(
    mayRegister() && linkButton(returningHere("/register"), "Register", "primary"),
    linkButton(returningHere("/login"), "Log in", mayRegister() ? "" : "primary"),
  );

/** @param {string} purpose Such as "to join". */
export const accountButton = (purpose) =>
  mayRegister()
    ? linkButton(returningHere("/register"), `Register ${purpose}`, "primary")
    : linkButton(returningHere("/login"), `Log in ${purpose}`, "primary");

export function registrationText() {
  if (needsInvitation()) return "New players need an invitation from someone who plays here.";
  if (!mayRegister()) return "It takes no new players at the moment.";
  return me() ? "Choose a name and a password. Your games stay yours." : "A name and a password are all it takes.";
}

export function accountNeededPage() {
  const rule = isShutOut() ? "is private." : !mayRegister() && "shows it only to its players.";
  return narrowPage(
    "This page needs an account",
    h("p", rule && [h("bdi", siteName()), ` ${rule} `], registrationText()),
    accountButtons(),
  );
}

/** @param {Access} access */
export function refusalPage(access) {
  if (ADMITS[access]()) return undefined;
  if (!isRegistered()) return accountNeededPage();
  return narrowPage("For admins only", h("p", "Your account is not an admin’s."), linkButton("/", "Front page"));
}
