import axe from "axe-core";
import { addFrame, moveIn, startHost } from "./embedding/host.js";
import { withServer } from "./embedding/programs.js";
import { test as base, expect, expectFailedRequests } from "./support/fixtures.js";
import { button, confirm, LIVE, square, startGame, status } from "./support/play.js";

const test = base.extend({
  host: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const host = await startHost();
      await use(host);
      host.close();
    },
    { scope: "worker" },
  ],
  server: [
    ({ host }, use) => withServer(["--embed-origin", `${host.crossSite},${host.sameSite}`], use),
    { scope: "worker" },
  ],
  terms: [{ variant: "VARIANT_BREAKTHROUGH" }, { option: true }],
  /** A game between two of an integration's players, and a way to get their tokens. */
  async game({ server, terms }, use) {
    const key = server.createKey("studio", "players,games");
    const [black, white] = [server.freshName("user"), server.freshName("user")];
    const signIn = (externalId, fields) =>
      server.call("Player/IssuePlayerToken", { externalId, scopes: ["TOKEN_SCOPE_PLAY"], ...fields }, key);
    const first = await signIn(black, { displayName: "Ада <b>" });
    const second = await signIn(white, { displayName: "鮑勃".repeat(20) });
    const sides = { blackId: first.player.id, whiteId: second.player.id };
    const { game } = await server.call("Game/CreateGame", { ...terms, ...sides, ...LIVE }, key);
    const gameId = game.id;
    const side = (externalId, { player, token }) => ({
      id: player.id,
      token,
      freshToken: async (fields) => (await signIn(externalId, fields)).token,
      call: (method, request) => server.call(method, { gameId, ...request }, token),
    });
    await use({
      id: gameId,
      url: `${server.url}/embed/game/${gameId}`,
      black: side(black, first),
      white: side(white, second),
      moves: async () => (await server.call("Game/GetGame", { gameId })).game.moves ?? [],
    });
  },
});

const expectPiece = (frame, name, color) => expect(square(frame, name)).toHaveAccessibleName(`${name}, ${color}`);

test("a listed origin frames a live game, which fits any size", async ({ open, host, game }) => {
  const page = await open(host.crossSite);
  await page.addInitScript(axe.source);
  const { element, frame, heard, offer } = await addFrame(page, `${game.url}?board=slate&scheme=dark`);
  await expect(status(frame)).toHaveText("Black to move.");
  await expect(frame.locator(".near-seat")).toContainText("Ада <b>");
  await expect(frame.locator(".near-seat .clock.running")).toHaveText(/^\d+:\d\d$/);
  await expect(frame.locator(".board")).toHaveAttribute("data-theme", "slate");
  await expect(frame.locator(".movable, button")).toHaveCount(0);
  expect(await heard("ready")).toEqual([{ type: "turnstone.ready", gameId: game.id }]);

  await game.black.call("Game/MakeMove", { move: "e2e3" });
  await expectPiece(frame, "e3", "black");
  await expect.poll(async () => (await heard("changed")).map(({ game }) => game.moves)).toEqual([undefined, ["e2e3"]]);

  await offer(game.white.token);
  await game.white.call("Game/MakeMove", { move: "d7d6" });
  await expect(button(frame, "Take back")).toBeVisible();
  for (const [width, height] of [
    [300, 150],
    [160, 160],
    [200, 700],
    [500, 401],
    [500, 400],
    [1200, 300],
    [480, 640],
  ]) {
    await element.evaluate((frame, size) => void Object.assign(frame, size), { width, height });
    await frame.waitForFunction(([w, h]) => innerWidth === w && innerHeight === h, [width, height]);
    const boxes = await frame
      .locator(".board, .seat, .clock, .status, button")
      .evaluateAll((parts) =>
        parts.map((part) => ({ name: part.classList[0], ...part.getBoundingClientRect().toJSON() })),
      );
    const outside = boxes.filter(({ x, y, right, bottom }) => x < 0 || y < 0 || right > width || bottom > height);
    expect(outside, `${width} by ${height}`).toEqual([]);
    const board = boxes.find(({ name }) => name === "board");
    expect(board.width).toBeCloseTo(board.height, 0);
    expect(board.width).toBeGreaterThan(Math.min(width, height) / 2);
  }
  const { violations } = await frame.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);

  await game.black.call("Game/Resign");
  await expect(status(frame)).toHaveText("White wins by resignation.");
  await expect.poll(() => heard("ended")).toMatchObject([{ game: { outcome: { winner: "COLOR_WHITE" } } }]);
});

test("an unlisted origin cannot frame a board, and a listed one no other page", async ({
  page,
  host,
  server,
  game,
}) => {
  const stranger = await startHost();
  const cases = [
    [stranger.crossSite, game.url],
    ...["/", "/settings", `/game/${game.id}`, "/embed/nowhere", "/assets/embed.html"].map((path) => [
      host.crossSite,
      server.url + path,
    ]),
  ];
  for (const [origin, url] of cases) {
    await page.goto(origin);
    const refusal = page.waitForEvent("console", (line) => line.text().includes("frame-ancestors"));
    const { frame } = await addFrame(page, url);
    await refusal;
    expect(frame.url(), url).not.toContain(server.url);
  }
  stranger.close();
});

test("with a token a player moves, answers an offer and resigns, where storage is denied", async ({
  open,
  host,
  game,
}) => {
  const page = await open(host.crossSite);
  expectFailedRequests(page);
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "BroadcastChannel"])
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Denied", "SecurityError");
        },
      });
  });
  const { frame, heard, offer, send } = await addFrame(page, game.url);
  for (const wrong of ["unknown", "два\nслова", 7, undefined])
    expect(await offer(wrong)).toMatchObject({
      type: "turnstone.token-refused",
      message: expect.stringMatching(/token/),
    });
  expect(await offer(game.white.token)).toMatchObject({ type: "turnstone.token-accepted", playerId: game.white.id });
  await expect(frame.locator(".near-seat")).toContainText("鮑勃");

  await game.black.call("Game/MakeMove", { move: "e2e3" });
  await page.route("**/MakeMove", (route) => route.abort(), { times: 2 });
  await moveIn(frame, "d7d6");
  await expect.poll(game.moves).toEqual(["e2e3", "d7d6"]);

  await game.black.call("Game/MakeMove", { move: "e3e4" });
  await expect(status(frame)).toHaveText("Your move.");
  await square(frame, "d6").focus();
  for (const key of ["Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect.poll(game.moves).toEqual(["e2e3", "d7d6", "e3e4", "d6d5"]);

  await send(null);
  await expect(frame.locator("button")).toHaveCount(0);
  await offer(game.white.token);
  await game.black.call("Game/OfferDraw");
  await button(frame, "Decline").click();
  await button(frame, "Resign").click();
  await expect(button(frame, "Cancel")).toBeFocused();
  await page.keyboard.press("Enter");
  await confirm(frame, "Resign");
  await expect(status(frame)).toHaveText("Black wins by resignation.");
  expect(await heard("token-expired")).toEqual([]);
  expect(await page.evaluate(() => JSON.stringify(window.messages))).not.toContain(game.white.token);
});

test("an expired token is replaced, and neither a move nor a resignation is lost", async ({ open, host, game }) => {
  const page = await open(host.crossSite);
  expectFailedRequests(page);
  const { frame, heard, offer } = await addFrame(page, game.url);
  async function useUpToken(count) {
    // On a busy machine, one may expire before it arrives.
    const offerBrief = async () => (await offer(await game.black.freshToken({ lifetime: "1s" }))).type;
    await expect.poll(offerBrief).toBe("turnstone.token-accepted");
    await expect.poll(() => heard("token-expired")).toHaveLength(count);
    await expect(status(frame)).toHaveText("Signing you in again…");
  }
  const untilRefused = (method) => page.waitForResponse((reply) => reply.url().endsWith(method) && !reply.ok());

  await useUpToken(1);
  await Promise.all([untilRefused("MakeMove"), moveIn(frame, "e2e3")]);
  await expect(frame.locator(".moved.pending")).toHaveCount(2);
  expect(await game.moves()).toEqual([]);
  await offer(await game.black.freshToken());
  await expect.poll(game.moves).toEqual(["e2e3"]);

  await useUpToken(2);
  await game.white.call("Game/MakeMove", { move: "d7d6" });
  await expectPiece(frame, "d6", "white");
  await Promise.all([untilRefused("Resign"), confirm(frame, "Resign")]);
  await offer(await game.black.freshToken());
  await expect(status(frame)).toHaveText("White wins by resignation.");
  await expect(frame.locator(".toast")).toHaveCount(0);
});

test("only the host gives a frame rights: not the site's login, and not another frame", async ({
  open,
  host,
  server,
  ada,
  bob,
}) => {
  const gameId = await startGame(ada, bob, LIVE);
  const page = await open(host.sameSite, ada);
  const sent = new Set();
  page.on("request", (request) => sent.add(request.headers().authorization));
  const { frame, heard, offer } = await addFrame(page, `${server.url}/embed/game/${gameId}`);
  const storage = () => frame.evaluate(() => ({ ...localStorage, ...sessionStorage }));
  const saved = { "turnstone.login": JSON.stringify(ada.login) };
  expect(await storage(), "the login is within the frame's reach").toEqual(saved);
  await expect(status(frame)).toHaveText("Black to move.");
  await expect(frame.locator(".movable, button")).toHaveCount(0);

  const sibling = await addFrame(page, host.sameSite);
  await sibling.frame.evaluate(
    (token) => parent.frames[0].postMessage({ type: "turnstone.token", token }, "*"),
    ada.login.token,
  );
  await offer(bob.login.token);
  await ada.call("Game/MakeMove", { gameId, move: "e2e3" });
  await moveIn(frame, "d7d6");
  await expect(status(frame)).toHaveText("Black to move.");
  expect(await heard("token-accepted")).toMatchObject([{ playerId: bob.id }]);
  expect(sent).toEqual(new Set([undefined, `Bearer ${bob.login.token}`]));
  expect(await storage()).toEqual(saved);
});

test("a frame says that its game is unknown", async ({ open, host, server }) => {
  const page = await open(host.crossSite);
  expectFailedRequests(page);
  const ids = ["0".repeat(32), "nonsense"];
  for (const [index, gameId] of ids.entries()) {
    const { frame, heard } = await addFrame(page, `${server.url}/embed/game/${gameId}`);
    await expect(frame.getByRole("alert")).toHaveText("There is no such game.");
    await expect.poll(async () => (await heard("failed"))[index]?.gameId).toBe(gameId);
  }
});

test.describe("in Checkers", () => {
  test.use({ terms: { variant: "VARIANT_CHECKERS" } });

  test("a chain of jumps is entered in the frame, whose board stays in place", async ({ open, host, game }) => {
    const opening = ["c3b4", "h6g5", "e3d4", "d6c5", "b4d6"];
    for (const [ply, move] of opening.entries())
      await (ply % 2 ? game.white : game.black).call("Game/MakeMove", { move });
    const { frame, offer } = await addFrame(await open(host.crossSite), game.url);
    await offer(game.white.token);
    await expect(status(frame)).toContainText("You must capture.");
    const place = await frame.locator(".board").boundingBox();
    await moveIn(frame, "e7c5");
    await expect(status(frame)).toHaveText("Jump on to e3. Cancel");
    expect(await frame.locator(".board").boundingBox()).toEqual(place);
    await square(frame, "e3").click();
    await expectPiece(frame, "d4", "empty");
    expect(await game.moves()).toEqual([...opening, "e7c5e3"]);
  });
});
