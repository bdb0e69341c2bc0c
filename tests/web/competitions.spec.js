import { readFile } from "node:fs/promises";
import { seriousFindings } from "./support/axe.js";
import { expect, test } from "./support/fixtures.js";
import { fillIn, submit } from "./support/forms.js";
import { button, confirm, field, hold, link, PHONE, startGame } from "./support/play.js";

const COMMAND = "The command that enters a bot";
const registerBot = (server) => server.register("bot", { bot: true });
const idIn = (page) => new URL(page.url()).pathname.split("/").at(-1);
const rows = (page) => page.locator("tbody tr");

async function roundRobin(players, terms) {
  const settings = { format: "TOURNAMENT_FORMAT_ROUND_ROBIN", maxPlayers: players.length, ...terms };
  const tournamentId = await hold(players[0], settings);
  for (const player of players) await player.call("Tournament/JoinTournament", { tournamentId });
  return tournamentId;
}

/** Waits for a round's first game, which the later of its two in `players` then resigns. */
async function decideFirstGame(players, tournamentId, round) {
  const read = async () => (await players[0].call("Tournament/ListPairings", { tournamentId, round })).pairings?.[0];
  await expect.poll(read).toHaveProperty("gameId");
  const { gameId, black, white } = await read();
  const playerOf = ({ id }) => players.find((player) => player.id === id);
  // Whoever makes no move in a round is dropped.
  await playerOf(black).call("Game/MakeMove", { gameId, move: "a2a3" });
  await playerOf(white).call("Game/MakeMove", { gameId, move: "a7a6" });
  await players.findLast(({ id }) => [black.id, white.id].includes(id)).call("Game/Resign", { gameId });
}

async function downloaded(page, label) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

test("a person holds a round robin in tenths of a second, which only bots can enter", async ({
  open,
  server,
  ada,
  bob,
}) => {
  const bot = await registerBot(server);
  const page = await open("/tournaments/new", ada);
  await field(page, "Format").selectOption("Double round robin: all meet twice");
  await field(page, "Who may enter").selectOption("People and bots");
  await expect(page.getByText("A game between a person and a bot is not rated.")).toBeVisible();
  await expect(field(page, "Clock")).not.toContainText("0.1 s");
  await field(page, "Who may enter").selectOption("Bots");
  await submit(page, { Name: "The class", "Most players": "65" }, "Open for entries", "Up to 64 players.");
  await expect(field(page, "Most players")).toBeFocused();
  await fillIn(page, { "Most players": "29" });
  await expect(page.getByText("With 29, it takes 58 rounds.")).toBeVisible();
  await submit(page, {}, "Open for entries", "10 s + 0.1 s · Rated · For bots");

  await expect(field(page, COMMAND)).toHaveValue(
    `turnstone connect --server ${server.url} --engine "COMMAND" --tournament ${idIn(page)}`,
  );
  await expect(button(page, "Enter")).toBeHidden();
  await expect(button(page, "Download table")).toBeHidden();
  await page.getByText("Invite players").click();
  await submit(page, { Player: bob.name }, "Invite", `${bob.name} cannot enter. This tournament is for bots.`);
  await submit(page, { Player: bot.name }, "Invite", "You invited");
  expect(await seriousFindings(page)).toEqual([]);

  const bots = await open(page.url(), bot);
  await button(bots, "Enter").click();
  await expect(page.getByText("1 of 29 players")).toBeVisible();
  await bots.goto(`/tournaments/${await hold(ada)}`);
  await expect(bots.getByText("For people")).toBeVisible();
  await expect(button(bots, "Enter")).toBeHidden();
  await expect(field(bots, COMMAND)).toBeHidden();
});

test("an organiser removes an entrant, and starts without the rest", async ({ open, server, ada, bob }) => {
  const stray = await server.register("stray");
  const tournamentId = await roundRobin([ada, bob, stray], { maxPlayers: 8 });
  const entrant = await open(`/tournaments/${tournamentId}`, bob);
  await expect(button(entrant, "Withdraw")).toBeVisible();
  await expect(entrant.getByRole("button", { name: /Start now|Remove/ })).toHaveCount(0);
  const page = await open(`/tournaments/${tournamentId}`, ada);
  await button(rows(page).filter({ hasText: stray.name }), "Remove").click();
  await button(page.getByRole("dialog"), "Remove").click();
  await expect(entrant.getByText("2 of 8 players")).toBeVisible();
  await expect(rows(page)).toHaveCount(2);
  await confirm(page, "Start now");
  await expect(entrant.getByText("Round 1 of 1")).toBeVisible();
});

test("an admin makes a live ladder, which only bots can join", async ({ open, server, ada }) => {
  await server.grantAdmin(ada);
  const page = await open("/admin/ladders", ada);
  await field(page, "Who may enter").selectOption("Bots");
  await field(page, "Clock").selectOption("Another…");
  const values = { Name: "Engines", "Seconds each": "7.5", "Seconds added a move": "0.3" };
  await submit(page, values, "Create ladder", "7.5 s + 0.3 s · For bots");
  await expect(field(page, COMMAND)).toHaveValue(new RegExp(` --ladder ${idIn(page)}$`));
  await expect(button(page, "Join the ladder")).toBeHidden();

  const bots = await open(page.url(), await registerBot(server));
  await submit(bots, {}, "Join the ladder", "You are on rung 1");
  await link(bots, "Ladders").click();
  await bots.getByRole("listitem").filter({ hasText: "For people" }).first().getByRole("link").click();
  await expect(bots.getByText("You may challenge up to")).toBeVisible();
  await expect(button(bots, "Join the ladder")).toBeHidden();
});

test("a round robin shows its tables, and downloads them with every game", async ({ open, server, ada, bob }) => {
  const players = [ada, bob, await registerBot(server)];
  const tournamentId = await roundRobin(players, { entrants: "ENTRANTS_HUMANS_AND_BOTS" });
  const page = await open(`/tournaments/${tournamentId}?view=games`, undefined, PHONE);
  await expect(page.getByText("Round 1 of 3")).toBeVisible();
  for (const round of [1, 2, 3]) await decideFirstGame(players, tournamentId, round);
  await expect(page.getByText(`Won by ${ada.name}`)).toBeVisible();
  await expect(field(page, "Round")).toHaveValue("Round 3");
  await expect(button(page, "Next")).toBeDisabled();
  await button(page, "Previous").click();
  await expect(field(page, "Round")).toHaveValue("Round 2");
  await expect(rows(page)).toHaveText([/ won$/, /Bye$/]);
  expect(await seriousFindings(page)).toEqual([]);

  await link(page, "Crosstable").click();
  await expect(rows(page).nth(1).getByRole("cell")).toHaveText(["2", bob.name, "1", "0", "×", "1"]);
  expect(await seriousFindings(page)).toEqual([]);
  await link(page, "Standings").click();
  await expect(page.getByRole("columnheader")).toHaveText([
    "Rank",
    "Player",
    "Rating at entry",
    "Points",
    "Sonneborn–Berger",
  ]);
  await expect(rows(page).first().getByRole("cell")).toHaveText(["1", ada.name, /\d+/, "2", "1"]);

  const { table, records } = await ada.call("Tournament/ExportTournament", { tournamentId });
  expect(table).toMatch(/^\uFEFFrank,/);
  expect(await downloaded(page, "Download table")).toEqual({ name: "The corner cup.csv", text: table });
  // A real second page takes thousands of games.
  await page.route("**/ExportTournament", (route) =>
    route.request().postDataJSON().pageToken
      ? route.fallback()
      : route.fulfill({ json: { records: "The first page\n", nextPageToken: "0" } }),
  );
  const games = await downloaded(page, "Download games");
  expect(games).toEqual({ name: "The corner cup.pgn", text: `The first page\n${records}` });
  expect(games.text.match(/^\[Event /gm)).toHaveLength(3);
});

test("a crosstable of 64 fits a phone, and stays where it was scrolled to when a result comes", async ({
  open,
  server,
  ada,
}) => {
  await server.grantAdmin(ada);
  const scopes = ["KEY_SCOPE_PLAYERS"];
  const { secret } = await ada.call("Admin/CreateKey", { name: "A school", scopes });
  // They have no passwords, which are slow to hash.
  const players = await Promise.all(Array.from({ length: 64 }, () => server.externalPlayer(secret)));
  const tournamentId = await roundRobin(players, { format: "TOURNAMENT_FORMAT_DOUBLE_ROUND_ROBIN" });
  const page = await open(`/tournaments/${tournamentId}?view=crosstable`, undefined, PHONE);
  await expect(page.getByText("Round 1 of 126")).toBeVisible();
  await expect(rows(page)).toHaveCount(64);
  await page.evaluate(() => {
    const scroller = document.querySelector(".scroller");
    scroller.scrollIntoView();
    scroller.scrollTo(scroller.scrollWidth, scroller.scrollHeight);
  });
  await decideFirstGame(players, tournamentId, 1);
  await expect(page.locator("a[title^='Won against']")).toHaveCount(1);
  for (const part of ["th:last-child", "tr:last-child .player", "tr:last-child td:last-child"])
    await expect(page.locator(part), part).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
});

test("bots have their own leaderboard, and a rematch keeps their tenths", async ({ open, server, ada }) => {
  const bots = [await registerBot(server), await registerBot(server)];
  const timeControl = { fischer: { initial: "600.500s", increment: "0.100s" } };
  let gameId;
  // Even results settle both ratings soonest.
  for (let game = 0; game < 16; game++) {
    gameId = await startGame(bots[0], bots[1], { rated: true, timeControl }, ["e2e3", "d7d6"]);
    await bots[game % 2].call("Game/Resign", { gameId });
  }
  const board = { variant: "VARIANT_BREAKTHROUGH", speed: "SPEED_LIVE", bots: true };
  await expect.poll(() => bots[0].call("Rating/GetLeaderboardEntry", board)).toHaveProperty("entry");
  const page = await open("/players/leaderboards?variant=KB", ada);
  await expect(field(page, "Ranking of")).toHaveValue("People");
  await expect(link(page, bots[0].name)).toBeHidden();
  await field(page, "Ranking of").selectOption("Bots");
  await expect(page).toHaveURL(/players=bots/);
  await expect(link(page, bots[0].name)).toBeVisible();
  await expect(page.getByText("You are not listed here")).toBeHidden();

  const own = await open("/players/leaderboards?variant=KB", bots[0]);
  await expect(own.getByText(/You are number \d+ of/)).toBeVisible();
  await own.goto(`/game/${gameId}`);
  await bots[1].call("Challenge/CreateRematch", { gameId });
  await button(own, "Accept rematch").click();
  await expect(own).not.toHaveURL(`/game/${gameId}`);
  await expect(own.getByText("600.5 s + 0.1 s")).toBeVisible();
});
