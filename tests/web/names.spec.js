import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { submit } from "./support/forms.js";
import { field, hold, LIVE, link, startGame } from "./support/play.js";

const [HEBREW, ARABIC] = ["עדה <b>1", "بدر"];
const rename = (player, displayName) => player.call("Profile/UpdateProfile", { displayName });

test("a player chooses a display name, but not another's name, and drops it", async ({ open, ada, bob }) => {
  const page = await open("/settings", ada);
  expectFailedRequests(page);
  await submit(page, { "Display name": bob.name.toUpperCase() }, "Save", "looks like another player's name");
  await submit(page, { "Display name": HEBREW }, "Save", "Saved.");
  await expect(link(page.getByRole("banner"), HEBREW)).toHaveAttribute("href", `/player/${ada.name}`);
  await expect(page.getByText(`Logged in as ${HEBREW} (${ada.name}).`)).toBeVisible();
  await page.reload();
  await expect(field(page, "Display name")).toHaveValue(HEBREW);
  await submit(page, { "Display name": "" }, "Save", "Saved.");
  await expect(link(page.getByRole("banner"), ada.name)).toBeVisible();
});

test("a display name stands for the name everywhere, and leaves the words in order", async ({ open, ada, bob }) => {
  await Promise.all([rename(ada, HEBREW), rename(bob, ARABIC)]);
  const gameId = await startGame(ada, bob);
  await bob.call("Chat/SendChatMessage", { gameId, text: "Hello" });
  await bob.call("Message/SendMessage", { playerId: ada.id, text: "Hello" });
  await ada.call("Relation/AddBuddy", { playerId: bob.id });
  const tournamentId = await hold(bob);
  await bob.call("Tournament/JoinTournament", { tournamentId });
  const [{ id: ladderId }] = (await bob.call("Ladder/ListLadders")).ladders;
  await bob.call("Ladder/JoinLadder", { ladderId });

  const page = await open(`/game/${gameId}`, ada);
  const main = page.getByRole("main");
  await expect(page).toHaveTitle(`(1) \u2068${HEBREW}\u2069 v \u2068${ARABIC}\u2069 · Turnstone`);
  await expect(link(page.locator(".seat"), ARABIC)).toHaveAttribute("href", `/player/${bob.name}`);
  await expect(page.getByRole("log")).toHaveText(`${ARABIC} Hello`);
  const [black, white] = await Promise.all(
    [ada, bob].map(({ name }) => page.locator("h1").getByTitle(name).boundingBox()),
  );
  expect(black.x + black.width).toBeLessThan(white.x);

  const { challenge } = await bob.call("Challenge/CreateChallenge", {
    opponentId: ada.id,
    variant: "VARIANT_BREAKTHROUGH",
  });
  await expect(page.getByText(`${ARABIC} challenges you.`)).toBeVisible();
  await field(page, "Say something").fill("Unsent, which holds the page");
  await startGame(ada, bob, LIVE);
  await expect(page.getByText(`Your live game against ${ARABIC} has started.`)).toBeVisible();

  const paths = `/games /challenge/${challenge.id} /messages /messages/${bob.name} /players/buddies
    /tournaments/${tournamentId} /ladders/${ladderId}`;
  for (const path of paths.split(/\s+/)) {
    await page.goto(path);
    await expect(main.getByTitle(bob.name, { exact: true }).first(), path).toHaveText(ARABIC);
    await expect(main, path).not.toContainText(new RegExp(`${bob.name}(?!\\d)`));
  }
  await bob.call("Ladder/LeaveLadder", { ladderId });
});

test("the unique name shows on the profile, in a search and to an admin", async ({ open, server, ada, bob }) => {
  await Promise.all([rename(bob, ARABIC), server.grantAdmin(ada)]);
  await bob.call("Site/ContactAdmins", { text: "Who am I?" });
  const inFull = `${ARABIC} (${bob.name})`;
  const page = await open(`/players/search?name=${bob.name}`, ada);
  await link(page.getByRole("listitem").filter({ hasText: inFull }), ARABIC).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(inFull);
  await link(page, "Admin").click();
  await expect(page.getByText(`from ${inFull}`)).toBeVisible();
  await link(page.getByRole("listitem").filter({ hasText: "Who am I?" }), ARABIC).click();
  await expect(page).toHaveURL(`/admin/player/${bob.name}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(inFull);
});
