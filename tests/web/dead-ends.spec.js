// No button does nothing or must fail, no page hides what it knows, and no choice is dropped.
import { expect, test } from "./support/fixtures.js";
import { fillIn, submit } from "./support/forms.js";
import { button, confirm, field, hold, LIVE, link, register, startGame } from "./support/play.js";

const variant = "VARIANT_BREAKTHROUGH";
const complaintOf = (control) => control.evaluate(({ validationMessage }) => validationMessage);

test("a form shows the field that stops it, and is not stopped by one that does not apply", async ({
  open,
  ada,
  bob,
}) => {
  const page = await open("/play/new", ada);
  const more = page.getByText("More options");
  await more.click();
  await fillIn(page, { "Lowest rating": "1800", "Highest rating": "1200" });
  await more.click();
  await button(page, "Challenge").click();
  await expect(field(page, "Lowest rating")).toBeFocused();
  expect(await complaintOf(field(page, "Lowest rating"))).toBe("The lowest rating cannot be above the highest.");
  await submit(page, { Opponent: bob.name }, "Challenge", "Open until");

  await page.goto("/tournaments/new");
  await field(page, "Format").selectOption("Swiss: equal scores meet");
  await fillIn(page, { Name: "Club night", "Swiss rounds": "99", "Fewest players": "9" });
  await field(page, "Format").selectOption("Knockout: matches of two games");
  await button(page, "Open for entries").click();
  await expect(field(page, "Fewest players")).toBeFocused();
  await submit(page, { "Most players": "9" }, "Open for entries", "Called off with fewer than 9 players");
});

test("a challenge or a tournament that cannot be taken up says why", async ({ open, server, ada, bob }) => {
  const offer = async (terms) => (await ada.call("Challenge/CreateChallenge", { variant, ...terms })).challenge.id;
  const [strong, rated] = [await offer({ ratingRange: { min: 1800 } }), await offer({ rated: true })];
  const page = await open(`/challenge/${strong}`, bob);
  await expect(page.getByText("This takes a rating of at least 1800, and yours is 1500.")).toBeVisible();
  await bob.call("Rating/SetStartingLevel", { variant, level: "STARTING_LEVEL_STRONG" });
  await page.reload();
  await expect(button(page, "Accept")).toBeVisible();
  await ada.call("Challenge/CancelChallenge", { challengeId: strong });
  await expect(page.getByText("This challenge was cancelled.")).toBeVisible();
  await expect(button(page, "Accept")).toBeHidden();

  const startTime = new Date(Date.now() + 86_400_000).toISOString();
  const terms = { maxPlayers: 2, ratingRange: { max: 1600 }, startTime, recurring: true, repeatEvery: "604800s" };
  const tournamentId = await hold(ada, terms);
  await page.goto(`/tournaments/${tournamentId}`);
  await expect(page.getByText("at most 1600, and yours is 1900.")).toBeVisible();
  await expect(page.getByText("Held every 7 days")).toBeVisible();
  for (const player of [ada, await server.register("cyd")])
    await player.call("Tournament/JoinTournament", { tournamentId });
  await expect(page.getByText("This tournament is full.")).toBeVisible();
  await expect(button(page, "Enter")).toBeHidden();

  const visitor = await open(`/challenge/${rated}`);
  await expect(link(visitor, "Register to accept")).toBeVisible();
  await ada.call("Challenge/CancelChallenge", { challengeId: rated });
});

test("a profile says that its player is a buddy, ignored or playing", async ({ open, server, ada, bob }) => {
  await ada.call("Relation/AddBuddy", { playerId: bob.id });
  const gameId = await startGame(bob, await server.register("cyd"), LIVE, ["a2a3", "a7a6"]);
  const page = await open("/players/buddies", ada);
  await expect(link(page, "Playing now")).toHaveAttribute("href", `/game/${gameId}`);
  await link(page, bob.name).click();
  await expect(page.getByText(`${bob.name} is on your buddy list.`)).toBeVisible();
  await expect(link(page, "Playing now")).toHaveAttribute("href", `/game/${gameId}`);
  await confirm(page, "Ignore");
  await expect(button(page, "Stop ignoring")).toBeVisible();
  await page.reload();
  await expect(page.getByText(`You ignore ${bob.name}.`)).toBeVisible();
  await expect(link(page, "Challenge")).toBeHidden();
  await page.goto(`/messages/${bob.name}`);
  await button(page, "Stop ignoring").click();
  await expect(field(page, "Message")).toBeVisible();
});

test("a player sees their starting level, their time zone and that they hide their ratings", async ({ open, ada }) => {
  await ada.call("Rating/SetStartingLevel", { variant, level: "STARTING_LEVEL_BEGINNER" });
  await ada.call("Profile/UpdatePreferences", { preferences: { hideRatings: true } });
  const page = await open("/settings", ada);
  await field(page, "Game").selectOption("Breakthrough");
  await expect(field(page, "Level")).toHaveValue("Beginner, 1100");
  await field(page, "Game").selectOption("Reversi");
  await expect(field(page, "Level")).toHaveValue("Intermediate, 1500");
  for (const zone of ["UTC", "Asia/Kolkata", "Europe/Kyiv"]) await field(page, "Time zone").selectOption(zone);
  await submit(page, {}, "Save", "Saved.");
  await page.goto(`/player/${ada.name}`);
  await expect(page.getByText("Europe/Kyiv")).toBeVisible();
  await expect(page.getByText("Only you see your ratings")).toBeVisible();
});

test("the leaderboards open on one that has players", async ({ open, ada }) => {
  const page = await open("/players");
  // A settled rating takes many games.
  await page.route("**/ListLeaderboard", (route) => {
    const board = route.request().postDataJSON();
    const entries = [{ rank: 1, player: ada.login.player, rating: { rating: 1600, games: 20 } }];
    return route.fulfill({
      json: board.variant === "VARIANT_REVERSI" && board.speed === "SPEED_SLOW" ? { entries } : {},
    });
  });
  await link(page, "Leaderboards").click();
  await expect(page.getByRole("row", { name: ada.name })).toBeVisible();
  await field(page, "Speed").selectOption("Live");
  await expect(page.getByText("Nobody has a settled rating here yet.")).toBeVisible();
  await expect(field(page, "Game")).toHaveValue("Reversi");
});

test("an invitation and a visitor's board last until they register", async ({ open, server, ada }) => {
  const { invitation } = await ada.call("Relation/CreateInvitation");
  const page = await open(`/join?invitation=${invitation.code}`);
  await expect(page.getByText("invites you to a game")).toBeVisible();
  await page.goto("/settings/board");
  await field(page, "Pieces").selectOption("Shogi tiles");
  await field(page, "Show coordinates").uncheck();
  await link(page.getByRole("banner"), "Register").click();
  await register(page, server.freshName("friend"));
  await expect(button(page, "Accept")).toBeVisible();
  const { token } = await page.evaluate(() => JSON.parse(localStorage.getItem("turnstone.login")));
  await expect
    .poll(async () => (await server.call("Profile/GetPreferences", {}, token)).preferences)
    .toMatchObject({ pieceSet: "tiles", showCoordinates: false });
});
