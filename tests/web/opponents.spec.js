import { expect, test } from "./support/fixtures.js";
import { button, field, hold, LIVE, startGame, status } from "./support/play.js";
import { PASSWORD } from "./support/server.js";

test("a knockout's deciding game says whom a draw puts out", async ({ open, ada, bob }) => {
  const tournamentId = await hold(ada, { maxPlayers: 2 });
  for (const player of [ada, bob]) await player.call("Tournament/JoinTournament", { tournamentId });
  const running = async () => (await ada.call("Game/ListGames", { filter: "GAME_FILTER_RUNNING" })).games ?? [];
  await expect.poll(running).toHaveLength(2);
  for (const [index, { id }] of (await running()).entries())
    await [ada, bob][index].call("Game/Resign", { gameId: id });
  await expect.poll(running).toHaveLength(1);
  const [game] = await running();
  const players = game.black.id === ada.id ? [ada, bob] : [bob, ada];
  const [black, white] = [await open(`/game/${game.id}`, players[0]), await open(`/game/${game.id}`, players[1])];

  for (const [page, verb, loser] of [
    [white, "Offer draw", players[0].name],
    [black, "Accept", "you"],
  ]) {
    const warning = `A draw puts ${loser} (Black) out of the tournament.`;
    await expect(page.locator(".actions")).toContainText(warning);
    await button(page, verb).click();
    await expect(page.getByRole("dialog")).toContainText(warning);
    await button(page.getByRole("dialog"), verb).click();
  }
  await expect(status(black)).toHaveText("Drawn by agreement.");
});

test("there is no chat with the computer, or with a guest until they register", async ({ open, server, ada }) => {
  const page = await open("/play/computer", ada);
  await button(page, "Start the game").click();
  await expect(page.getByText("The computer does not chat.")).toBeVisible();
  await expect(field(page, "Say something")).toHaveCount(0);

  const { player, token } = await server.call("Player/CreateGuest", {});
  const guest = { ...player, call: (method, request) => server.call(method, request, token) };
  await page.goto(`/game/${await startGame(ada, guest, LIVE)}`);
  await expect(page.getByText("your opponent is a guest")).toBeVisible();
  await expect(field(page, "Say something")).toHaveCount(0);
  await guest.call("Player/KeepGuestAccount", { name: server.freshName("cyd"), password: PASSWORD });
  await expect(field(page, "Say something")).toBeVisible();
});
