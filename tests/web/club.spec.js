// Following a tournament or a ladder while it is played.
import { expect, test } from "./support/fixtures.js";
import { checkLooks } from "./support/looks.js";
import { button, field, hold, LIVE, link } from "./support/play.js";

const titled = (page, name) => page.locator("section", { has: page.getByRole("heading", { name }) });

/** Gives the players of a tournament that has started. They have no passwords, which are slow to hash. */
async function fill(server, admin, count, terms) {
  const { secret } = await admin.call("Admin/CreateKey", { name: "A club", scopes: ["KEY_SCOPE_PLAYERS"] });
  const players = await Promise.all(Array.from({ length: count }, () => server.externalPlayer(secret)));
  const tournamentId = await hold(admin, { maxPlayers: count, ...terms });
  for (const player of players) await player.call("Tournament/JoinTournament", { tournamentId });
  const read = async () => (await admin.call("Tournament/ListPairings", { tournamentId })).pairings ?? [];
  await expect
    .poll(
      async () => (await read()).filter(({ white }) => white).every(({ gameId }) => gameId) && (await read()).length,
    )
    .toBeTruthy();
  const playerOf = ({ id }) => players.find((player) => player.id === id);
  const games = (await read()).filter(({ white }) => white);
  return {
    tournamentId,
    games: games.map((game) => ({ ...game, black: playerOf(game.black), white: playerOf(game.white) })),
  };
}

test("a Swiss shows live boards and its tie-breaks, and keeps a long list open", async ({ open, server, admin }) => {
  const { tournamentId, games } = await fill(server, admin, 52, { format: "TOURNAMENT_FORMAT_SWISS", ...LIVE });
  const page = await open(`/tournaments/${tournamentId}`);
  const boards = page.locator(".mini-board");
  await expect(boards).toHaveCount(4);
  const before = await boards.first().innerHTML();
  await games[0].black.call("Game/MakeMove", { gameId: games[0].gameId, move: "a2a3" });
  await expect.poll(() => boards.first().innerHTML()).not.toBe(before);

  const standings = titled(page, "Standings");
  await expect(standings.getByRole("columnheader", { name: /Buchholz|Sonneborn/ })).toHaveCount(2);
  await button(standings, "Show more").click();
  const last = standings.locator("tbody tr").nth(51);
  await last.scrollIntoViewIfNeeded();
  await games[0].white.call("Game/Resign", { gameId: games[0].gameId });
  await expect(link(page, "Black won")).toHaveCount(1);
  await expect(last).toBeInViewport();
});

test("a player's own section and games come first", async ({ open, server, admin }) => {
  const { tournamentId, games } = await fill(server, admin, 9, { format: "TOURNAMENT_FORMAT_SECTIONS" });
  const { black: player } = games.find(({ group }) => group === 2);
  const page = await open(`/tournaments/${tournamentId}`, player);
  await expect(field(page, "Section")).toHaveValue("Section 2 (yours)");
  await expect(titled(page, "Crosstable of your section").locator(".own")).toHaveCount(1);
  await expect(page.locator(".mini-board", { hasText: player.name })).toHaveCount(4);
  await checkLooks(page, "own-section");
  await field(page, "Section").selectOption("Section 1");
  await expect(titled(page, "Games of section 1").locator(".own")).toHaveCount(0);
});

test("a knockout names a walkover, and offers no withdrawal to one who is out", async ({ open, server, admin }) => {
  const { tournamentId, games } = await fill(server, admin, 4, {});
  const [lost, left] = [1, 2].map((number) => games.filter(({ group }) => group === number));
  const loser = lost[0].white;
  const page = await open(`/tournaments/${tournamentId}`, loser);
  await expect(button(page, "Withdraw")).toBeVisible();
  for (const { gameId } of lost) await loser.call("Game/Resign", { gameId });
  await expect(page.getByText("You were knocked out in round 1.")).toBeVisible();
  await expect(button(page, "Withdraw")).toBeHidden();

  await lost[0].black.call("Tournament/WithdrawFromTournament", { tournamentId });
  for (const { gameId } of left) await left[0].white.call("Game/Resign", { gameId });
  await expect(page.locator(".bracket li").last()).toContainText("Walkover");
  await expect(page.getByRole("cell", { name: "Walkover" })).toBeVisible();
});

test("a ladder links to its games, and its history names opponents", async ({ open, admin, ada, bob }) => {
  const { ladder } = await admin.call("Ladder/CreateLadder", { name: "The club", variant: "VARIANT_CHECKERS" });
  const ladderId = ladder.id;
  for (const player of [ada, bob]) await player.call("Ladder/JoinLadder", { ladderId });
  const { gameId } = await bob.call("Ladder/ChallengeRung", { ladderId, opponentId: ada.id });
  const page = await open(`/ladders/${ladderId}`, ada);
  await expect(link(page, `Playing ${bob.name}`)).toHaveAttribute("href", `/game/${gameId}`);
  await ada.call("Game/Resign", { gameId });
  await expect.poll(async () => (await ada.call("Ladder/ListRankEvents", { ladderId })).events).toHaveLength(2);
  await page.reload();
  await expect(link(page, `Overtaken by ${bob.name}, who beat you`)).toBeVisible();
});
