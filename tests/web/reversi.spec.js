import { seriousFindings } from "./support/axe.js";
import { expect, test } from "./support/fixtures.js";
import {
  button,
  centreOf,
  FORCES_A_PASS,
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
  watchAnimations,
} from "./support/play.js";

const REVERSI = { variant: "VARIANT_REVERSI" };
const BEFORE_THE_PASS = FORCES_A_PASS.slice(0, -1);
const WIPE_OUT = "e6 f4 e3 f6 g5 d6 e7 f5 c5".split(" ");
const TURN = "scale 3";

const counts = (page) => page.locator(".seat .count");

async function expectLastMoveOn(page, name) {
  for (const side of ["x", "y"])
    await expect(page.locator(".moved")).toHaveAttribute(side, await square(page, name).getAttribute(side));
}

test("one press places a disc, by mouse, finger and keyboard, with a1 at the top left for both", async ({
  open,
  ada,
  bob,
}) => {
  const path = `/game/${await startGame(ada, bob, REVERSI)}`;
  const [black, white] = [await open(path, ada), await open(path, bob, { ...PHONE, reducedMotion: "reduce" })];
  for (const page of [black, white]) {
    await expect(page.locator(".cell").first()).toHaveAttribute("data-square", "a1");
    const [first, last] = [await centreOf(page, "a1"), await centreOf(page, "h8")];
    expect([first[0] < last[0], first[1] < last[1]]).toEqual([true, true]);
    await expect(button(page, "Flip the board")).toHaveCount(0);
  }
  const [hears, animations, stillness] = [
    await listenIn(black),
    await watchAnimations(black),
    await watchAnimations(white),
  ];
  await expect(black.locator(".target")).toHaveCount(4);
  await expect(white.locator(".target")).toHaveCount(0);
  await square(black, "a1").click();
  await expect(status(black)).toHaveText("You cannot place on a1.");

  await move(black, "f5");
  await hears("Black f5, turning e5. Black has 4, White 1.");
  await expect(square(white, "d6")).toHaveAccessibleName("d6, empty, can place here");
  await square(white, "d6").tap();
  await hears("White d6, turning d5. Black has 3, White 3. You can place on c3, c4, c5, c6 or c7.");
  await square(black, "d4").focus();
  await press(black, "ArrowUp ArrowLeft Enter");
  await expect(moves(white)).toHaveText(["f5", "d6", "c3"]);
  await expect(counts(white)).toHaveText(["5", "2"]);
  await expect(counts(black).last()).toHaveAccessibleName("Black has 5 discs");
  await expect(black.locator(".piece.black")).toHaveCount(5);
  expect((await animations()).filter((name) => name === TURN)).toHaveLength(3);
  expect(await stillness()).toEqual([]);
});

test("a pass is told to both, leaves the marks on the real move, and is stepped over and taken back", async ({
  open,
  ada,
  bob,
}) => {
  const gameId = await startGame(ada, bob, REVERSI, BEFORE_THE_PASS);
  const [black, white] = [await open(`/game/${gameId}`, ada), await open(`/game/${gameId}`, bob)];
  await expect(status(black)).toHaveText("White to move.");
  const hears = await listenIn(black);
  await move(white, "c1");
  await expect(status(white)).toHaveText("Black has no move, and passes. Your move.");
  await expect(status(black)).toHaveText("You have no move, so you pass. White to move.");
  await hears("White c1, turning b2. Black has 8, White 4. You have no move, so you pass.");
  await expect(white).toHaveTitle(/^\(1\)/);
  await black.reload();
  await expectLastMoveOn(black, "c1");
  await expect(black.locator(".turned")).toHaveCount(1);
  expect(await seriousFindings(white)).toEqual([]);

  await press(black, "ArrowLeft");
  await expectLastMoveOn(black, "a1");
  await press(black, "ArrowRight");
  await expectLastMoveOn(black, "c1");
  await move(white, "e3");
  await expect(status(black)).toHaveText("You had no move, and passed. Your move.");

  await button(black, "Take back").click();
  await button(white, "Accept").click();
  await expect(moves(white)).toHaveText(BEFORE_THE_PASS.slice(0, -1));
  await expect(status(black)).toHaveText("Your move.");
});

test("a placement waits for confirmation, and the result gives the counts", async ({ open, ada, bob }) => {
  await ada.call("Profile/UpdatePreferences", { preferences: { confirmMoves: true } });
  const page = await open("/settings/board", ada);
  await expect(field(page, "Confirm each move before it is sent")).toBeChecked();
  await page.goto(`/game/${await startGame(ada, bob, REVERSI, WIPE_OUT.slice(0, -1))}`);
  await move(page, "c5");
  await expect(square(page, "c5")).toHaveAccessibleName("c5, black");
  await button(page, "Cancel").click();
  await move(page, "c5");
  await button(page, "Confirm move").click();
  await expect(status(page)).toHaveText("Black wins by 13 discs to 0.");

  await link(page, "Analyse").click();
  await page.getByText("Paste a record").click();
  await field(page, "Record or position").fill(`1wbbbbbb${"/bbbbbbbb".repeat(3)}${"/wwwwwwww".repeat(4)} b`);
  await button(page, "Load").click();
  await move(page, "a8");
  await expect(status(page)).toHaveText("Drawn with 32 discs each.");
});

test("the analysis board reads a transcript, plays a pass itself, and steps back over it", async ({ open }) => {
  const page = await open("/analysis");
  await field(page, "Record or position").fill(BEFORE_THE_PASS.join("").toUpperCase());
  await button(page, "Load").click();
  await expect(field(page, "Game")).toHaveValue("Reversi");
  await move(page, "c1");
  await expect(status(page)).toHaveText("Black has no move, and passes. White to move.");
  await expect(page.locator(".turned")).toHaveCount(1);
  await move(page, "e3");
  await expect(page).toHaveURL(/c1\+pass\+e3$/);
  for (const name of ["c1", "a1"]) {
    await button(page, "Previous move").click();
    await expect(page.locator(".moves [aria-current]")).toHaveText(name);
    await expectLastMoveOn(page, name);
  }
});

test("conditional moves hold a pass by either side", async ({ open, ada, bob }) => {
  const [passing, forcing] = [
    await startGame(ada, bob, REVERSI, BEFORE_THE_PASS),
    await startGame(bob, ada, REVERSI, BEFORE_THE_PASS.slice(0, -1)),
  ];
  const page = await open(`/game/${passing}/plan`, ada);
  await move(page, "c1");
  await button(page, "Save this line").click();
  await expect(page.getByText("If c1, then pass.")).toBeVisible();

  await page.goto(`/game/${forcing}/plan`);
  for (const name of ["a1", "c1"]) await move(page, name);
  await expect(button(page, "Save this line")).toBeVisible();
  await move(page, "e3");
  await expect(moves(page)).toHaveCount(3);
  await button(page, "Save this line").click();
  await expect(page.getByText("If a1, then c1. If they pass, then e3.")).toBeVisible();
  await link(page, "Back to the game").click();
  await expect(page.getByRole("link", { name: "Conditional moves" })).toBeVisible();
  const hears = await listenIn(page);
  await bob.call("Game/MakeMove", { gameId: forcing, move: "a1" });
  await hears("White c1, turning b2. Black has 8, White 4. Black has no move, and passes.");
  await expect(moves(page)).toHaveText([...FORCES_A_PASS, "e3"]);
});

test("a review speaks of the move before a pass", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob, REVERSI, FORCES_A_PASS);
  await ada.call("Game/Resign", { gameId });
  const page = await open(`/game/${gameId}`, ada);
  await button(page, "Review with the engine").click();
  await expect(page.locator(".review p")).toHaveText(/^c1: /, { timeout: 60_000 });
  await button(page, "Previous move").click();
  await expect(page.locator(".review p")).toHaveText(/^a1: /);
});
