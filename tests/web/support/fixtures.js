import { setTimeout as sleep } from "node:timers/promises";
import { test as base, expect } from "@playwright/test";
import { Server } from "./server.js";

export { expect };

/** What the browser itself logs for a refusal or an outage. */
const NETWORK_LINE = /^Failed to load resource/;
const provoked = new WeakSet();

/** Excuses the browser's own network lines, in a test that causes them. */
export const expectFailedRequests = (page) => provoked.add(page.context());

/** A route's handler may still be fetching when its test ends, and would fail once its page or server has gone. */
export const dropRoutes = (page) => page.unrouteAll({ behavior: "ignoreErrors" });

/** Makes the client call for a reply that the server would put into the page, so that the test can step in. */
export const withholdServed = (page, name) =>
  page.addInitScript((selector) => {
    // This fires before any module runs.
    document.addEventListener("readystatechange", () => document.querySelector(selector)?.remove());
  }, `meta[name=${name}]`);

/** Delays each request at random, to bring out the races that a slow machine would. */
async function addLag(context) {
  const longestMs = Number(process.env.LAG_MS ?? 0);
  if (longestMs) await context.route("**", (route) => sleep(Math.random() * longestMs).then(() => route.fallback()));
}

/** The old page stays on show while the next loads. No step or check may take it for the new one. */
const waitOutPageChanges = (page) => page.addLocatorHandler(page.locator("main[aria-busy]"), () => {});

export const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use, { parallelIndex }) => {
      const firstPort = Number(process.env.TURNSTONE_TEST_PORT ?? 0);
      const server = new Server(firstPort && firstPort + parallelIndex);
      await server.start();
      await use(server);
      await server.remove();
    },
    { scope: "worker" },
  ],

  ada: ({ server }, use) => server.register("ada").then(use),
  bob: ({ server }, use) => server.register("bob").then(use),

  /** Granted before their token is first used, so that no gateway remembers otherwise. */
  async admin({ server }, use) {
    const admin = await server.register("admin");
    await server.grantAdmin(admin);
    await use(admin);
  },

  /** Opens a path in a browser of its own, as a player or a visitor. Any console error fails the test. */
  async open({ browser, server }, use) {
    const contexts = [];
    const errors = [];
    await use(async (path, player, options) => {
      const localStorage = player ? [{ name: "turnstone.login", value: JSON.stringify(player.login) }] : [];
      const storageState = { cookies: [], origins: [{ origin: options?.baseURL ?? server.url, localStorage }] };
      const context = await browser.newContext({ baseURL: server.url, storageState, ...options });
      contexts.push(context);
      context.on("weberror", (error) => errors.push(error.error().stack));
      context.on("console", (line) => {
        const excused = provoked.has(context) && NETWORK_LINE.test(line.text());
        if (line.type() === "error" && !excused) errors.push(`${line.text()} (${line.location().url})`);
      });
      await addLag(context);
      const page = await context.newPage();
      await waitOutPageChanges(page);
      await page.goto(path);
      return page;
    });
    const errorsOfTheTest = [...errors];
    for (const context of contexts) {
      for (const page of context.pages()) await dropRoutes(page);
      await context.close();
    }
    expect(errorsOfTheTest, "console errors").toEqual([]);
  },
});
