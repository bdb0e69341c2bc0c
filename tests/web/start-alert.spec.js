import { expect, test } from "./support/fixtures.js";
import {
  button,
  centreOf,
  field,
  LIVE,
  link,
  middleOf,
  move,
  square,
  startGame,
  status,
  WINS,
} from "./support/play.js";

const ALERT = /Your game has started!/;

/** Opens a page once it has heard of the player's games, so that the next one is news. */
async function openSettled(open, path, player, opponent, options) {
  await startGame(player, opponent);
  const page = await open(path, player, options);
  await expect(page).toHaveTitle(/^\(\d\)/);
  await expect(page.locator("main h1")).toBeVisible();
  return page;
}

test("a live game takes the player from a game that can wait", async ({ open, server, ada, bob }) => {
  const { bots } = await ada.call("Bot/ListBots");
  const { challenge } = await ada.call("Challenge/CreateChallenge", {
    opponentId: bots[0].player.id,
    variant: "VARIANT_BREAKTHROUGH",
    timeControl: { perMove: "3600s" },
  });
  const againstComputer = async () =>
    (await ada.call("Challenge/GetChallenge", { challengeId: challenge.id })).challenge.gameId;
  await expect.poll(againstComputer).toBeTruthy();
  const others = [
    await againstComputer(),
    await startGame(ada, bob, {}, WINS.KB),
    await startGame(bob, await server.register("cyd"), LIVE),
    await startGame(ada, bob),
  ];
  const page = await openSettled(open, "/", ada, bob);
  for (const other of others) {
    await page.goto(`/game/${other}`);
    await expect(page).toHaveTitle(/^\(\d\) \S+ v /);
    const gameId = await startGame(ada, bob, LIVE);
    await expect(page).toHaveURL(`/game/${gameId}`);
    await ada.call("Game/AbortGame", { gameId });
  }
});

test("a player in a live game is called to another until they go", async ({ open, ada, bob }) => {
  const path = `/game/${await startGame(ada, bob, LIVE, ["a2a3", "h7h6"])}`;
  const page = await openSettled(open, path, ada, bob);
  const before = await square(page, "a1").boundingBox();
  const gameId = await startGame(bob, ada, LIVE);
  await expect(link(page, "Go to the game")).toBeInViewport();
  await expect(page).toHaveTitle(ALERT);
  await expect(page).toHaveURL(path);
  expect(await square(page, "a1").boundingBox()).toEqual(before);

  await link(page, "Ladders").click();
  await expect(page).toHaveTitle(/Ladders/);
  await page.clock.install();
  await page.reload();
  await expect(link(page, "Go to the game")).toBeVisible();
  await page.clock.fastForward(10_000);
  await link(page, "Go to the game").click();
  await expect(page).toHaveURL(`/game/${gameId}`);
  await expect(page).not.toHaveTitle(ALERT);
  await expect(link(page, "Go to the game")).toBeHidden();
});

const SCREENS = {
  phone: { hasTouch: true, isMobile: true, viewport: { width: 360, height: 560 } },
  desktop: { viewport: { width: 1280, height: 640 } },
};
const bar = (page) => page.locator("#start-alert > div");

/** Returns a function that names the squares and controls which are in view now, and under the bar then. */
async function noteTargets(page) {
  const inView = await page.evaluateHandle(() =>
    [...document.querySelectorAll("[data-square], a:not(.skip), button, input, select, textarea, summary")].filter(
      (target) => target.checkVisibility() && target.getBoundingClientRect().top >= 0,
    ),
  );
  return () =>
    inView.evaluate((targets) => {
      const bar = document.getElementById("start-alert");
      const { top, bottom } = bar.getBoundingClientRect();
      const isCovered = (box) => box.top < bottom - 1 && box.bottom > top + 1;
      return targets
        .filter((target) => !bar.contains(target) && isCovered(target.getBoundingClientRect()))
        .map((target) => target.dataset.square ?? target.textContent);
    });
}

for (const [screen, options] of Object.entries(SCREENS)) {
  test(`on a ${screen}, the bar covers no square or control`, async ({ open, ada, bob }) => {
    const path = `/game/${await startGame(ada, bob, LIVE, ["a2a3", "h7h6"])}`;
    const page = await openSettled(open, path, ada, bob, options);
    async function check(name, meanwhile) {
      const covered = await noteTargets(page);
      const gameId = await startGame(bob, ada, LIVE);
      await expect(bar(page)).toBeInViewport({ ratio: 0.95 });
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/bar-${name}-${screen}.png` });
      expect(await covered(), name).toEqual([]);
      await meanwhile?.();
      await ada.call("Game/AbortGame", { gameId });
      await expect(bar(page)).toBeHidden();
    }

    const before = await centreOf(page, "a1");
    const staysPut = async () => expect((await centreOf(page, "a1"))[1]).toBeCloseTo(before[1], 0);
    await check("game", staysPut);
    await staysPut();
    await page.locator(".board").evaluate((board) => scrollBy(0, board.getBoundingClientRect().top - 1));
    await check("scrolled");
    await page.goto("/tournaments/new");
    await expect(page).toHaveTitle(/^\(\d\)/);
    await field(page, "Name").fill("Half a name");
    await check("form");
  });
}

test("the bar waits for a press to end, and for the second one that may follow", async ({ open, ada, bob }) => {
  const page = await openSettled(open, `/game/${await startGame(ada, bob, LIVE, ["a2a3", "h7h6"])}`, ada, bob);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(Date.now());
  await page.mouse.move(...(await middleOf(page.getByRole("banner"))));
  await page.mouse.down();
  await startGame(bob, ada, LIVE);
  await expect(page).toHaveTitle(ALERT);
  await page.clock.runFor(1000);
  await page.mouse.move(...(await middleOf(page.getByRole("heading", { level: 1 }))));
  await page.mouse.up();
  await page.clock.runFor(400);
  await expect(bar(page)).toHaveCount(0);
  await page.clock.runFor(200);
  await expect(bar(page)).toBeVisible();
});

test("a live game costs no typed text, planned line or piece in hand", async ({ open, ada, bob }) => {
  const [theirTurn, myTurn] = [await startGame(bob, ada), await startGame(ada, bob)];
  const page = await openSettled(open, "/", ada, bob);
  for (const [path, work] of [
    ["/tournaments/new", () => field(page, "Name").fill("Half a name")],
    [`/game/${theirTurn}/plan`, () => move(page, "c2c3").then(() => expect(status(page)).toHaveText("White to move."))],
    [`/game/${myTurn}`, () => square(page, "c2").click()],
  ]) {
    await page.goto(path);
    await expect(page).toHaveTitle(/^\(\d\)/);
    await work();
    const gameId = await startGame(ada, bob, LIVE);
    await expect(link(page, "Go to the game")).toBeVisible();
    await expect(page).toHaveURL(path);
    await ada.call("Game/AbortGame", { gameId });
    await expect(link(page, "Go to the game")).toBeHidden();
  }
});

test("a hidden tab's title calls the player until they look", async ({ open, ada, bob }) => {
  const page = await openSettled(open, "/", ada, bob);
  await page.addInitScript(() => Object.defineProperty(document, "hidden", { value: true, writable: true }));
  await page.reload();
  await expect(page).toHaveTitle(/^\(1\)/);
  const gameId = await startGame(bob, ada, LIVE);
  await expect(page).toHaveURL(`/game/${gameId}`, { timeout: 10_000 });
  await expect(button(page, "Abort")).toBeVisible();
  await expect(page).toHaveTitle(ALERT);
  await page.evaluate(() => {
    document.hidden = false;
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  });
  await expect(page).not.toHaveTitle(ALERT);
});

test("the time for a first move is the server's", async ({ open, ada, bob }) => {
  const timeControl = { fischer: { initial: "900s", increment: "10s" } };
  const page = await open(`/game/${await startGame(ada, bob, { timeControl })}`, ada);
  await expect(status(page)).toHaveText("Your move. The first is due within 55 seconds.");
  await page.goto(`/game/${await startGame(ada, bob, { timeControl: { perMove: "25s" } })}`);
  await expect(status(page)).toHaveText("Your move.");
});
