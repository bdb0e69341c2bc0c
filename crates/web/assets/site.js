// What the admins have chosen for this site, and what follows for whoever is looking.
import { call } from "./api/call.js";
import { isRegistered } from "./api/login.js";
import { takeServed } from "./api/served.js";
import { createStore } from "./store.js";

/** Undefined until it is known, which the router waits for. */
export const site = createStore(takeServed("site"));

/** @returns {Api.SiteSettings} */
export const settings = () => site.get()?.settings ?? {};
export const siteName = () => settings().name ?? "Turnstone";

export async function loadSite() {
  if (!site.get()) site.set(await call("Site/GetSiteSettings", {}));
}

export const isClosed = () => settings().registration === "REGISTRATION_CLOSED";
export const needsInvitation = () => settings().registration === "REGISTRATION_INVITATION";
/** Whether anyone may register. */
export const mayRegister = () => !isClosed() && !needsInvitation();
/** Whether the site is private, and the viewer a visitor or a guest. */
export const isShutOut = () => Boolean(settings().isPrivate) && !isRegistered();
export const mayStartGames = () => isRegistered() || !(settings().guestsOff || settings().isPrivate);

/** @param {Api.Variant | undefined} variant */
export const isOffered = (variant) => settings().variants?.some((offered) => offered === variant) ?? true;
