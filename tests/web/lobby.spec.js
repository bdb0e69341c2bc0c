// The first page, the games to watch, and what there is to do alone.
import { expect, test } from "./support/fixtures.js";
import { checkLooks } from "./support/looks.js";
import { button, field, LIVE, link, PHONE, startGame, WINS } from "./support/play.js";

const variant = "VARIANT_BREAKTHROUGH";

test("the first page shows my turns, and only the challenges that I can accept", async ({ open, server, ada, bob }) => {
  const guest = await server.guest();
  const mine = await startGame(guest, bob);
  const theirs = await startGame(bob, guest);
  const posted = [];
  for (const terms of [{ rated: true }, { ratingRange: { min: 2500 } }, {}])
    posted.push((await ada.call("Challenge/CreateChallenge", { variant, ...terms })).challenge);
  const [visitor, page] = [await open("/"), await open("/", guest)];
  const offers = (where) => where.getByRole("listitem").filter({ has: link(where, ada.name) });
  for (const where of [visitor, page]) await expect(offers(where)).toHaveCount(1);
  await expect(page.locator(`.mini-board[href="/game/${mine}"]`)).toBeVisible();
  await expect(page.locator(`.mini-board[href="/game/${theirs}"]`)).toHaveCount(0);
  await checkLooks(page, "lobby");
  await button(offers(visitor), "Accept").click();
  await expect(visitor.locator(".stage")).toContainText(ada.name);
  for (const { id } of posted.slice(0, 2)) await ada.call("Challenge/CancelChallenge", { challengeId: id });
});

test("the grid of live games follows their moves, and drops one that ends", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob, LIVE, WINS.KB.slice(0, 8));
  const page = await open("/watch?variant=KB");
  await page.clock.install();
  await page.reload();
  const board = page.locator(`.mini-board[href="/game/${gameId}"]`);
  await expect(board).toContainText(`${bob.name}${ada.name}Breakthrough`);
  await board.focus();
  await ada.call("Game/MakeMove", { gameId, move: WINS.KB[8] });
  await page.clock.fastForward(3000);
  await expect(board.locator(".piece")).toHaveCount(31);
  await expect(board).toBeFocused();
  await bob.call("Game/Resign", { gameId });
  await page.clock.fastForward(3000);
  await expect(board).toHaveCount(0);
});

test("a level that is beaten is recorded, and the next is suggested", async ({ open, server, ada }) => {
  const page = await open("/help", ada);
  const { bots } = await server.call("Bot/ListBots", {});
  await page.route("**/GetStatistics", (route) =>
    route.request().postDataJSON().opponentId === bots[1].player.id
      ? route.fulfill({ json: { statistics: [{ variant, wins: 1, losses: 2 }] } })
      : route.fallback(),
  );
  await page.goto("/play/computer?variant=RV");
  await expect(page.getByRole("radio", { name: /^1 ·/ })).toBeChecked();
  await field(page, "Game").selectOption("Breakthrough");
  await expect(page.locator(".level").nth(1)).toContainText("Won 1 · Lost 2Beaten");
  await expect(page.getByRole("radio", { name: /^3 ·/ })).toBeChecked();

  await link(page, "Turnstone").click();
  const card = page.getByRole("region", { name: "Breakthrough" });
  await expect(card.getByRole("img", { name: "Levels beaten: 2" })).toBeVisible();
  await button(card, "Play the computer").click();
  await expect(page.locator(".far-seat")).toContainText("Computer-3");
});

test("a search goes on during a game against the computer, and its match calls the player", async ({
  open,
  ada,
  bob,
}) => {
  const terms = { variant, timeControl: { perMove: "601s" } };
  const { ticket } = await ada.call("Matchmaking/CreateTicket", terms);
  const page = await open(`/match/${ticket.id}`, ada);
  await button(page, "Play the computer meanwhile").click();
  await expect(page.locator(".far-seat")).toContainText("Computer-1");
  await page.reload();
  await page.waitForResponse("**/GetTicket");
  await expect(link(page, "Searching")).toBeVisible();

  await bob.call("Matchmaking/CreateTicket", terms);
  await expect(page.locator(".far-seat")).toContainText(bob.name);
  await expect(link(page, "Searching")).toBeHidden();
});

test("a phone has a bar at its foot, except beside a board", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob);
  const page = await open("/help", ada, PHONE);
  const bar = page.getByRole("navigation", { name: "Site" });
  const bottomOfBar = () => bar.evaluate((element) => Math.round(element.getBoundingClientRect().bottom));
  expect(await bottomOfBar()).toBe(PHONE.viewport.height);
  await button(bar, "More").tap();
  await link(bar, "Ladders").tap();
  await expect(page).toHaveURL("/ladders");
  await expect(link(bar, "Ladders")).toBeHidden();

  await page.goto(`/game/${gameId}`);
  await expect(page.locator(".board")).toBeVisible();
  expect(await bottomOfBar()).toBeLessThan(60);
  await button(bar, "More").tap();
  await expect(link(bar, "Puzzles")).toBeInViewport();
});

test("the site can be installed", async ({ server }) => {
  expect(await (await fetch(server.url)).text()).toContain('<link rel="manifest" href="/manifest.webmanifest">');
  const { display, icons } = await (await fetch(`${server.url}/manifest.webmanifest`)).json();
  expect(display).toBe("standalone");
  for (const { src, type } of icons) expect((await fetch(server.url + src)).headers.get("content-type")).toBe(type);
});

test("one tap gives a link for a friend, and its terms can be changed", async ({ open }) => {
  const page = await open("/");
  await button(page, "Play a friend").click();
  const address = await page.getByLabel("Send this link to a friend").inputValue();
  await expect(page.getByText("Only someone with this link can accept it.")).toBeVisible();
  await button(page, "Copy").click();
  await expect(button(page, "Copied")).toBeVisible();
  const friend = await open(address);
  await expect(button(friend, "Accept")).toBeVisible();
  await page.goBack();
  await button(page, "Play a friend").click();
  await expect(page).toHaveURL(address);
  await button(page, "Change the game or clock").click();
  await expect(page).toHaveURL(/\/play\/new/);
  await expect(page.getByLabel("Only someone with the link may accept")).toBeChecked();
  await expect(friend.getByText("This challenge was cancelled.")).toBeVisible();
});
