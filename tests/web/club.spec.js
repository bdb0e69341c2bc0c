// Following a tournament or a ladder while it is played.
import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { fillIn, submit } from "./support/forms.js";
import { checkLooks } from "./support/looks.js";
import { button, confirm, field, hold, LIVE, link, register } from "./support/play.js";

const titled = (page, name) => page.locator("section", { has: page.getByRole("heading", { name }) });

/** Gives the players of a tournament that has started. They have no passwords, which are slow to hash. */
async function fill(server, admin, count, terms) {
  const { secret } = await admin.call("Admin/CreateKey", { name: "A club", scopes: ["KEY_SCOPE_PLAYERS"] });
  const players = [];
  // One at a time, since a busy cluster sheds a burst.
  while (players.length < count) players.push(await server.externalPlayer(secret));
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
  const page = await open("/ladders", ada);
  await page.clock.install();
  await page.goto(`/ladders/${ladderId}`);
  await expect(link(page, `Playing ${bob.name}`)).toHaveAttribute("href", `/game/${gameId}`);
  await ada.call("Game/Resign", { gameId });
  await expect.poll(async () => (await ada.call("Ladder/ListRankEvents", { ladderId })).events).toHaveLength(2);
  await page.clock.fastForward(10_000);
  await expect(page.getByText("You are on rung 2")).toBeVisible();
  await expect(link(page, `Overtaken by ${bob.name}, who beat you`)).toBeVisible();
});

test("a club evening: a join link, an invitation revoked, a late entry and a round started by hand", async ({
  open,
  server,
  ada,
  bob,
}) => {
  const host = await open("/tournaments/new", ada);
  await field(host, "Format").selectOption("Swiss: equal scores meet");
  await field(host, "Clock").selectOption("10 min + 5 s");
  await field(host, "Between rounds").selectOption("I start each round");
  await field(host, "Let players enter late").check();
  await host.getByText("More options").click();
  await field(host, "By invitation only").check();
  await fillIn(host, { Name: "Club night" });
  await button(host, "Open for entries").click();
  await expect(field(host, "Swiss rounds")).toBeFocused();
  await submit(host, { "Swiss rounds": "3" }, "Open for entries", "The organiser starts each round");
  const tournamentId = host.url().split("/").at(-1);
  await button(host, "Enter").click();
  await expect(button(host, "Withdraw")).toBeVisible();

  await host.getByText("Invite players").click();
  await submit(host, { Player: bob.name }, "Invite", "You invited");
  await button(host, "Make a join link").click();
  const oldLink = await field(host, "Join link").inputValue();
  const slow = await open(oldLink, await server.register("eve"));
  await expect(button(slow, "Enter")).toBeVisible();
  await confirm(host, "Renew");
  await expect(field(host, "Join link")).not.toHaveValue(oldLink);
  const joinLink = await field(host, "Join link").inputValue();
  await checkLooks(host, "invitations");
  await button(host, "Revoke").click();
  await expect(host.getByText("Nobody is invited yet.")).toBeVisible();
  await expect(bob.call("Tournament/JoinTournament", { tournamentId })).rejects.toThrow(/invit/);
  expectFailedRequests(slow);
  await button(slow, "Enter").click();
  await expect(slow.getByText("This link no longer lets anyone in.")).toBeVisible();
  await expect(button(slow, "Enter")).toHaveCount(0);
  const cyd = await server.register("cyd");
  await cyd.call("Tournament/JoinTournament", { tournamentId, joinCode: new URL(joinLink).searchParams.get("join") });
  await confirm(host, "Start now");
  await expect(host).toHaveURL(/\/game\//);
  const gameId = host.url().split("/").at(-1);

  const latecomer = await open(joinLink);
  await link(latecomer.getByRole("banner"), "Register").click();
  await register(latecomer, server.freshName("dee"));
  await button(latecomer, "Enter late").click();
  await expect(button(latecomer, "Withdraw")).toBeVisible();
  await cyd.call("Game/Resign", { gameId });
  await expect(latecomer.getByText("Round 2 is waiting for the organiser.")).toBeVisible();
  await expect(button(latecomer, "Start round 2")).toBeHidden();
  await cyd.call("Tournament/WithdrawFromTournament", { tournamentId });

  await link(host, "Tournament").click();
  await expect(button(host, "Start round 2")).toBeVisible();
  await checkLooks(host, "manual-round");
  await button(host, "Start round 2").click();
  await expect(latecomer).toHaveURL(/\/game\//);
  await expect(host).toHaveURL(latecomer.url());
});

test("a break counts down, and a player who was dropped as absent comes back", async ({ open, server, admin }) => {
  const terms = { format: "TOURNAMENT_FORMAT_SWISS", rounds: 3, lateEntry: true, roundBreak: "300s" };
  const { tournamentId, games } = await fill(server, admin, 4, { ...terms, timeControl: { perMove: "5s" } });
  const absent = games[0].black;
  const page = await open(`/tournaments/${tournamentId}`, absent);
  await expect(page.getByText("A break of 5 min between rounds")).toBeVisible();
  await expect(page.getByText(/Round 2 starts in 4:\d\d/)).toBeVisible();
  await expect(page.getByText("You were dropped for making no move in a round.")).toBeVisible();
  await checkLooks(page, "break");
  await button(page, "Come back").click();
  await expect(button(page, "Withdraw")).toBeVisible();
});
