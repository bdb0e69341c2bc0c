// Keeps an open page in step with the site's settings.
import { reachable } from "./api/connection.js";
import { callOnce } from "./api/transport.js";
import { currentPage } from "./current-page.js";
import { refresh } from "./router.js";
import { settings, site } from "./site.js";
import { hasUnsavedWork } from "./ui/unsaved.js";

const RECHECK_MS = 50_000;

async function recheck() {
  const known = site.get();
  if (!known || document.hidden || !reachable.get()) return;
  const latest = await callOnce("Site/GetSiteSettings", {}, {}).catch(() => known);
  // An admin's own change may have overtaken the reply.
  if (site.get() !== known || JSON.stringify(latest) === JSON.stringify(known)) return;
  const isChanged = JSON.stringify(latest.settings) !== JSON.stringify(settings());
  site.set(latest);
  // A game's page is left alone, since a clock may be running.
  if (isChanged && !hasUnsavedWork() && !location.pathname.startsWith("/game/")) refresh();
}

export function followSiteChanges() {
  setInterval(recheck, RECHECK_MS);
  addEventListener("visibilitychange", recheck);
  let path = location.pathname;
  currentPage.follow(() => {
    if (path !== location.pathname) recheck();
    path = location.pathname;
  });
}
