import { test as base, dropRoutes, expect, expectFailedRequests, withholdServed } from "./support/fixtures.js";
import { LIVE, link, move, moves, square, startGame, status } from "./support/play.js";
import { startRelay } from "./support/relay.js";

const banner = (page) => page.getByText("Offline. Reconnecting…");
const myClock = (page) => page.getByRole("timer", { name: "Black’s clock" });

const test = base.extend({
  /** Ada's live game at her second move, behind a relay. The page's time passes only when the test says so. */
  async table({ open, server, ada, bob }, use) {
    const relay = await startRelay(server);
    const gameId = await startGame(ada, bob, LIVE, ["a2a3", "h7h6"]);
    const page = await open("/assets/favicon.svg", ada, { baseURL: relay.url });
    expectFailedRequests(page);
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(Date.now());
    await page.goto(`/game/${gameId}`);
    await expect(page).toHaveTitle(/^\(1\).* v /);
    await expect.poll(() => relay.count("WatchGame")).toBe(1);
    const played = async () => (await ada.call("Game/GetGame", { gameId })).game.moves;
    await use({ page, relay, gameId, played });
    await dropRoutes(page);
    relay.close();
  },
});

/** Lets the page's time pass in steps, until the check passes. */
const inTime = (page, check) =>
  expect(async () => {
    await page.clock.runFor(1000);
    await check();
  }).toPass({ intervals: [50], timeout: 20_000 });

test("a move outlasts a long outage, a reload and a change of page", async ({ table: { page, played } }) => {
  let tries = 0;
  await page.route("**/MakeMove", (route) => route.abort().then(() => tries++));
  await move(page, "a3a4");
  await expect.poll(() => tries).toBe(1);
  await page.clock.fastForward(60_000);
  await inTime(page, () => expect(tries).toBeGreaterThan(3));
  await expect(status(page)).toHaveText("Sending your move…");

  await page.reload();
  await expect(square(page, "a4")).toHaveAccessibleName("a4, black");
  await expect(page.locator(".board .pending")).toHaveCount(2);
  await link(page, "Ladders").click();
  await expect(page).toHaveTitle(/Ladders/);
  await page.unroute("**/MakeMove");
  await inTime(page, async () => expect(await played()).toHaveLength(3));
  await expect.poll(() => page.evaluate(() => localStorage["turnstone.unsent-moves"])).toBe("[]");
});

test("a game that did not load in an outage loads when that ends", async ({ table: { page } }) => {
  await withholdServed(page, "game");
  await page.route("**/GetGame", (route) => route.abort());
  await Promise.all([page.waitForEvent("requestfailed", (sent) => sent.url().endsWith("/GetGame")), page.reload()]);
  await page.clock.fastForward(30_000);
  await inTime(page, async () => expect(await page.title()).toContain("This page did not load"));
  await page.unroute("**/GetGame");
  await inTime(page, async () => expect(await page.title()).toContain(" v "));
});

test("a kept move waits for its own player's login", async ({ table: { page, played }, ada, bob }) => {
  const senders = new Set();
  page.on("request", (sent) => sent.url().endsWith("/MakeMove") && senders.add(sent.headers().authorization));
  const otherTab = await page.context().newPage();
  await otherTab.goto("/assets/favicon.svg");
  async function logInAs({ login, name }) {
    await otherTab.evaluate((text) => localStorage.setItem("turnstone.login", text), JSON.stringify(login));
    await expect(link(page.getByRole("banner"), name)).toBeVisible();
  }
  await page.route("**/MakeMove", (route) => route.abort());
  await move(page, "a3a4");
  await logInAs(bob);
  await page.clock.runFor(5000);
  await page.reload();
  await expect(status(page)).toHaveText("Black to move.");
  await page.unroute("**/MakeMove");
  await logInAs(ada);
  await inTime(page, async () => expect(await played()).toHaveLength(3));
  expect([...senders]).toEqual([`Bearer ${ada.login.token}`]);
});

test("a black hole is noticed in 5 seconds, and the clocks stand still until it ends", async ({ table }) => {
  const { page, relay, played } = table;
  relay.kill();
  relay.killWhen(() => true);
  await page.clock.runFor(5000);
  await expect(banner(page)).toBeVisible();
  const shown = await myClock(page).textContent();
  await move(page, "a3a4");
  await page.clock.runFor(6000);
  await expect(myClock(page)).toHaveText(shown);

  relay.killWhen(() => false);
  await inTime(page, async () => expect(await played()).toHaveLength(3));
  await inTime(page, () => expect(relay.count("WatchGame")).toBe(1));
  await expect(banner(page)).toBeHidden();
  await expect(moves(page)).toHaveCount(3);
});

test("when all open connections die, the game goes on and none is left in the way", async ({ table }) => {
  const { page, relay } = table;
  relay.kill();
  await move(page, "a3a4");
  await inTime(page, async () => expect(await moves(page).count()).toBe(3));
  await inTime(page, () => expect(relay.deadCount()).toBe(0));
});

// In real time, since it rests on the browser's own timers.
test("over HTTP/2, a move gets round one dead connection after another", async ({ open, server, ada, bob }) => {
  const relay = await startRelay(server, { http2: true });
  const gameId = await startGame(ada, bob, LIVE, ["a2a3", "h7h6"]);
  const page = await open(`/game/${gameId}`, ada, { baseURL: relay.url, ignoreHTTPSErrors: true });
  expectFailedRequests(page);
  await expect(moves(page)).toHaveCount(2);
  expect(await page.evaluate(() => performance.getEntriesByType("navigation")[0].nextHopProtocol)).toBe("h2");
  async function playThroughDeath(text, count) {
    relay.kill();
    await move(page, text);
    // Sooner than the browser's ping could fail.
    await expect(moves(page)).toHaveCount(count, { timeout: 8000 });
  }

  await playThroughDeath("a3a4", 3);
  await bob.call("Game/MakeMove", { gameId, move: "h6h5" });
  await expect(moves(page)).toHaveCount(4);
  await expect.poll(relay.deadCount, { timeout: 40_000, intervals: [100] }).toBe(0);
  await playThroughDeath("a4a5", 5);

  // Now both lines are dead, and the player is told.
  relay.kill();
  await page.evaluate(
    () =>
      new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("No banner within 5 seconds")), 5000);
        new MutationObserver(resolve).observe(document.getElementById("connection"), { childList: true });
      }),
  );
  await expect(banner(page)).toBeVisible();
  relay.close();
});

test("a stream that dies alone is replaced", async ({ table: { page, relay, gameId }, bob }) => {
  // Once this shows, the stream has nothing more under way.
  await bob.call("Game/OfferDraw", { gameId });
  await expect(page.getByText("White proposes a draw.")).toBeVisible();
  relay.kill("WatchGame");
  await bob.call("Game/OfferTakeback", { gameId });
  await page.clock.runFor(3000);
  await expect(page.getByText("White proposes a takeback.")).toBeVisible();
  await bob.call("Game/Resign", { gameId });
  await expect(status(page)).toHaveText("Black wins by resignation.");
});

test("a move whose connection dies alone goes by another", async ({ table: { page, relay } }) => {
  let swallowed = 0;
  relay.killWhen((request) => request.endsWith("MakeMove") && swallowed++ === 0);
  await move(page, "a3a4");
  await expect.poll(() => swallowed).toBe(1);
  await page.clock.runFor(3000);
  await expect(moves(page)).toHaveCount(3);
});

test("a slow link still gets its move through", async ({ table: { page } }) => {
  const held = [];
  await page.route("**/MakeMove", (route) => held.push(route));
  await move(page, "a3a4");
  await expect.poll(() => held.length).toBe(1);
  await page.clock.runFor(7000);
  await held[0].continue();
  await inTime(page, async () => expect(await moves(page).count()).toBe(3));
});

test("a clock that the server has paused stands still", async ({ table: { page } }) => {
  await page.route("**/GetGame", async (route) => {
    const json = await (await route.fetch()).json();
    Object.assign(json.game.clocks, { paused: true, blackRemaining: "500s" });
    await route.fulfill({ json });
  });
  await inTime(page, async () => expect(await status(page).textContent()).toBe("Your move. The clocks are stopped."));
  await page.clock.runFor(1500);
  await expect(myClock(page)).toHaveText("8:20");
});

const WAITS = {
  async search(ada, bob) {
    const terms = { variant: "VARIANT_BREAKTHROUGH", ...LIVE };
    const { ticket } = await ada.call("Matchmaking/CreateTicket", terms);
    return [`/match/${ticket.id}`, () => bob.call("Matchmaking/CreateTicket", terms)];
  },
  async challenge(ada, bob) {
    const terms = { variant: "VARIANT_BREAKTHROUGH", opponentId: bob.id, ...LIVE };
    const { challenge } = await ada.call("Challenge/CreateChallenge", terms);
    return [`/challenge/${challenge.id}`, () => bob.call("Challenge/AcceptChallenge", { challengeId: challenge.id })];
  },
};

for (const [name, wait] of Object.entries(WAITS)) {
  test(`the game of a live ${name} opens in 5 seconds, though every connection died`, async ({
    open,
    server,
    ada,
    bob,
  }) => {
    const relay = await startRelay(server);
    const [path, arrive] = await wait(ada, bob);
    const page = await open("/assets/favicon.svg", ada, { baseURL: relay.url });
    expectFailedRequests(page);
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(Date.now());
    await page.goto(path);
    await expect(page.locator(".lead")).toContainText("Breakthrough");
    await expect.poll(() => relay.count("WatchMyGames")).toBe(1);

    relay.kill();
    relay.killWhen((request) => request.endsWith(".js"));
    await arrive();
    await expect.poll(async () => (await ada.call("Game/ListGames", { playerId: ada.id })).games?.length).toBe(1);
    await page.clock.runFor(5000);
    await expect(square(page, "a2")).toBeVisible();
    relay.close();
  });
}
