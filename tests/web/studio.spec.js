import { createHmac } from "node:crypto";
import { moveIn } from "./embedding/host.js";
import { freePort, Studio, withServer } from "./embedding/programs.js";
import { test as base, expect, expectFailedRequests } from "./support/fixtures.js";
import { button, confirm, field, link, status } from "./support/play.js";
import { PASSWORD } from "./support/server.js";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  port: [async ({}, use) => use(await freePort()), { scope: "worker" }],
  server: [
    ({ port }, use) =>
      withServer(["--embed-origin", `http://127.0.0.1:${port}`, "--webhook-network", "127.0.0.1/32"], use),
    { scope: "worker" },
  ],
  key: ({ server }, use) => use(server.createKey(server.freshName("studio"), "players,games,events")),
  async studio({ port, server, key }, use) {
    const studio = new Studio(port, server.url, key);
    await studio.start();
    await use(studio);
    await studio.remove();
  },
});

const boardOf = (page) => page.frameLocator("iframe");

async function enter(page, verb, name, password = PASSWORD) {
  await field(page, "Name").fill(name);
  await field(page, "Password").fill(password);
  await button(page, verb).click();
}

test("the studio records each result once, through a crash and a replay", async ({ open, server, key, studio }) => {
  const [ada, bob] = [await open(studio.url), await open(studio.url)];
  const names = new Map([
    [ada, "Ада"],
    [bob, "<i>鮑勃"],
  ]);
  for (const [page, name] of names) {
    await enter(page, "Register", name);
    await expect(page.getByRole("heading")).toHaveText(`Hello, ${name}`);
  }
  await button(ada, "Log out").click();
  await enter(ada, "Log in", "Ада");
  await expect(ada.getByRole("heading")).toHaveText("Hello, Ада");

  async function startAndMove(black, white) {
    await black.goto(studio.url);
    await field(black, "Opponent").fill(names.get(white));
    await button(black, "Play").click();
    await moveIn(boardOf(black), "e2e3");
    await white.goto(studio.url);
    await link(white, `${names.get(black)} v ${names.get(white)}`).click();
    await expect(boardOf(white).locator(".far-seat")).toContainText(names.get(black));
    await moveIn(boardOf(white), "d7d6");
    await expect(status(boardOf(black))).toHaveText("Your move.");
  }
  async function resign(page) {
    await confirm(boardOf(page), "Resign");
    await expect(page.getByRole("status")).toHaveText("The game is over.");
  }
  const call = (method, request = {}) => server.call(method, request, key);
  const [{ id: webhookId }] = (await call("Event/ListWebhooks")).webhooks;
  const deliveries = async () => (await call("Event/ListDeliveries", { webhookId })).deliveries ?? [];
  const statuses = async () => (await deliveries()).map(({ httpStatus = 0 }) => httpStatus);

  await startAndMove(ada, bob);
  await resign(bob);
  await expect.poll(statuses).toEqual([204]);

  await startAndMove(bob, ada);
  await studio.kill();
  await resign(bob);
  await expect.poll(async () => (await deliveries()).filter(({ error }) => error)).toHaveLength(1);
  expect(studio.stored().results).toHaveLength(1);
  await studio.start();
  await expect.poll(statuses).toEqual([204, 204]);
  expect((await call("Event/ListWebhooks")).webhooks).toHaveLength(1);

  const beforeReplay = await deliveries();
  await call("Event/ReplayWebhook", { webhookId, cursor: "" });
  const isReplayed = ({ lastAttemptTime, httpStatus }, index) =>
    httpStatus === 204 && Date.parse(lastAttemptTime) > Date.parse(beforeReplay[index].lastAttemptTime);
  await expect.poll(async () => (await deliveries()).map(isReplayed)).toEqual([true, true]);

  const { users, results } = studio.stored();
  const { games } = await call("Game/ListExternalGames");
  expect(results.map(({ matchId, winner }) => [matchId, winner])).toEqual(
    games.toReversed().map(({ reference }) => [reference, users[0].id]),
  );
  expect(JSON.stringify(users)).not.toContain(PASSWORD);
  await link(ada, "All matches").click();
  await expect(ada.getByRole("listitem")).toHaveText(["<i>鮑勃 v Ада: Ада won", "Ада v <i>鮑勃: Ада won"]);
  await expect(ada.getByText("Wins: 2")).toBeVisible();
});

test("the studio refuses a forged result, a stranger's game and a wrong login", async ({
  open,
  server,
  key,
  studio,
}) => {
  const post = (path, body, headers) => fetch(studio.url + path, { method: "POST", body, headers, redirect: "manual" });
  const form = (fields) => new URLSearchParams({ password: PASSWORD, ...fields });
  await post("/register", form({ name: "bob" }));
  const cookie = (await post("/register", form({ name: "ada" }))).headers.get("set-cookie").split(";")[0];
  const id = crypto.randomUUID();
  const openMatch = () => fetch(`${studio.url}/match?id=${id}`, { headers: { cookie } });
  for (const _click of [1, 2]) await post("/match", form({ id, opponent: "bob" }), { cookie });
  await Promise.all([openMatch(), openMatch()]);
  expect(studio.stored().matches).toHaveLength(1);
  const [{ gameId }] = studio.stored().matches;

  const game = { id: gameId, reference: id, outcome: { winner: "COLOR_BLACK", reason: "END_REASON_RESIGNATION" } };
  const body = JSON.stringify({ id: "forged", type: "game.ended", data: { game } });
  const now = Math.floor(Date.now() / 1000);
  const signature = createHmac("sha256", "a wrong secret").update(`forged.${now}.${body}`).digest("base64");
  const signed = { "webhook-id": "forged", "webhook-timestamp": now, "webhook-signature": `v1,${signature}` };
  for (const headers of [signed, {}]) expect((await post("/hook", body, headers)).status).toBe(401);

  // Another integration ends a game of its own, under the studio's reference.
  const rival = server.createKey("rival", "players,games");
  const idOf = async (externalId) => (await server.call("Player/IssuePlayerToken", { externalId }, rival)).player.id;
  const terms = { variant: "VARIANT_BREAKTHROUGH", blackId: await idOf("1"), whiteId: await idOf("2"), reference: id };
  const { game: other } = await server.call("Game/CreateGame", terms, rival);
  await server.call("Game/AdjudicateGame", { gameId: other.id, winner: "COLOR_BLACK", reason: "A test." }, rival);
  const call = (method, request = {}) => server.call(method, request, key);
  const [{ id: webhookId }] = (await call("Event/ListWebhooks")).webhooks;
  await expect
    .poll(async () => (await call("Event/ListDeliveries", { webhookId })).deliveries)
    .toMatchObject([{ httpStatus: 204 }]);
  expect(studio.stored().results).toEqual([]);

  expect((await post("/token")).status).toBe(401);
  expect((await post("/token", "", { cookie, origin: server.url })).status).toBe(403);
  expect((await post("/register", form({ name: "ADA" }))).status).toBe(409);
  const page = await open(studio.url);
  expectFailedRequests(page);
  await enter(page, "Log in", "ada", "battery staple");
  await expect(page.getByRole("alert")).toHaveText("The name or the password is wrong.");
});
