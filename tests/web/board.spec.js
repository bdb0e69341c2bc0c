import { readFile } from "node:fs/promises";
import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { button, centreOf, field, link, move, moves, square, startGame, status, swipe, WINS } from "./support/play.js";

test("the keyboard alone plays, and each move is announced", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob);
  const page = await open(`/game/${gameId}`, ada);
  await link(page.locator(".far-seat"), bob.name).focus();
  for (const key of ["Tab", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await expect(page.locator(".target")).toHaveCount(3);
  for (const key of ["ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(page.locator("#announcer")).toContainText("Black d2 to d3.");
  await bob.call("Game/MakeMove", { gameId, move: "e7e6" });
  await expect(page.locator("#announcer")).toContainText("White e7 to e6.");

  for (const key of ["Tab", "Home"]) await page.keyboard.press(key);
  await expect(square(page, "d2")).toHaveAccessibleName("d2, black");
  await page.keyboard.press("ArrowRight");
  await expect(square(page, "d2")).toHaveAccessibleName("d2, empty");
  await expect(square(page, "e7")).toHaveAccessibleName("e7, white");
});

test("pieces move by drag and by touch, with each side at its own bottom", async ({ open, ada, bob }) => {
  test.skip(Boolean(process.env.FIREFOX), "Playwright cannot touch a page in Firefox.");
  const path = `/game/${await startGame(ada, bob, { variant: "VARIANT_HASAMI_CLASSIC" })}`;
  const [desk, phone] = [
    await open(path, ada),
    await open(path, bob, { hasTouch: true, viewport: { width: 360, height: 740 } }),
  ];
  await square(desk, "e2").dragTo(square(desk, "e5"));
  await expect(moves(phone)).toHaveText(["e2e5"]);
  for (const name of ["d8", "d6"]) await square(phone, name).tap();
  await move(desk, "a2a3");
  await expect(square(phone, "c8")).toHaveClass(/\bmovable/);
  await swipe(phone, "c8", "c5");
  await expect(moves(desk)).toHaveText(["e2e5", "d8d6", "a2a3", "c8c5"]);

  const shadedRanks = () => phone.locator(".shaded").evaluateAll((rows) => rows.map((row) => row.dataset.rank).sort());
  const isWhiteBelow = async () => (await centreOf(phone, "a9"))[1] > (await centreOf(phone, "a1"))[1];
  expect([await shadedRanks(), await isWhiteBelow()]).toEqual([["8", "9"], true]);
  await button(phone, "Flip the board").tap();
  expect([await shadedRanks(), await isWhiteBelow()]).toEqual([["1", "2"], false]);
});

test("a move shows at once, and goes back if the server refuses it", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob);
  const page = await open(`/game/${gameId}`, ada);
  expectFailedRequests(page);
  const held = new Promise((resolve) => page.route("**/MakeMove", resolve));
  await move(page, "d2d3");
  await expect(square(page, "d3")).toHaveAccessibleName("d3, black");
  const route = await held;
  await route.continue({ postData: { gameId, move: "d2d5" } });
  await expect(square(page, "d3")).toHaveAccessibleName("d3, empty");
  await expect(page.locator(".toast")).toContainText("one square forward");
});

test("a move waits for confirmation, and one click leads to the next game", async ({ open, ada, bob }) => {
  const [first, second] = [await startGame(ada, bob), await startGame(ada, bob)];
  await ada.call("Profile/UpdatePreferences", { preferences: { confirmMoves: true } });
  const page = await open("/games", ada);
  await expect(page).toHaveTitle(/^\(2\)/);
  await page.locator(`[href="/game/${first}"]`).click();
  await move(page, "d2d3");
  await button(page, "Cancel").click();
  await move(page, "e2e3");
  await button(page, "Confirm move").click();
  await expect(moves(page)).toHaveText(["e2e3"]);
  await expect(page).toHaveTitle(/^\(1\)/);
  await link(page, "Next game").click();
  await expect(page).toHaveURL(`/game/${second}`);
});

test("a conditional move is played, and a note is kept", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob);
  const page = await open(`/game/${gameId}`, bob);
  await page.getByText("Notes").click();
  await field(page, "Only you can read this").fill("Watch the left.");
  await button(page, "Save note").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await link(page, "Conditional moves").click();
  await move(page, "c2c3");
  await move(page, "d7d6");
  await button(page, "Save this line").click();
  await expect(page.getByText("If c2c3, then d7d6.")).toBeVisible();
  await link(page, "Back to the game").click();
  await ada.call("Game/MakeMove", { gameId, move: "c2c3" });
  await expect(moves(page)).toHaveText(["c2c3", "d7d6"]);
  await expect(field(page, "Only you can read this")).toHaveValue("Watch the left.");
});

test("a draw is agreed, and a rematch swaps the colours", async ({ open, ada, bob }) => {
  const path = `/game/${await startGame(ada, bob, {}, ["a2a3", "h7h6"])}`;
  const [black, white] = [await open(path, ada), await open(path, bob)];
  await button(black, "Offer draw").click();
  await button(white, "Accept").click();
  await expect(status(black)).toHaveText("Drawn by agreement.");
  await button(black, "Rematch").click();
  await button(white, "Accept rematch").click();
  await expect(status(white)).toHaveText("Your move.");
  await expect(status(black)).toHaveText("Black to move.");
});

test("the clock agrees with the server, whatever the device's time of day", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob, { timeControl: { perMove: "600s" } }, ["a2a3", "h7h6"]);
  const page = await open("/");
  await page.clock.setSystemTime(Date.now() + 3_600_000);
  await page.goto(`/game/${gameId}`);
  const clock = page.getByRole("timer", { name: "Black’s clock" });
  await expect(clock).not.toHaveText(await clock.textContent());
  const [minutes, seconds] = (await clock.textContent()).split(":").map(Number);
  const { clocks } = (await ada.call("Game/GetGame", { gameId })).game;
  expect(Math.abs(minutes * 60 + seconds - Number.parseFloat(clocks.blackRemaining))).toBeLessThan(3);
});

test("an exported game loads on the analysis board, and survives a reload", async ({ open, ada, bob }) => {
  const page = await open(`/game/${await startGame(ada, bob, {}, WINS.KB)}`);
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Export").click()]);
  await link(page, "Analysis board").click();
  await field(page, "Record or position").fill(await readFile(await download.path(), "utf8"));
  await button(page, "Load").click();
  await expect(moves(page)).toHaveText(WINS.KB);
  await page.reload();
  await expect(status(page)).toHaveText("Black wins by reaching the far rank.");
});

test("a diagram in the rules can be played on", async ({ open }) => {
  const diagram = (await open("/rules/HS")).getByRole("grid", { name: "Diagram: Capturing" });
  for (const name of ["e3", "e5"]) await square(diagram, name).click();
  await expect(diagram.locator(".captured")).toHaveCount(3);
});

test("ten tabs all play and follow their games over HTTP/1.1", async ({ open, ada, bob }) => {
  const first = await open("/games", ada);
  const tabs = [];
  while (tabs.length < 10) {
    const [gameId, page] = [await startGame(ada, bob), await first.context().newPage()];
    await page.goto(`/game/${gameId}`);
    await expect(status(page)).toHaveText("Your move.");
    tabs.push({ gameId, page });
  }
  expect(await first.evaluate(() => performance.getEntriesByType("navigation")[0].nextHopProtocol)).toBe("http/1.1");
  for (const { page } of tabs) {
    await move(page, "d2d3");
    await expect(moves(page)).toHaveCount(1);
  }
  for (const { gameId } of tabs) await bob.call("Game/MakeMove", { gameId, move: "e7e6" });
  for (const { page } of tabs) await expect(moves(page)).toHaveCount(2);
  await expect(first).toHaveTitle(/^\(10\)/);
});
