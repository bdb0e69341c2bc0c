import { expect, test } from "./support/fixtures.js";
import { checkLooks } from "./support/looks.js";
import { button, field, hold, link, move, moves, PHONE, press, startGame, status, WINS } from "./support/play.js";

test("slow games are skipped, and lead on by themselves without being read again", async ({ open, ada, bob }) => {
  const ids = [await startGame(ada, bob), await startGame(ada, bob), await startGame(ada, bob)];
  const page = await open(`/game/${ids[0]}`, ada);
  await expect(button(page, "Skip")).toBeVisible();
  let reads = 0;
  page.on("request", (sent) => sent.url().endsWith("/GetGame") && reads++);
  await button(page, "Skip").click();
  await expect(page).toHaveURL(`/game/${ids[1]}`);
  await field(page, "After my move, go to the next game").check();
  for (const next of [ids[2], ids[0]]) {
    await move(page, "d2d3");
    await expect(page).toHaveURL(`/game/${next}`);
  }
  expect(reads).toBe(0);
  await page.reload();
  await expect(field(page, "After my move, go to the next game")).toBeChecked();
});

test("the game's name, the board, the clocks and Confirm fit a small phone either way up", async ({
  open,
  server,
  ada,
  bob,
}) => {
  const variant = "VARIANT_HASAMI_CLASSIC";
  const { name, goal } = (await server.call("Rules/ListVariants", {})).variants.find(
    (info) => info.variant === variant,
  );
  await ada.call("Profile/UpdatePreferences", { preferences: { confirmMoves: true } });
  const gameId = await startGame(ada, bob, { variant });
  const page = await open("/games", ada, PHONE);
  await expect(page.locator(".game-card")).toContainText(`${name} ${goal}`);
  await page.locator(`[href="/game/${gameId}"]`).tap();
  await expect(page.locator(".goal")).toHaveText(`${name} ${goal}`);
  await move(page, "e2e5");
  for (const [width, height] of [
    [375, 553],
    [553, 375],
    [667, 331],
  ]) {
    await page.setViewportSize({ width, height });
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/confirm-${width}.png` });
    for (const part of [".goal", ".board", ".far-seat", ".near-seat", ".confirmation .primary"])
      await expect.soft(page.locator(part), `${part} at ${width}`).toBeInViewport({ ratio: 0.99, timeout: 2000 });
  }
});

test("offers and invitations are counted and listed, and a declined challenge says so", async ({ open, ada, bob }) => {
  const gameId = await startGame(bob, ada);
  await bob.call("Game/OfferDraw", { gameId });
  const tournamentId = await hold(bob, { invitationOnly: true });
  await bob.call("Tournament/InviteToTournament", { tournamentId, playerIds: [ada.id] });
  const { challenge } = await ada.call("Challenge/CreateChallenge", {
    opponentId: bob.id,
    variant: "VARIANT_BREAKTHROUGH",
  });
  const page = await open("/games", ada);
  await expect(page.locator(".game-card")).toContainText("Proposes a draw");
  await expect(page.getByRole("heading", { name: "Tournament invitations" })).toBeVisible();
  await expect(page).toHaveTitle(/^\(2\)/);
  await bob.call("Challenge/DeclineChallenge", { challengeId: challenge.id });
  await expect(page.getByText("Declined")).toBeVisible();
  await checkLooks(page, "games-with-offers");
});

test("conditional moves show beside the game, and their page follows it", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob);
  const conditionalMoves = [{ ifMove: "c2c3", thenMove: "d7d6", next: [{ ifMove: "a2a3", thenMove: "h7h6" }] }];
  await bob.call("Notebook/SetConditionalMoves", { gameId, conditionalMoves });
  const page = await open(`/game/${gameId}`, bob);
  await expect(page.locator(".plans li")).toHaveText("If c2c3, then d7d6. If a2a3, then h7h6.");
  await ada.call("Game/MakeMove", { gameId, move: "c2c3" });
  await expect(page.locator(".plans li")).toHaveText("If a2a3, then h7h6.");
  await link(page, "Conditional moves").click();
  await expect(button(page, "Remove")).toBeVisible();
  await ada.call("Game/MakeMove", { gameId, move: "b2b3" });
  await expect(page.getByText("It is your move.")).toBeVisible();
});

test("the analysis board keeps variations and its step, also through a reload", async ({ open }) => {
  const page = await open(`/analysis?variant=KB&moves=${WINS.KB.join("+")}&ply=2`);
  await move(page, "b2b3");
  await move(page, "g7g6");
  await expect(moves(page)).toHaveCount(4);
  await press(page, "ArrowLeft");
  await expect(page).toHaveURL(/&variation=2\+b2b3\+g7g6&line=1&ply=3$/);
  await page.reload();
  await expect(page.locator(".moves [aria-current]")).toHaveText("b2b3");
  await checkLooks(page, "variations");

  await press(page, "ArrowLeft");
  await move(page, WINS.KB[2]);
  await expect(moves(page)).toHaveText(WINS.KB);
  await button(page, "2. b2b3 g7g6").click();
  await expect(moves(page)).toHaveCount(4);
  await button(page, "Remove 2. b2b3 g7g6").click();
  await expect(moves(page)).toHaveText(WINS.KB);
  await press(page, "End");
  await expect(status(page)).toHaveText("Black wins by reaching the far rank.");
  await expect(page).toHaveURL(/b7a8$/);
});

test("unread chat shows on the list of games and in the title, until it has been seen", async ({ open, ada, bob }) => {
  const gameId = await startGame(bob, ada);
  await bob.call("Chat/SendChatMessage", { gameId, text: "Good luck" });
  const page = await open("/games", ada, PHONE);
  await expect(page).toHaveTitle(/^\(1\)/);
  await link(page, `From ${bob.name}`).click();
  await button(page, "Read it").click();
  await expect(page.getByRole("log", { name: "Chat" }).getByText("Good luck")).toBeInViewport();
  await expect(page).not.toHaveTitle(/^\(1\)/);
  expect(await ada.call("Chat/ListUnreadChats")).toEqual({});
});
