import { expect, test } from "./support/fixtures.js";
import { checkLooks } from "./support/looks.js";
import { button, centreOf, LIVE, move, moves, press, square, startGame, status, WINS } from "./support/play.js";
import { PASSWORD } from "./support/server.js";

/** Black's d5 and White's e6 can take each other, and Black is to move. */
const CONTACT = ["d2d3", "e7e6", "d3d4", "a7a6", "d4d5", "a6a5"];

test("a premove is played if it is legal, and can be cancelled", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob, LIVE, CONTACT);
  const page = await open(`/game/${gameId}`, bob);
  const black = (text) => ada.call("Game/MakeMove", { gameId, move: text });
  async function premove(...names) {
    for (const name of names) await square(page, name).click();
    await expect(status(page)).toHaveText(`Premove: ${names.join("")}. Cancel`);
  }

  await premove("h7", "h6");
  await press(page, "Escape");
  await expect(page.locator(".premove")).toHaveCount(0);
  // A recapture ends on one's own piece.
  await square(page, "f7").dragTo(square(page, "e6"));
  await expect(square(page, "e6")).toHaveAccessibleName("e6, white, premove");
  await black("d5e6");
  await expect(moves(page).last()).toHaveText("f7e6");

  await square(page, "h7").focus();
  await press(page, "Enter ArrowUp ArrowUp Enter");
  await expect(status(page)).toHaveText("Premove: h7h5. Cancel");
  await black("a2a3");
  await expect(status(page)).toHaveText("Your move.");
  await expect(page.locator("#announcer")).toContainText("Your premove is not legal now");
  await move(page, "h7h6");
  await expect(moves(page)).toHaveCount(10);

  // A piece stays in hand when the turn comes.
  await page.mouse.move(...(await centreOf(page, "b7")));
  await page.mouse.down();
  await page.mouse.move(...(await centreOf(page, "b6")));
  await black("b2b3");
  await expect(status(page)).toHaveText("Your move.");
  await page.mouse.up();
  await expect(moves(page).last()).toHaveText("b7b6");

  // It was meant for a position that is gone.
  await premove("g7", "g6");
  const { game } = await ada.call("Game/OfferTakeback", { gameId });
  await bob.call("Game/AcceptOffer", { gameId, offerId: game.offers[0].id });
  await expect(moves(page)).toHaveCount(10);
  await expect(page.locator(".premove")).toHaveCount(0);
});

test("a move's captures show before the server answers, and only a slow move is said to be on its way", async ({
  open,
  ada,
  bob,
}) => {
  const gameId = await startGame(ada, bob, { ...LIVE, variant: "VARIANT_REVERSI" });
  const page = await open("/assets/favicon.svg", ada);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(Date.now());
  const effects = page.waitForResponse("**/ValidateMoves").then((reply) => reply.finished());
  await page.goto(`/game/${gameId}`);
  await effects;
  const held = new Promise((resolve) => page.route("**/MakeMove", resolve));
  await move(page, "f5");
  await expect(square(page, "e5")).toHaveAccessibleName("e5, black");
  await expect(status(page)).toHaveText("White to move.");
  await page.clock.runFor(1000);
  await expect(status(page)).toHaveText("Sending your move…");

  await square(page, "f4").click();
  await expect(page.locator(".premove")).toHaveCount(1);
  await square(page, "c3").click();
  await (await held).continue();
  await expect(moves(page)).toHaveCount(1);
  await page.unroute("**/MakeMove");
  await bob.call("Game/MakeMove", { gameId, move: "d6" });
  await expect(moves(page)).toHaveText(["f5", "d6", "c3"]);
});

test("a player sees who is there, hears the game, and is told of a refusal", async ({ open, server, ada, bob }) => {
  const gameId = await startGame(ada, bob, LIVE, CONTACT);
  for (const caller of [bob, server]) await caller.call("Game/AttendGame", { gameId });
  const page = await open(`/game/${gameId}`, ada);
  await expect(page.locator(".far-seat").getByRole("img", { name: "Has the game open" })).toBeVisible();
  await expect(page.locator(".panel-head")).toContainText("1 watching");

  await page.evaluate(() => {
    window.tones = 0;
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => window.tones++;
  });
  const tones = () => page.evaluate(() => window.tones);
  await button(page, "Offer draw").click();
  const otherTab = await page.context().newPage();
  await otherTab.goto(page.url());
  await button(otherTab, "Withdraw").press("Enter");
  for (const tab of [otherTab, page]) await expect(button(tab, "Offer draw")).toBeVisible();
  await expect(otherTab.getByText("declined")).toHaveCount(0);
  await otherTab.close();
  await expect(page.getByText("declined")).toHaveCount(0);
  await button(page, "Offer draw").press("Enter");
  await expect(page.getByText("You propose a draw.")).toBeVisible();
  const [offer] = (await bob.call("Game/GetGame", { gameId })).game.offers;
  await bob.call("Game/DeclineOffer", { gameId, offerId: offer.id });
  await expect(page.getByText("White declined a draw.")).toBeVisible();

  await move(page, "d5e6");
  await expect.poll(tones).toBeGreaterThan(0);
  await expect(page.getByText("declined")).toHaveCount(0);
  await button(page, "Sounds").click();
  const before = await tones();
  await bob.call("Game/MakeMove", { gameId, move: "f7e6" });
  await expect(moves(page)).toHaveCount(8);
  expect(await tones()).toBe(before);
  await page.reload();
  await expect(button(page, "Sounds")).toHaveAttribute("aria-pressed", "false");
});

test("the result says who won and by how much, replays with one call, and leads to the same search", async ({
  open,
  server,
  ada,
  bob,
}) => {
  const variant = "VARIANT_BREAKTHROUGH";
  const { pools } = await server.call("Matchmaking/ListPools", { variant });
  const { timeControl } = pools.findLast(({ speed, rated }) => speed === "SPEED_LIVE" && rated);
  const gameId = await startGame(ada, bob, { timeControl, rated: true }, WINS.KB);
  const loser = await open(`/game/${gameId}`, bob);
  await expect(loser.locator(".headline")).toHaveText("You lost, −162");
  await checkLooks(loser, "lost");
  await loser.close();
  await bob.call("Account/CloseAccount", { password: PASSWORD });

  const page = await open(`/game/${gameId}`, ada);
  await expect(page.locator(".headline")).toHaveText("You won, +162");
  await expect(button(page, "Rematch")).toHaveCount(0);
  await checkLooks(page, "won");

  let calls = 0;
  page.on("request", (sent) => sent.url().endsWith("/ValidateMoves") && calls++);
  for (const text of WINS.KB.slice(6, -1).toReversed()) {
    await press(page, "ArrowLeft");
    await expect(page.locator(".moves [aria-current]")).toHaveText(text);
  }
  await expect(square(page, "a6")).toHaveAccessibleName("a6, black");
  expect(calls).toBe(1);

  await button(page, "New game").click();
  await expect(page).toHaveURL(/\/match\//);
  const [ticket] = (await ada.call("Matchmaking/ListTickets", {})).tickets;
  expect(ticket).toMatchObject({ variant, timeControl, rated: true });
  await ada.call("Matchmaking/CancelTicket", { ticketId: ticket.id });
});
