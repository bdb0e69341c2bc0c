import { expect, test } from "./support/fixtures.js";
import { checkLooks } from "./support/looks.js";
import { button, link, move, moves } from "./support/play.js";

const verdict = (page) => page.locator(".verdict");
const daily = async (server, variant) => (await server.call("Puzzle/GetDailyPuzzle", { variant })).puzzle;

/** The solver's moves, learnt without a token so that nothing counts. */
async function answersTo(server, { id: puzzleId }) {
  const { moves: solution } = await server.call("Puzzle/TryPuzzle", { puzzleId, giveUp: true });
  const answers = [];
  for (let reply = { moves: [] }; reply.verdict !== "PUZZLE_VERDICT_SOLVED"; ) {
    answers.push(solution[reply.moves.length]);
    reply = await server.call("Puzzle/TryPuzzle", { puzzleId, moves: [...reply.moves, answers.at(-1)] });
  }
  return { answers, solution };
}

test("a visitor solves today's puzzle from the first page, and has a streak and a rating", async ({ open, server }) => {
  const { variants } = await server.call("Rules/ListVariants", {});
  const { variant, name } = variants.find(({ isDefault }) => isDefault);
  const puzzle = await daily(server, variant);
  const page = await open("/");
  await page.locator(".puzzle-link").click();
  for (const answer of (await answersTo(server, puzzle)).answers) await move(page, answer);
  await expect(verdict(page)).toHaveText("Solved!");
  await expect(page.locator(".puzzle-score")).toHaveText(/^Your rating: \d+ \+\d+1 day in a row$/);
  await checkLooks(page, "puzzle-solved");

  await link(page, "Today’s puzzles").click();
  const card = page.getByRole("region", { name, exact: true });
  await expect(card).toContainText("Solved");
  await expect(card).toContainText("1 of 1 at first try");
  await expect(page.locator(".puzzle-card")).toHaveCount(variants.length);
  await button(card, "Next puzzle").click();
  await expect(page.locator(".puzzle-head")).toContainText(name);
  await expect(page).not.toHaveURL(`/puzzles/${puzzle.id}`);
});

test("a wrong move is taken back, and the solution is stepped through without the server", async ({
  open,
  server,
  ada,
}) => {
  const puzzle = await daily(server, "VARIANT_BREAKTHROUGH");
  const { solution } = await answersTo(server, puzzle);
  const page = await open(`/puzzles/${puzzle.id}`, ada);
  await move(
    page,
    puzzle.legalMoves.find((legal) => legal !== solution[0]),
  );
  await expect(verdict(page)).toContainText("That is not it");
  await expect(page.locator(".puzzle-score .loss")).toBeVisible();
  await expect(page.locator(".movable")).not.toHaveCount(0);

  await button(page, "Show the solution").click();
  await expect(moves(page)).toHaveText(solution);
  await expect(page.locator(".arrow")).toHaveCount(1);
  await page.route("**/ValidateMoves", (route) => route.abort());
  await page.keyboard.press("End");
  await expect(moves(page).last()).toHaveAttribute("aria-current", "step");
  await expect(page.locator(".arrow")).toHaveCount(0);

  await page.unroute("**/ValidateMoves");
  await button(page, "Try again").press("Enter");
  await expect(moves(page)).toHaveCount(0);
  await expect(page.locator(".movable")).not.toHaveCount(0);
});
