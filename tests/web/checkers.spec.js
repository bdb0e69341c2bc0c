import { readFile } from "node:fs/promises";
import { seriousFindings } from "./support/axe.js";
import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import {
  button,
  centreOf,
  field,
  link,
  listenIn,
  move,
  moves,
  PHONE,
  press,
  square,
  startGame,
  status,
  swipe,
  watchAnimations,
} from "./support/play.js";

const variant = "VARIANT_CHECKERS";
/** b4 must jump to d6 and f8, where it is crowned. a1 is free, but for that. */
const CROWNING = { variant, startPosition: "8/4w3/7w/2w5/1b6/8/8/b7 b" };
/** Four white men stand around c3. A king on c1 goes round them, and a man half way, by either side. */
const around = (letter) => ({ variant, startPosition: `7w/8/8/8/1w1w4/8/1w1w4/2${letter}5 b` });

test("a compulsory chain is shown, entered square by square, cancelled, and crowns", async ({ open, ada, bob }) => {
  const path = `/game/${await startGame(ada, bob, CROWNING)}`;
  const [page, other] = [await open(path, ada), await open(path, bob)];
  const sent = [];
  page.on("request", (request) => request.url().endsWith("/MakeMove") && sent.push(request.postDataJSON().move));
  await expect(status(page)).toHaveText("Your move. You must capture.");
  await expect(page.locator(".must-capture")).toHaveCount(1);
  await expect(status(other)).toHaveText("Black to move.");
  await expect(other.locator(".must-capture")).toHaveCount(0);
  const [hears, animations] = [await listenIn(other), await watchAnimations(other)];

  await square(page, "a1").click();
  await expect(status(page)).toHaveText("a1 cannot move. You must capture with b4.");
  await move(page, "b4f8");
  await expect(status(page)).toHaveText("One jump at a time: first d6. Cancel");
  await square(page, "d6").dblclick();
  await expect(status(page)).toHaveText("Jump on to f8. Cancel");
  await expect(square(page, "d6")).toHaveAccessibleName("d6, black man, must capture");
  await expect(page.locator(".trail")).toHaveCount(1);
  await expect(page.locator(".target")).toHaveCount(1);
  expect(await seriousFindings(page)).toEqual([]);
  await button(page, "Cancel").click();
  await expect(square(page, "d6")).toHaveAccessibleName("d6, empty");

  await square(page, "b4").dragTo(square(page, "d6"));
  await square(page, "d6").dragTo(square(page, "f8"));
  await hears("Black b4 to d6 to f8, capturing c5, e7, and becomes a king.");
  expect(sent).toEqual(["b4d6f8"]);
  expect(await animations()).toContain("transform 3");
  for (const each of [page, other]) {
    await expect(square(each, "f8")).toHaveAccessibleName("f8, black king");
    await expect(each.locator(".piece")).toHaveCount(3);
    await expect(each.locator(".piece.black .emblem")).toHaveCount(1);
  }
});

test("the keyboard takes a king round to its first square, and each leg is spoken", async ({ open, ada, bob }) => {
  const page = await open(`/game/${await startGame(ada, bob, around("B"))}`, ada);
  await expect(square(page, "c1")).toHaveAccessibleName("c1, black king, must capture");
  const hears = await listenIn(page);
  await square(page, "c1").focus();
  await press(page, "Enter ArrowUp ArrowUp ArrowRight ArrowRight Enter");
  await hears("c1 to e3. Jump on to c5. Escape cancels.");
  await press(page, "Escape");
  await hears("The move is cancelled.");
  await press(page, "ArrowDown ArrowDown ArrowLeft ArrowLeft Enter ArrowUp ArrowUp ArrowLeft ArrowLeft Enter");
  await press(page, "ArrowUp ArrowUp ArrowRight ArrowRight Space ArrowDown ArrowDown ArrowRight ArrowRight Enter");
  await expect(square(page, "c1")).toHaveAccessibleName("c1, empty, can move here");
  await press(page, "ArrowDown ArrowDown ArrowLeft ArrowLeft Enter");
  await expect(moves(page)).toHaveText(["c1a3c5e3c1"]);
  await hears("Black c1 to a3 to c5 to e3 to c1, capturing b2, d2, b4, d4.");
  await expect(page.locator(".piece")).toHaveCount(2);
});

test("a finger chooses between two chains with the same ends, which is confirmed and outlasts a reload", async ({
  open,
  ada,
  bob,
}) => {
  await ada.call("Profile/UpdatePreferences", { preferences: { confirmMoves: true } });
  const page = await open("/settings/board", ada, PHONE);
  await expect(field(page, "Confirm each move before it is sent")).toBeChecked();
  await page.goto(`/game/${await startGame(ada, bob, around("b"))}`);
  for (const name of ["c1", "a3", "c5"]) await square(page, name).tap();
  await expect(status(page)).toHaveText("Play c1a3c5?");
  await button(page, "Cancel").tap();
  await expect(square(page, "c1")).toHaveClass(/\bmovable/);
  await swipe(page, "c1", "e3");
  await swipe(page, "e3", "c5");
  await expect(status(page)).toHaveText("Play c1e3c5?");

  expectFailedRequests(page);
  await page.route("**/MakeMove", (route) => route.abort());
  await button(page, "Confirm move").tap();
  await expect(status(page)).toHaveText("Sending your move…");
  await page.reload();
  await expect(page.locator(".moved.pending")).toHaveCount(3);
  await page.unroute("**/MakeMove");
  await expect(moves(page)).toHaveText(["c1e3c5"]);
  await expect(square(page, "d2")).toHaveAccessibleName("d2, empty");
  await expect(square(page, "b2")).toHaveAccessibleName("b2, white man");
});

test("a1 is dark, and plainly so in every theme", async ({ open }) => {
  const page = await open("/analysis?variant=CK");
  const [x, y] = await centreOf(page, "a1");
  const isDarkAt = (x, y) =>
    page.evaluate(([x, y]) => document.elementsFromPoint(x, y).some((shape) => shape.matches(".checks")), [x, y]);
  expect([await isDarkAt(x, y), await isDarkAt(...(await centreOf(page, "b1")))]).toEqual([true, false]);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const gaps = await page.locator(".board").evaluate(async (board) => {
      const { BOARD_THEMES } = await import("/assets/board/looks.js");
      const green = (part) => getComputedStyle(board.querySelector(part)).fill.match(/^rgb\(\d+, (\d+)/)[1];
      return Object.keys(BOARD_THEMES).map((theme) => {
        board.dataset.theme = theme;
        return green(".ground") - green(".checks");
      });
    });
    expect(Math.min(...gaps)).toBeGreaterThan(50);
  }
});

test("a game is saved as PDN and opened from that file, and a pasted position keeps its kings", async ({
  open,
  ada,
  bob,
}) => {
  const played = ["c3d4", "f6e5", "d4f6"];
  const page = await open(`/game/${await startGame(ada, bob, { variant }, played)}`);
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Export").click()]);
  expect(download.suggestedFilename()).toMatch(/\.pdn$/);
  await link(page, "Analysis board").click();
  await page.getByText("Open a file").click();
  await expect(field(page, "File of records")).toHaveAttribute("accept", /\.pdn\b/);
  const buffer = Buffer.from(`\ufeff${await readFile(await download.path(), "utf8")}`, "utf16le");
  await field(page, "File of records").setInputFiles({ name: "game.pdn", mimeType: "text/plain", buffer });
  await button(page, "Open").click();
  await expect(moves(page)).toHaveText(played);
  await expect(status(page)).toHaveText("White to move, and must capture.");

  await page.getByText("Paste a record").click();
  await field(page, "Record or position").fill("7W/8/8/8/8/8/1b6/B7 w");
  await button(page, "Load").click();
  await expect(square(page, "h8")).toHaveAccessibleName("h8, white king");
  await expect(field(page, "Game")).toHaveValue("Checkers");
});
