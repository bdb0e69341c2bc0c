// What one browser asks of the server until a page is usable.

import { setTimeout as sleep } from "node:timers/promises";
import { startProxy } from "./proxy.js";

export const LATENCY_MS = 150;
/** How long an idle browser must ask for nothing more, before a round trip ends. */
const QUIET_MS = 400;
const MOST_TRIPS = 60;

/** Runs in the page. */
function noteWhenUsable({ selector, text = "" }) {
  new MutationObserver(() => {
    const found = [...document.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(text));
    if (found) window.usableAt ??= performance.now();
  }).observe(document, { subtree: true, childList: true, attributes: true });
}

/** Gives `use` a browser context with an empty cache, behind a new proxy. */
async function withBrowser(browser, { server, login, usable }, link, use) {
  const proxy = await startProxy(server.url, link);
  const localStorage = login ? [{ name: "turnstone.login", value: JSON.stringify(login) }] : [];
  const storageState = { cookies: [], origins: [{ origin: proxy.url, localStorage }] };
  const context = await browser.newContext({ baseURL: proxy.url, storageState });
  try {
    await context.addInitScript(noteWhenUsable, usable);
    return await use(context, proxy);
  } finally {
    await context.close();
    proxy.close();
  }
}

/** Measures a first visit, and then a later one in a new tab, on new connections. */
const visitTwice = (browser, target, link, measure) =>
  withBrowser(browser, target, link, async (context, proxy) => {
    const figures = [];
    while (figures.length < 2) {
      const page = await context.newPage();
      figures.push(await measure(page, proxy, target.path));
      await page.close();
      // A closing tab has last words.
      await sleep(QUIET_MS);
      proxy.hangUp();
    }
    return figures;
  });

const untilIdle = (page) =>
  page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 1000 })));

/** Waits until the browser has asked for all that it can without another reply, and the proxy holds the answers. */
async function untilStuck(page, proxy) {
  for (let seen; seen !== proxy.paths.length || proxy.isWaiting(); ) {
    seen = proxy.paths.length;
    await untilIdle(page);
    await sleep(QUIET_MS);
    // Its scripts may only just have begun to run.
    await untilIdle(page);
  }
}

/** Replies pass only in batches, each when the browser is stuck. So their number hardly depends on the machine. */
async function countTrips(page, proxy, path) {
  const bytesBefore = proxy.bytes;
  let [trips, requests] = [0, 0];
  function release() {
    const count = proxy.release();
    if (count) trips++;
    requests += count;
  }
  const arrival = page.goto(path, { waitUntil: "commit" });
  while (!trips && !(await Promise.race([arrival, sleep(QUIET_MS)]))) release();
  await arrival;
  for (let tries = 0; tries < MOST_TRIPS; tries++) {
    await untilStuck(page, proxy);
    if (await page.evaluate(() => window.usableAt)) return { trips, requests, bytes: proxy.bytes - bytesBefore };
    release();
  }
  throw new Error(`${path} never became usable`);
}

async function time(page, _proxy, path) {
  await page.goto(path, { waitUntil: "commit" });
  return (await page.waitForFunction(() => window.usableAt, undefined, { polling: 100 })).jsonValue();
}

export const countVisits = (browser, target, http2) => visitTwice(browser, target, { http2 }, countTrips);

export const timeVisits = (browser, target, http2) =>
  visitTwice(browser, target, { http2, latencyMs: LATENCY_MS }, time);

/** The calls made while stepping from a game's end back to its first move, by method. */
export const replayCalls = (browser, target, plies) =>
  withBrowser(browser, target, { http2: true, latencyMs: LATENCY_MS }, async (context, proxy) => {
    const page = await context.newPage();
    await time(page, proxy, target.path);
    await page.waitForLoadState("networkidle");
    const before = proxy.paths.length;
    for (let ply = plies - 1; ply > 0; ply--) {
      await page.keyboard.press("ArrowLeft");
      await page
        .locator("button.move")
        .nth(ply - 1)
        .and(page.locator("[aria-current]"))
        .waitFor();
    }
    const calls = {};
    for (const path of proxy.paths.slice(before)) {
      const method = path.split("/").at(-1);
      calls[method] = (calls[method] ?? 0) + 1;
    }
    return calls;
  });
