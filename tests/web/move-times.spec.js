import { expect, test } from "./support/fixtures.js";
import { checkLooks } from "./support/looks.js";
import { button, field, link, move, moves, startGame, WINS } from "./support/play.js";

const times = (page) => moves(page).evaluateAll((all) => all.map(({ dataset }) => dataset.time));

test("moves show their times in a game, and on the analysis board while it follows a record", async ({
  open,
  ada,
  bob,
}) => {
  const gameId = await startGame(ada, bob, {}, WINS.KB);
  const page = await open(`/game/${gameId}`);
  const timed = WINS.KB.map(() => expect.stringMatching(/^\d+\.\ds$/));
  await expect.poll(() => times(page)).toEqual(timed);
  await link(page, "Analyse").click();
  await expect(page).toHaveURL(/times=/);
  await expect.poll(() => times(page)).toEqual(timed);

  await page.getByText("Paste a record").click();
  await field(page, "Record or position").fill('[MoveTimes "1.25 14 245"]\n\n1. a2a3 h7h6 2. a3a4');
  await button(page, "Load").click();
  await expect.poll(() => times(page)).toEqual(["1.3s", "14s", "4:05"]);
  await page.reload();
  await expect(moves(page).last()).toHaveAttribute("title", "Took 4:05");
  await checkLooks(page, "move-times");
  await button(page, "Previous move").click();
  await move(page, "b2b3");
  await expect.poll(() => times(page)).toEqual(["1.3s", "14s", undefined]);
});
