import { expect, test } from "./support/fixtures.js";
import { button, field, link, status } from "./support/play.js";

/** Holds back every call of the method until `release`, as a slow link would. */
async function holdBack(context, method) {
  const held = { count: 0 };
  const promise = new Promise((resolve) => {
    held.release = resolve;
  });
  await context.route(`**/${method}`, (route) => {
    held.count++;
    return promise.then(() => route.fallback());
  });
  return held;
}

test("many presses in two tabs make one guest, and one game for each tab", async ({ open, server }) => {
  const first = await open("/");
  const second = await first.context().newPage();
  await second.goto("/play");
  const guests = await holdBack(first.context(), "CreateGuest");
  for (const index of [0, 1]) await button(first, "Play the computer").nth(index).click();
  for (const index of [-1, -2]) await second.locator(".tile").nth(index).click();
  await expect.poll(() => guests.count).toBeGreaterThan(0);
  guests.release();
  await expect(status(first)).toHaveText(/^Your move/);
  await expect(second).toHaveURL(/\/(match|game)\//);

  expect(guests.count).toBe(1);
  const { token } = await first.evaluate(() => JSON.parse(localStorage["turnstone.login"]));
  expect((await server.call("Game/ListGames", {}, token)).games).toHaveLength(1);
  const listTickets = async () => (await server.call("Matchmaking/ListTickets", {}, token)).tickets;
  await expect.poll(listTickets).toHaveLength(1);
  await server.call("Matchmaking/CancelTicket", { ticketId: (await listTickets())[0].id }, token);
});

test("a tile counts only those whom a press would meet", async ({ open, ada, bob }) => {
  const variant = "VARIANT_HASAMI_MODERN";
  const { timeControl } = (await bob.call("Matchmaking/ListPools", { variant })).pools.at(-1);
  const { ticket } = await bob.call("Matchmaking/CreateTicket", { variant, timeControl, rated: true });
  const [page, visitor] = [await open("/play?variant=HT", ada), await open("/play?variant=HT")];
  const waiting = (where) => where.locator(".tile", { hasText: "waiting" });
  await expect(waiting(page)).toContainText("1 waiting");
  await expect(visitor.locator(".tile")).toHaveCount(5);
  await expect(waiting(visitor)).toHaveCount(0);
  await field(page, "Rated").uncheck();
  await expect(waiting(page)).toHaveCount(0);
  await bob.call("Matchmaking/CancelTicket", { ticketId: ticket.id });
});

test("the choices of a page outlast a change of game", async ({ open, ada }) => {
  const page = await open("/play", ada);
  const bots = page.getByLabel("Let a bot step in");
  await field(page, "Rated").uncheck();
  await bots.check();
  await field(page, "Game").selectOption("Reversi");
  await expect(page).toHaveURL("/play?variant=RV");
  await page.locator(".tile").last().click();
  await expect(page.locator(".lead")).toHaveText(/^Reversi.*Unrated$/);
  await button(page, "Stop looking").click();
  await expect(field(page, "Rated")).not.toBeChecked();
  await expect(bots).toBeChecked();
  await expect(field(page, "Game")).toHaveValue("Reversi");

  await link(page, "Analysis board").click();
  await field(page, "Record or position").fill("a2a3 h7h6");
  await field(page, "Game").selectOption("Hasami Shogi Classic");
  await expect(page.locator(".cell")).toHaveCount(81);
  await expect(field(page, "Record or position")).toHaveValue("a2a3 h7h6");
});
