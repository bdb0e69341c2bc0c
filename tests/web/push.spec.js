// Notifications in the browser. tests/clients/test_push.py checks what the server sends.
import { test as base, expect, expectFailedRequests } from "./support/fixtures.js";
import { checkLooks } from "./support/looks.js";
import { button, field, link, register, startGame } from "./support/play.js";
import {
  browserEndpoint,
  connectToPushService,
  pushesTo,
  startPushService,
  watchNotifications,
} from "./support/push.js";
import { PASSWORD, Server } from "./support/server.js";

const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const pushService = await startPushService();
      const server = new Server(0, ["--webhook-network", "127.0.0.1/32"]);
      await server.start();
      await use(Object.assign(server, { pushService }));
      await server.remove();
      pushService.close();
    },
    { scope: "worker" },
  ],
});

test.skip(({ browserName }) => browserName !== "chromium", "Only Chromium can be handed a push.");

const ON = "Notifications are on in this browser.";

/** The subscription that the server has for the page's login. */
async function serverEndpoint(server, page) {
  const token = await page.evaluate(() => JSON.parse(localStorage.getItem("turnstone.login")).token);
  return (await server.call("Push/GetPushSettings", {}, token)).endpoint;
}

async function openSetting(page) {
  await link(page.getByRole("banner"), "Settings").click();
  await link(page.getByRole("navigation", { name: "Settings" }), "Notifications").click();
}

test("a guest takes the offer, is told of a turn, and leaves nothing behind", async ({ open, server, bob }) => {
  const guest = await server.guest();
  const gameId = await startGame(bob, guest);
  const page = await open("/", guest);
  await connectToPushService(page, server.pushService);
  await page.goto("/games");
  await expect(button(page, "Notify me")).toBeVisible();
  await checkLooks(page, "notification-offer");
  await button(page, "Notify me").click();
  await expect(page.getByText(ON)).toBeVisible();
  await bob.call("Game/MakeMove", { gameId, move: "a2a3" });
  const { pathname } = new URL(await browserEndpoint(page));
  await expect.poll(() => server.pushService.paths).toContain(pathname);

  const { worker, titles, click } = await watchNotifications(page);
  const push = await pushesTo(page);
  const message = { body: "Against Bob", url: `/game/${gameId}`, tag: "game" };
  await worker.evaluate(() => addEventListener("push", () => Object.assign(self, { wasPushed: true })));
  await push({ ...message, title: "While the site is in front" });
  await expect.poll(() => worker.evaluate(() => self.wasPushed && clients.matchAll())).toBeTruthy();
  await page.goto("about:blank");
  await push({ ...message, title: "Your turn" });
  await expect.poll(titles).toEqual(["Your turn"]);
  expect(await click()).toBe(server.url + message.url);

  await page.goto("/register");
  await register(page, server.freshName("kept"), "Keep account");
  await openSetting(page);
  await expect(page.getByText(ON)).toBeVisible();
  await checkLooks(page, "notification-setting");
  await link(page, "Account").click();
  expectFailedRequests(page);
  await page.context().setOffline(true);
  await button(page, "Log out").click();
  await expect.poll(() => browserEndpoint(page)).toBeUndefined();
});

test("a subscription follows its player, and no one else", async ({ open, server, ada, bob }) => {
  const page = await open("/", ada);
  await connectToPushService(page, server.pushService);
  await page.reload();
  await openSetting(page);
  await button(page, "Turn on").click();
  await button(page, "Turn off").click();
  await expect.poll(() => serverEndpoint(server, page)).toBeUndefined();
  await button(page, "Turn on").click();
  await expect(page.getByText(ON)).toBeVisible();

  let renewals = 0;
  page.on("request", (request) => request.url().endsWith("/SubscribeToPush") && renewals++);
  const first = await browserEndpoint(page);
  await page.goto("/games");
  await expect(page.getByRole("main").getByRole("heading", { level: 1 })).toBeVisible();
  await page.evaluate(() => navigator.locks.request("turnstone.push", () => {}));
  expect(renewals).toBe(0);

  // A day later, the site has another key.
  await page.evaluate(() => {
    const change = (key, fields) =>
      (localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), ...fields }));
    change("turnstone.push", { renewTime: Date.now() - 25 * 3_600_000 });
    change("subscription", { serverKey: "AAAA" });
  });
  await page.reload();
  await expect.poll(() => serverEndpoint(server, page)).not.toBe(first);
  expect(await serverEndpoint(server, page)).toBe(await browserEndpoint(page));

  async function logInAs({ name }) {
    await page.goto("/login");
    await field(page, "Name").fill(name);
    await field(page, "Password").fill(PASSWORD);
    await button(page.getByRole("main"), "Log in").click();
    await expect(page).toHaveURL("/games");
  }
  await logInAs(ada);
  await expect.poll(() => serverEndpoint(server, page)).toBeTruthy();
  await logInAs(bob);
  await expect.poll(() => browserEndpoint(page)).toBeUndefined();

  await openSetting(page);
  await expect(button(page, "Turn on")).toBeVisible();
  await page.evaluate(() => localStorage.setItem("permission", "denied"));
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(page.getByText("This browser blocks notifications")).toBeVisible();
  await expect(button(page, "Turn on")).toBeHidden();
});
