// The client learns its games from the server.
import { seriousFindings } from "./support/axe.js";
import { expect, test, withholdServed } from "./support/fixtures.js";
import { button, field, link, move, moves, PHONE, press, square, status } from "./support/play.js";

const listed = async (server) => (await server.call("Rules/ListVariants", {})).variants;

test("every game has a card, with the default first, and rules whose diagrams can be played", async ({
  open,
  server,
}) => {
  const variants = await listed(server);
  const page = await open("/");
  await expect(page.locator(".showcase h2").first()).toHaveText(variants.find(({ isDefault }) => isDefault).name);
  for (const { name, goal } of variants)
    await expect(page.getByRole("region", { name, exact: true })).toContainText(goal);

  await link(page.getByRole("contentinfo"), "Rules").click();
  for (const { variant, name } of variants) {
    const { story, lessons } = await server.call("Rules/GetRules", { variant });
    await link(page.getByRole("navigation", { name: "Games" }), name).click();
    await expect(page.locator(".lead")).toHaveText(story);
    const paragraphs = lessons.flatMap((lesson) => lesson.paragraphs);
    await expect(page.locator(".lesson section p")).toHaveText(paragraphs);
    await expect(page.locator(".lesson section b")).toHaveText(`${paragraphs}`.match(/House rules?:/g) ?? []);
    const index = lessons.findIndex(({ diagram }) => diagram?.suggestedMove?.match(/\d/));
    if (index < 0) continue;
    const lesson = page.locator(".lesson").nth(index);
    await expect(lesson.locator(".arrow, .suggested")).not.toHaveCount(0);
    for (const name of lessons[index].diagram.suggestedMove.match(/[a-z]\d+/g)) await square(lesson, name).click();
    await expect(lesson.locator(".moved:not(.pending)")).not.toHaveCount(0);
  }
});

test("an unknown game is refused, and a chosen one is kept from tab to tab", async ({ open }) => {
  const page = await open("/play?variant=ck");
  await link(page, "Computer").click();
  await expect(field(page, "Game")).toHaveValue("Checkers");
  await field(page, "Game").selectOption("Reversi");
  await link(page, "New game").click();
  await expect(field(page, "Game")).toHaveValue("Reversi");
  await link(page, "Computer").click();
  await field(page, "Your colour").selectOption("White");
  await button(page, "Start the game").click();
  await expect(page.locator(".panel-head")).toContainText("Reversi");
  await expect(status(page)).toHaveText("Your move.");

  for (const path of [
    "/rules/",
    "/play?variant=",
    "/play/computer?variant=",
    "/play/new?variant=",
    "/analysis?variant=",
  ]) {
    await page.goto(`${path}nonesuch`);
    await expect(page.getByRole("main")).toContainText("This site has no game called “nonesuch”.");
  }
});

const NEWCOMER = {
  variant: "VARIANT_NEWCOMER",
  code: "00",
  name: "Newcomer",
  size: 16,
  startPosition: `${Array(16).fill("16").join("/")} b`,
  moveKinds: ["MOVE_KIND_PLACEMENT"],
  exampleMove: "h8",
  pieceKinds: [{ name: "stone", blackLetter: "x", whiteLetter: "o" }],
  looks: { pattern: "BOARD_PATTERN_PLAIN" },
  recordExtension: "pgn",
};
const SQUARES = [..."abcdefghijklmnop"].flatMap((file) => Array.from({ length: 16 }, (_, rank) => file + (rank + 1)));
const AFTER_P16 = { position: `15x/${Array(15).fill("16").join("/")} w`, turn: "COLOR_WHITE" };
const ended = (outcome) => ({ ...AFTER_P16, outcome });
/** What a referee might answer, by the moves. */
const VERDICTS = {
  "": { position: NEWCOMER.startPosition, turn: "COLOR_BLACK", legalMoves: SQUARES },
  p16: { ...AFTER_P16, legalMoves: SQUARES.slice(0, -1) },
  "p16,o15": ended({ winner: "COLOR_WHITE", reason: "END_REASON_FIVE_IN_A_ROW", winningLine: SQUARES.slice(10, 15) }),
  "p16,a10": ended({ reason: "END_REASON_NO_MOVES" }),
  "p16,a1": ended({ reason: "END_REASON_NO_PROGRESS" }),
};

test("a game that the client has never met is played on 16 by 16", async ({ open, server }) => {
  const variants = [...(await listed(server)), NEWCOMER];
  const page = await open("/help", undefined, PHONE);
  await withholdServed(page, "variants");
  await page.route("**/ListVariants", (route) => route.fulfill({ json: { variants } }));
  await page.route("**/ValidateMoves", (route) =>
    route.fulfill({ json: VERDICTS[route.request().postDataJSON().moves] }),
  );
  await page.goto("/analysis?variant=00");
  await expect(page.locator(".reachable")).toHaveCount(256);
  await expect(page.locator(".target")).toHaveCount(0);
  await expect(page.locator(".coordinates text").first()).toHaveText("16");
  await square(page, "p16").tap();
  await expect(status(page)).toHaveText("White to move.");
  await expect(square(page, "p16")).toHaveAccessibleName("p16, black");
  expect(await seriousFindings(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);

  await square(page, "p16").focus();
  await press(page, "ArrowDown ArrowLeft Enter");
  await expect(moves(page)).toHaveText(["p16", "o15"]);
  await expect(page.locator(".winning")).toHaveCount(5);
  for (const [name, result] of Object.entries({
    a10: "Drawn with the board full.",
    a1: "Drawn for lack of progress.",
  })) {
    await press(page, "Home");
    await expect(status(page)).toHaveText("Black to move.");
    await move(page, "p16");
    await move(page, name);
    await expect(status(page)).toHaveText(result);
  }
});

test("a chain may land on a square twice, or stop where another goes on", async ({ open }) => {
  const page = await open("/help");
  const entered = await page.evaluate(async () => {
    const { advance, choicesOf } = await import("/assets/board/choices.js");
    const choices = choicesOf(["a1c3e5c7a5c3e1", "a1c3e5"]);
    const enter = (picks) =>
      picks.split(" ").reduce(({ way }, square) => advance(choices, way, square), { way: [] }).move ?? "none";
    return ["a1 c3 e5 c7 a5 c3 e1", "a1 c3 e5", "a1 c3 e5 e5", "a1 c3 h8 e5 e5"].map(enter);
  });
  expect(entered).toEqual(["a1c3e5c7a5c3e1", "none", "a1c3e5", "none"]);
});
