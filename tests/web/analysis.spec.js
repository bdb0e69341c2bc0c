import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { checkLooks } from "./support/looks.js";
import { button, field, link, move, moves, press, startGame, status, WINS } from "./support/play.js";

const bestLine = (page) => page.getByRole("group", { name: "Best line" }).getByRole("button");

test("a visitor turns the engine on, plays its line, and explores the openings", async ({ open }) => {
  const page = await open("/analysis?variant=KB&moves=a2a3+h7h6+a3a4&ply=0");
  let [underWay, most] = [0, 0];
  page.on("request", (sent) => {
    if (sent.url().endsWith("/EvaluatePosition")) most = Math.max(most, ++underWay);
  });
  page.on("response", (reply) => reply.url().endsWith("/EvaluatePosition") && underWay--);
  const asked = page.waitForRequest("**/EvaluatePosition");
  await field(page, "Engine").check();
  await asked;
  await press(page, "ArrowRight ArrowRight");
  await expect(page).toHaveURL(/ply=2$/);
  await expect(page.locator(".score")).toHaveText(/^Black’s chances: \d+%$/);
  expect(most).toBe(1);
  const line = (await bestLine(page).allTextContents()).slice(0, 2);
  await bestLine(page).nth(1).press("Enter");
  await expect(moves(page)).toHaveText(["a2a3", "h7h6", ...line]);

  await press(page, "Home");
  await page.getByText("Opening explorer").click();
  const [head, first] = [0, 1].map((index) => page.getByRole("table").getByRole("row").nth(index));
  await expect(head.getByRole("columnheader")).toHaveText(["Move", "People on this site", "Engine against itself"]);
  await expect(first.getByRole("cell").last()).toContainText(/\d+ games/);
  await expect(bestLine(page).first()).toBeVisible();
  await checkLooks(page, "engine-and-openings");
  const commonest = await first.getByRole("button").textContent();
  await first.getByRole("cell").last().click();
  await expect(page.locator(".moves [aria-current]")).toHaveText(commonest);
});

test("the engine will not help with a running game", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob, {}, WINS.KB.slice(0, 6));
  const page = await open(`/analysis?game=${gameId}`, ada);
  expectFailedRequests(page);
  await field(page, "Engine").check();
  await expect(page.getByText("The engine will gladly help once it has ended.")).toBeVisible();
});

test("a review goes along to the analysis board with the result, and its mistakes can be retried", async ({
  open,
  ada,
  bob,
}) => {
  // White lets the piece on b7 run through, although it could be taken.
  const gameId = await startGame(ada, bob, {}, WINS.KB.slice(0, -1));
  await bob.call("Game/Resign", { gameId });
  const page = await open(`/game/${gameId}`, bob);
  await button(page, "Review with the engine").click();
  await expect(link(page, "Retry my mistakes")).toBeVisible({ timeout: 30_000 });
  await link(page, "Analyse").click();
  await expect(page).toHaveURL(/&result=black\+resignation\+10&/);
  await page.reload();
  await expect(status(page)).toContainText("The game ended here. Black wins by resignation.");
  await expect(moves(page).last()).toHaveText("g6g5??");
  await checkLooks(page, "analysed-review");

  await link(page, "Retry my mistakes").click();
  const verdict = page.locator(".verdict");
  await expect(verdict).toContainText("Find a better move for White.");
  // The engine may find fault with earlier moves too.
  const count = Number((await page.getByText(/^1 of \d+$/).textContent()).split(" ")[2]);
  for (let number = 2; number <= count; number++) {
    await link(page, "Next mistake").press("Enter");
    await expect(page.getByText(`${number} of ${count}`)).toBeVisible();
  }
  await expect(verdict).toHaveText("g6g5 was a blunder. Find a better move for White.");
  await checkLooks(page, "retry");
  await move(page, "g6g5");
  await expect(verdict).toContainText("That was the move in the game.");
  await move(page, "h4h3");
  await expect(verdict).toContainText("That is no better.");
  await button(page, "Show the answer").click();
  await expect(verdict).toHaveText(/^The engine plays [ac]8b7/);
  await move(page, (await verdict.textContent()).match(/.8b7/)[0]);
  await expect(verdict).toHaveText("Yes, that is the engine’s choice.");
  await link(page, "Finish").click();
  await expect(status(page)).toHaveText("Black wins by resignation.");
});
