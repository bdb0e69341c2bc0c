import { expect, test } from "./support/fixtures.js";
import { loseNextReply, submit, throughDialog } from "./support/forms.js";
import { isAlive } from "./support/logins.js";
import { button, field, link, startGame, status } from "./support/play.js";

const SECRET = "Copy it now. It is shown only once.";
const rowOf = (page, text) => page.getByRole("row").filter({ hasText: text });

test("an admin makes a key, sees what it does, and revokes it", async ({ open, server, ada }) => {
  await server.grantAdmin(ada);
  const name = server.freshName("Studio ");
  const page = await open("/admin/keys", ada);
  await submit(page, { Name: name }, "Make a key", "Choose at least one scope.");
  for (const scope of [/^Players:/, /^Events:/]) await page.getByLabel(scope).check();
  await loseNextReply(page, "CreateKey");
  await submit(page, {}, "Make a key", "The reply was lost.");
  await submit(page, {}, "Make a key", SECRET);
  const key = await field(page, SECRET).inputValue();
  await expect(rowOf(page, name)).toHaveText([/Players, Events.*Never/]);

  await server.externalPlayer(key);
  await expect(server.call("Game/ListExternalGames", {}, key)).rejects.toThrow(/scope/i);
  await link(page, "Audit log").click();
  await expect(page.getByRole("listitem").filter({ hasText: name })).toHaveCount(2);
  const stored = async () => (await ada.call("Admin/ListKeys")).keys.find((each) => each.name === name);
  await expect.poll(stored).toHaveProperty("lastUseTime");
  await link(page, "Keys").click();
  await expect(rowOf(page, name).locator("time")).toHaveCount(2);
  await expect(field(page, SECRET)).toHaveCount(0);

  await button(rowOf(page, name), "Revoke").click();
  await button(page.getByRole("dialog"), "Revoke").click();
  await expect(rowOf(page, name)).toHaveCount(0);
  await expect.poll(() => server.call("Player/ListExternalPlayers", {}, key).then(Boolean, () => false)).toBe(false);
});

test("an admin adjudicates games, and their players see how they ended", async ({ open, server, ada, bob }) => {
  await server.grantAdmin(ada);
  const scopes = ["KEY_SCOPE_PLAYERS", "KEY_SCOPE_GAMES", "KEY_SCOPE_COMPETITIONS"];
  const { secret } = await ada.call("Admin/CreateKey", { name: server.freshName("Arena "), scopes });
  const [black, white] = [await server.externalPlayer(secret, "Ада"), await server.externalPlayer(secret, "鮑勃")];
  const terms = { variant: "VARIANT_BREAKTHROUGH", blackId: black.id, whiteId: white.id, rated: true };
  const gameId = (await server.call("Game/CreateGame", terms, secret)).game.id;
  await black.call("Game/MakeMove", { gameId, move: "a2a3" });
  await white.call("Game/MakeMove", { gameId, move: "a7a6" });
  const board = await open(`/game/${gameId}`, black);
  await expect(status(board)).toHaveText("Your move.");

  const page = await open(`/game/${gameId}`, ada);
  const end = (opener, result) =>
    throughDialog(opener, { Reason: "Left" }, "End the game", async (dialog) => {
      await submit(dialog, {}, "End the game", "Choose a result.");
      await field(dialog, "Result").selectOption(result);
    });
  await page.getByText("For admins").click();
  await submit(page, {}, "End this game", `Ада (${black.name}) has Black`);
  await button(page, "Cancel").click();
  await end(button(page, "End this game"), "Call it off, without a result");
  await expect(status(board)).toHaveText("The game was called off by adjudication. It counts for nothing.");
  await submit(board, {}, "Rematch", "Cancel rematch");

  await startGame(ada, bob, {}, ["a2a3", "a7a6"]);
  await page.goto(`/admin/player/${bob.name}`);
  await end(button(page, "End"), `White wins: ${bob.name}`);
  await expect(link(page, "Won")).toBeVisible();

  // An integration's tournament has no organiser to name.
  const settings = {
    name: "Closed",
    format: "TOURNAMENT_FORMAT_KNOCKOUT",
    variant: terms.variant,
    maxPlayers: 4,
    invitationOnly: true,
  };
  const { tournament } = await server.call("Tournament/CreateTournament", { settings }, secret);
  await page.goto(`/tournaments/${tournament.id}`);
  await expect(page.getByText("To enter, ask the organiser for an invitation.")).toBeVisible();
});

test("an API token may only play, unless its owner chooses more", async ({ open, server, ada }) => {
  const page = await open("/settings/tokens", ada);
  await expect(page.getByText("has no limits, can read and send your private messages")).toBeVisible();
  async function make(name) {
    await submit(page, { "What it is for": name }, "Make a token", name);
    return field(page, SECRET).inputValue();
  }
  const limited = await make("My bot");
  await expect(rowOf(page, "My bot")).toContainText(/Play.*Never/);
  expect(await isAlive(server, limited)).toBe(true);
  await expect(server.call("Message/ListConversations", {}, limited)).rejects.toThrow(/scope/i);

  await field(page, "What it may do").selectOption("No limits");
  await field(page, "How long it lasts").selectOption("7 days");
  expect(await server.call("Message/ListConversations", {}, await make("My backup"))).toEqual({});
  const { createTime, expireTime } = (await ada.call("Player/ListApiTokens")).apiTokens.find(({ scopes }) => !scopes);
  expect((Date.parse(expireTime) - Date.parse(createTime)) / 86_400_000).toBeCloseTo(7);
  await expect(rowOf(page, "My backup")).toContainText("No limits");
  await expect(rowOf(page, "My backup").locator("time").last()).toHaveAttribute("datetime", expireTime);
});
