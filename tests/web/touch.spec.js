import { expect, test } from "./support/fixtures.js";
import {
  button,
  centreOf,
  hold,
  link,
  middleOf,
  moves,
  PHONE,
  square,
  startGame,
  status,
  touch,
} from "./support/play.js";

/**
 * Presses a control, and the same place again once `changed` has passed. The page's animations stand still between
 * the two, so that the second is as quick as a double tap on any machine.
 */
async function pressTwice(control, changed, press = touch) {
  const page = control.page();
  const session = await page.context().newCDPSession(page);
  await control.click({ trial: true });
  const place = await middleOf(control);
  await session.send("Animation.setPlaybackRate", { playbackRate: 0 });
  await press(page, place);
  await changed();
  await page.evaluate(() => {
    window.pressed = new Promise((resolve) =>
      addEventListener("click", ({ target }) => resolve(target.closest("a, button")?.textContent), { capture: true }),
    );
  });
  await press(page, place);
  expect(await page.evaluate(() => window.pressed), "what the second press reached").toBeUndefined();
  await session.send("Animation.setPlaybackRate", { playbackRate: 1 });
}

test("a swipe from a reachable square scrolls, and only a tap plays", async ({ open, ada, bob }) => {
  const page = await open(`/game/${await startGame(ada, bob)}`, ada, PHONE);
  await square(page, "d2").tap();
  const [x, y] = await centreOf(page, "d3");
  await touch(page, [x, y], [x + 30, y], [x + 60, y]);
  await touch(page, [x, y], [x, y - 40], [x, y - 80]);
  await expect(square(page, "d3")).toHaveAccessibleName("d3, empty, can move here");
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  // A tap that only stops the scrolling is none.
  await expect(async () => {
    await square(page, "e3").tap();
    await expect(moves(page)).toHaveText(["d2e3"], { timeout: 1000 });
  }).toPass();
});

test("a double tap on Next game does nothing in the next game", async ({ open, ada, bob }) => {
  const [done, next] = [await startGame(bob, ada), await startGame(ada, bob)];
  const page = await open(`/game/${done}`, ada, PHONE);
  await pressTwice(link(page, "Next game"), () => expect(status(page)).toHaveText("Your move."));
  await expect(page).toHaveURL(`/game/${next}`);
  await button(page, "Offer draw").tap();
  await expect(page.getByText("You propose a draw.")).toBeVisible();
});

for (const [name, options, press] of [
  ["tap", PHONE, touch],
  ["click", {}, (page, place) => page.mouse.click(...place)],
]) {
  test(`a double ${name} on Enter does not withdraw, and the keyboard need not wait`, async ({ open, ada, bob }) => {
    const page = await open(`/tournaments/${await hold(ada)}`, bob, options);
    await pressTwice(button(page, "Enter"), () => expect(button(page, "Withdraw")).toBeVisible(), press);
    await button(page, "Withdraw").press("Enter");
    await expect(button(page, "Enter")).toBeVisible();
  });
}

test("a double tap does not reach the row that moves up", async ({ open, ada, bob }) => {
  for (const variant of ["VARIANT_BREAKTHROUGH", "VARIANT_BREAKTHROUGH"])
    await bob.call("Challenge/CreateChallenge", { variant, opponentId: ada.id });
  const page = await open("/games", ada, PHONE);
  const decline = button(page, "Decline");
  await expect(decline).toHaveCount(2);
  await pressTwice(decline.first(), () => expect(decline).toHaveCount(1));
});

test("a double tap does not answer the question that it raises, or reach what lay under it", async ({
  open,
  ada,
  bob,
}) => {
  const page = await open(`/game/${await startGame(ada, bob, {}, ["a2a3", "h7h6"])}`, ada, PHONE);
  const [resign, dialog] = [button(page.getByRole("main"), "Resign"), page.getByRole("dialog")];
  // Where the two meet depends on the screen and the scrolling, so the test lays one over the other.
  await expect(resign).toBeVisible();
  await page.evaluate(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(
      `.actions .row > :last-child, dialog .danger { position: fixed; top: 90px; left: 9px; z-index: 1 }`,
    );
    document.adoptedStyleSheets = [sheet];
  });
  await pressTwice(resign, () => expect(dialog).toBeVisible());
  await page.evaluate(() => {
    document.querySelector("dialog .danger").value = "no";
  });
  await pressTwice(button(dialog, "Resign"), () => expect(dialog).toBeHidden());
});

test("quick taps on the board and on the steps all count", async ({ open }) => {
  const page = await open("/analysis?variant=KB", undefined, PHONE);
  for (const text of ["d2d3", "e7e6", "d3d4"]) {
    await expect(square(page, text.slice(0, 2))).toHaveClass(/\bmovable/);
    for (const name of text.match(/../g)) await touch(page, await centreOf(page, name));
  }
  await expect(moves(page)).toHaveCount(3);
  const back = button(page, "Previous move");
  await back.scrollIntoViewIfNeeded();
  const place = await middleOf(back);
  for (const _ of [1, 2, 3]) await touch(page, place);
  await expect(square(page, "d2")).toHaveAccessibleName("d2, black");
});
