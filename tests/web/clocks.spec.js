import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { checkLooks } from "./support/looks.js";
import { button, field, LIVE, link, move, square, startGame, status, WINS } from "./support/play.js";

test("a live move says how long the player had the turn, and a premove next to nothing", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob, LIVE);
  const page = await open(`/game/${gameId}`, ada);
  const thinkTime = async () => Number.parseFloat((await page.waitForRequest("**/MakeMove")).postDataJSON().thinkTime);
  await expect(status(page)).toContainText("Your move.");
  await page.waitForTimeout(300);
  const [thought] = await Promise.all([thinkTime(), move(page, "a2a3")]);
  expect(thought).toBeGreaterThanOrEqual(0.3);
  await expect(page.locator("button.move")).toHaveCount(1);
  for (const name of ["b2", "b3"]) await square(page, name).click();
  await expect(status(page)).toContainText("Premove");
  const [premoved] = await Promise.all([thinkTime(), bob.call("Game/MakeMove", { gameId, move: "h7h6" })]);
  expect(premoved).toBeLessThan(0.3);
});

test("a claim counts down for everyone, and calls the player back, whose game page answers it", async ({
  open,
  ada,
  bob,
}) => {
  const blitz = { timeControl: { fischer: { initial: "300s", increment: "3s" } } };
  const gameId = await startGame(ada, bob, blitz, WINS.KB.slice(0, 3));
  await bob.call("Game/AttendGame", { gameId });
  const [page, watcher] = [await open(`/game/${gameId}`, ada), await open(`/game/${gameId}`)];
  const away = await open("/analysis?moves=a2a3&variant=KB&result=black+abandonment+1", bob);
  await expect(status(away)).toContainText("Black wins, as White left the game.");
  await button(page, "Claim the win").click({ timeout: 30_000 });
  for (const viewer of [page, watcher])
    await expect(viewer.locator(".claim [role=timer]")).toHaveText(/^White has left, and loses in \d+ seconds\.$/);
  await expect(page.locator(".far-seat .clock")).toHaveText(/^[34]:/);
  await expect(away).toHaveTitle(/Return to your game!/);
  await checkLooks(page, "claim");

  expectFailedRequests(away);
  await away.route("**/ContestClaim", (route) => route.abort(), { times: 1 });
  await link(away, "Go to the game").click();
  await expect(page.getByText("White is still connected.")).toBeVisible();
  await expect(watcher.locator(".claim")).toBeHidden();
});

test("a slow game may have weekends off, and its clocks stop and start with them", async ({ open, ada, bob }) => {
  const page = await open(`/play/new?opponent=${bob.name}`, ada);
  const weekends = page.getByLabel("Weekends off");
  await weekends.check();
  await field(page, "Clock").selectOption("3 min + 2 s");
  await expect(weekends).toBeHidden();
  await field(page, "Clock").selectOption("1 day a move");
  await checkLooks(page, "weekends-off");
  await button(page, "Challenge").click();
  await expect(page.getByText("1 day a move, weekends off")).toBeVisible();
  const challengeId = page.url().split("/").at(-1);
  const { gameId } = (await bob.call("Challenge/AcceptChallenge", { challengeId })).challenge;
  const { game } = await ada.call("Game/GetGame", { gameId });
  await expect(page.locator(".clock")).toHaveText([/^(1d 0h|23:59:)/, /^(1d 0h|23:59:)/]);

  // Whatever today is, a watcher is told that a weekend begins in a second, and lasts for two.
  const watcher = await open(`/player/${ada.name}`);
  await watcher.route("**/WatchGame", () => {});
  let start;
  await watcher.route("**/GetGame", (route) => {
    start ??= Date.now() + 1000;
    const [now, end] = [Date.now(), start + 2000];
    const [asOf, weekendStartTime, weekendEndTime] = [now, start, end].map((time) => new Date(time).toISOString());
    const clocks = { ...game.clocks, asOf, weekendStartTime, weekendEndTime, paused: start <= now && now < end };
    return route.fulfill({ json: { game: { ...game, clocks } } });
  });
  await watcher.locator(`a[href="/game/${gameId}"]`).first().click();
  await expect(status(watcher)).toContainText("The clocks are stopped until");
  await expect(watcher.locator(".near-seat")).toContainText("Weekend pause");
  await expect(watcher.locator(".clock.running")).toHaveCount(1);
  await expect(status(watcher)).toHaveText("Black to move.");
});
