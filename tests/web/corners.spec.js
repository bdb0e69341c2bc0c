import { expect, test } from "./support/fixtures.js";
import { throughDialog } from "./support/forms.js";
import { button, field, hold, link, startGame, status, WINS } from "./support/play.js";

test("only an invited player is offered entry, and finds the invitation among their games", async ({
  open,
  ada,
  bob,
}) => {
  const tournamentId = await hold(ada, { invitationOnly: true });
  const page = await open(`/tournaments/${tournamentId}`, bob);
  await expect(page.getByText(`To enter, ask ${ada.name} for an invitation.`)).toBeVisible();
  await expect(button(page, "Enter")).toBeHidden();

  await ada.call("Tournament/InviteToTournament", { tournamentId, playerIds: [bob.id] });
  await link(page, "Games").click();
  await link(page, "The corner cup").click();
  await button(page, "Enter").click();
  await expect(button(page, "Withdraw")).toBeVisible();
});

test("a knockout gives a bye no score, and says which round its points are from", async ({
  open,
  server,
  ada,
  bob,
}) => {
  const tournamentId = await hold(ada);
  for (const player of [ada, bob, await server.register("cyd")])
    await player.call("Tournament/JoinTournament", { tournamentId });
  const page = await open(`/tournaments/${tournamentId}`);
  await expect(page.locator(".bracket li", { hasText: "Bye" }).locator(".winner")).toHaveText(
    await page.locator(".bracket .winner a").innerText(),
  );
  await expect(page.getByRole("columnheader", { name: "Points in it" })).toBeVisible();
});

test("an admin annuls a game on its page, which drops the rating change", async ({ open, server, ada, bob }) => {
  await server.grantAdmin(ada);
  const gameId = await startGame(ada, bob, { rated: true }, WINS.KB);
  await expect.poll(async () => (await ada.call("Rating/ListRatingChanges", { gameId })).changes).toHaveLength(1);
  const page = await open(`/game/${gameId}`, ada);
  await page.getByText("For admins").click();
  await throughDialog(button(page, "Annul this game"), { Reason: "Arranged." }, "Annul");
  await expect(status(page)).toContainText("An admin has annulled");
  await expect.poll(async () => Math.round((await ada.call("Rating/ListRatings")).ratings[0].rating)).toBe(1500);
  await page.goto(`/game/${gameId}`);
  await expect(page.locator(".seat .rating")).toHaveText([/^1500\??$/, /^1500\??$/]);
});

test("a granted membership lasts through the chosen day, west of Greenwich too", async ({ open, server, ada }) => {
  await server.grantAdmin(ada);
  const year = new Date().getFullYear() + 1;
  const page = await open(`/admin/player/${ada.name}`, ada, { timezoneId: "America/Los_Angeles", locale: "en-US" });
  await throughDialog(button(page, "Grant a membership"), { Until: `${year}-03-15` }, "Grant", (dialog) =>
    field(dialog, "Tier").selectOption("Supporter"),
  );
  await page.goto("/settings/membership");
  await expect(page.getByRole("main").getByText(`until Mar 15, ${year}`)).toBeVisible();
});

test("a game aborted for a missed first move says so", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob, { timeControl: { perMove: "8s" } });
  const page = await open(`/game/${gameId}`, ada);
  await expect(status(page)).toHaveText("The game was aborted: Black made no first move in time.", { timeout: 15_000 });
  await expect(button(page, "Rematch")).toBeVisible();
});

test("no rematch, chat or challenge is offered with an ignored or suspended player", async ({ open, server, ada }) => {
  // His name puts him on the first page of who is here.
  const bob = await server.register("aaron");
  const gameId = await startGame(ada, bob, {}, WINS.KB);
  const page = await open(`/game/${gameId}`, ada);
  await expect(button(page, "Rematch")).toBeVisible();
  async function expectNoRematch() {
    await page.goto(`/game/${gameId}`);
    await expect(button(page, "New game")).toBeVisible();
    await expect(button(page, "Rematch")).toHaveCount(0);
    await expect(page.getByText("You cannot write to this player.")).toBeVisible();
    await page.goto("/players");
    await expect(page.getByRole("listitem").filter({ hasText: bob.name }).getByRole("link")).toHaveText([bob.name]);
  }
  await ada.call("Relation/Ignore", { playerId: bob.id });
  await expectNoRematch();
  await ada.call("Relation/Unignore", { playerId: bob.id });
  await server.grantAdmin(ada);
  const endTime = new Date(Date.now() + 86_400_000).toISOString();
  await ada.call("Admin/SuspendPlayer", { playerId: bob.id, endTime, reason: "Rude" });
  await expectNoRematch();
});

test("a time control is shown as it was set, and the games show while tickets cannot", async ({ open, ada, bob }) => {
  const timeControl = { fischer: { initial: "5400s", increment: "90s" } };
  await ada.call("Challenge/CreateChallenge", { variant: "VARIANT_BREAKTHROUGH", opponentId: bob.id, timeControl });
  const page = await open("/ladders", bob);
  await page.route("**/*/ListTickets", () => undefined);
  await page.getByRole("link", { name: /^Games/ }).click();
  await expect(page.getByRole("heading", { name: "Finished" })).toBeVisible();
  await expect(page.getByText("90 min + 90 s")).toBeVisible();
});

test("the board's preview follows the coordinates setting", async ({ open }) => {
  const page = await open("/settings/board");
  const labels = page.locator(".preview text");
  await expect(labels).toHaveCount(16);
  await field(page, "Show coordinates").uncheck();
  await expect(labels).toHaveCount(0);
});

test("a leaderboard tells a player their own rank", async ({ open, server, ada, bob }) => {
  const board = { variant: "VARIANT_BREAKTHROUGH", speed: "SPEED_SLOW" };
  // Even results settle both ratings soonest.
  for (let game = 0; game < 16; game++) {
    const gameId = await startGame(ada, bob, { rated: true }, ["e2e3", "d7d6"]);
    await [ada, bob][game % 2].call("Game/Resign", { gameId });
  }
  await expect.poll(async () => (await ada.call("Rating/ListRatings")).ratings?.[0].games).toBe(16);
  const { entry, playerCount } = await ada.call("Rating/GetLeaderboardEntry", board);
  const path = "/players/leaderboards?variant=KB&speed=slow";
  const page = await open(path, ada);
  await expect(page.getByText(`You are number ${entry.rank} of ${playerCount}.`)).toBeVisible();
  await expect(page.getByRole("row", { name: ada.name }).getByRole("cell").first()).toHaveText(`${entry.rank}`);
  const newcomers = await open(path, await server.register("eve"));
  await expect(newcomers.getByText("You are not listed here")).toBeVisible();
});
