import { expect, test } from "./support/fixtures.js";
import { move, moves, square, startGame, status } from "./support/play.js";

test("a board is usable before any call is answered, and an old copy of its game is corrected", async ({
  open,
  ada,
  bob,
}) => {
  const gameId = await startGame(ada, bob);
  const page = await open("/assets/favicon.svg", ada);
  let answer;
  const answered = new Promise((resolve) => {
    answer = resolve;
  });
  await page.route("**/turnstone.v1.*/*", (route) => answered.then(() => route.fallback()));
  await page.goto(`/game/${gameId}`);
  await expect(square(page, "d2")).toHaveClass(/\bmovable/);

  await ada.call("Game/MakeMove", { gameId, move: "a2a3" });
  await bob.call("Game/MakeMove", { gameId, move: "h7h6" });
  answer();
  await expect(moves(page)).toHaveCount(2);
  await move(page, "d2d3");
  await expect(moves(page)).toHaveCount(3);

  await page.goto("/assets/favicon.svg");
  await bob.call("Game/Resign", { gameId });
  await page.goBack();
  await expect(status(page)).toHaveText("Black wins by resignation.");
});
