import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import {
  button,
  confirm,
  field,
  link,
  move,
  moves,
  register,
  square,
  startGame,
  status,
  WINS,
} from "./support/play.js";

test("two browsers register, auto-match, play each variant out, and see their ratings change", async ({
  open,
  server,
}) => {
  const pages = [await open("/register"), await open("/register")];
  const names = [server.freshName("ada"), server.freshName("bob")];
  for (const [index, page] of pages.entries()) await register(page, names[index]);

  for (const [code, game] of Object.entries(WINS)) {
    for (const page of pages) {
      await page.goto(`/play?variant=${code}`);
      await page.getByRole("button", { name: "10 min + 5 s" }).click();
      if (page === pages[0]) await expect(page.locator(".figures")).toContainText(/Waited.*Rating window/);
    }
    for (const page of pages) await expect(status(page)).toBeVisible();
    const [black, white] = (await status(pages[0]).textContent()).startsWith("Your move") ? pages : pages.toReversed();
    for (const [ply, text] of game.entries()) await move(ply % 2 ? white : black, text);

    for (const page of pages) await expect(status(page)).toContainText("Black wins");
    await expect(white.locator(".winning")).toHaveCount(code === "KB" ? 1 : 5);
    await expect(black.locator(".near-seat .rating")).toHaveText("1662 +162");
    await expect(white.locator(".near-seat .rating")).toHaveText("1338 −162");
  }
  await link(pages[0].getByRole("banner"), names[0]).click();
  await expect(pages[0].getByRole("cell", { name: /^(1662|1338)\?$/ })).toHaveCount(3);
  await expect(pages[0].getByRole("img", { name: /^Rating, from 1500/ })).toBeVisible();
});

test("a visitor plays the computer in one click, reviews the game, and keeps the account", async ({ open, server }) => {
  const page = await open("/");
  await button(page.getByRole("region", { name: "Breakthrough" }), "Play the computer").click();
  await move(page, "d2d3");
  await expect(moves(page)).toHaveCount(2);
  await move(page, "e2e3");
  await expect(moves(page)).toHaveCount(4);
  await button(page, "Take back").click();
  await expect(moves(page)).toHaveCount(2);
  await confirm(page, "Resign");
  await expect(status(page)).toHaveText("White wins by resignation.");
  await button(page, "Review with the engine").click();
  await expect(page.getByRole("img", { name: "Black’s chances after each move" })).toBeVisible();

  await link(page, "Keep account").click();
  await register(page, server.freshName("cyd"), "Keep account");
  await expect(link(page, "Lost")).toBeVisible();
});

test("a ladder challenge moves the winner up", async ({ open, ada, bob }) => {
  await ada.call("Ladder/JoinLadder", { variant: "VARIANT_BREAKTHROUGH" });
  const page = await open("/ladders", bob);
  await page.getByRole("link", { name: "Breakthrough" }).click();
  await button(page, "Join the ladder").click();
  await expect(page.getByText("You are on rung 2")).toBeVisible();
  await button(page, "Challenge").click();
  await expect(status(page)).toBeVisible();
  await ada.call("Game/Resign", { gameId: page.url().split("/").at(-1) });
  await expect(status(page)).toContainText("by forfeit");
  await expect
    .poll(async () => (await bob.call("Ladder/ListLadders")).ladders.some(({ myRank }) => myRank === 1))
    .toBe(true);
  await link(page, "Ladder").click();
  await expect(page.getByText("You are on rung 1")).toBeVisible();
});

test("a tournament is held, entered, played and won", async ({ open, ada, bob }) => {
  const host = await open("/tournaments/new", ada);
  await field(host, "Name").fill("Spring cup");
  // In Firefox, `fill` adds to a number.
  await field(host, "Most players").press("ControlOrMeta+a");
  await host.keyboard.type("2");
  await button(host, "Open for entries").click();
  await button(host, "Enter").click();
  await expect(host.getByText("1 of 2 players")).toBeVisible();

  const rival = await open("/tournaments", bob);
  await link(rival, "Spring cup").click();
  await button(rival, "Enter").click();
  await expect(link(host, "Playing")).toHaveCount(2);
  for (const left of [1, 0]) {
    await link(rival, "Playing").first().click();
    await confirm(rival, "Resign");
    await expect(link(host, "Playing")).toHaveCount(left);
    await link(rival, "Tournament").click();
  }
  await expect(host.getByText(`Won by ${ada.name}`)).toBeVisible();
  await expect(link(host, `1: Won against ${bob.name}`)).toHaveCount(2);
});

test("markup in a message, a chat and a profile stays text", async ({ open, server }) => {
  const markup = `<img src=x onerror="alert(1)"><script>alert(2)</script><b>bold</b> &amp; [a](javascript:alert(3))`;
  const [ada, bob] = [await server.register("ada"), await server.register("bob")];
  const [writer, reader] = [await open(`/messages/${bob.name}`, ada), await open("/messages", bob)];
  async function expectAsText() {
    await expect(reader.getByText(markup, { exact: true })).toBeVisible();
    await expect(reader.locator("main img, main script")).toHaveCount(0);
  }

  await field(writer, "Message").fill(markup);
  await button(writer, "Send").click();
  await expectAsText();
  await expect(reader.getByRole("banner")).toContainText("1 unread");
  await link(reader, ada.name).click();
  await expect(reader.getByRole("banner")).not.toContainText("unread");
  await expectAsText();

  const gameId = await startGame(ada, bob);
  for (const page of [writer, reader]) await page.goto(`/game/${gameId}`);
  await field(writer, "Say something").fill(markup);
  await writer.keyboard.press("Enter");
  await expectAsText();

  await ada.call("Profile/UpdateProfile", { about: markup });
  await reader.goto(`/player/${ada.name}`);
  await expectAsText();
});

test("a game goes on through a restart, with the move that was made meanwhile", async ({ open, server, ada, bob }) => {
  const path = `/game/${await startGame(ada, bob, { timeControl: { perMove: "600s" } }, ["a2a3", "h7h6"])}`;
  const [black, white, spectator] = [await open(path, ada), await open(path, bob), await open(path)];
  for (const page of [black, white, spectator]) {
    await expect(moves(page)).toHaveCount(2);
    expectFailedRequests(page);
  }

  await server.kill();
  try {
    await expect(white.getByText("Offline. Reconnecting…")).toBeVisible();
    await move(black, "a3a4");
    await expect(square(black, "a4")).toHaveAccessibleName("a4, black");
  } finally {
    await server.start();
  }
  await move(white, "h6h5");
  for (const page of [black, white, spectator]) {
    await expect(moves(page)).toHaveCount(4);
    await expect(page.getByText("Offline")).toBeHidden();
  }
});

test("an invitation brings a friend and a challenge", async ({ open, server }) => {
  const page = await open("/players/invite", await server.register("ada"));
  await button(page, "Make a link").click();
  const friend = await open(await page.getByLabel("Your link").inputValue());
  await register(friend, server.freshName("bob"));
  await button(friend, "Accept").click();
  await expect(status(friend)).toBeVisible();
});

test("an admin's link resets a password, and the player logs out and in", async ({ open, server, ada, bob }) => {
  await server.grantAdmin(ada);
  const { code } = await ada.call("Admin/ResetPlayerPassword", { playerId: bob.id, reason: "Asked for it" });
  const page = await open(`/reset-password?code=${code}`);
  await field(page, "New password").fill("battery staple");
  await button(page, "Set password").click();
  await link(page, "Settings").click();
  expectFailedRequests(page);
  await button(page, "Log out").click();
  await expect(page).toHaveURL("/");
  await link(page, "Log in").click();
  await field(page, "Name").fill(bob.name);
  await field(page, "Password").fill("a wrong guess");
  await button(page, "Log in").click();
  await expect(page.getByRole("alert")).not.toBeEmpty();
  await field(page, "Password").fill("battery staple");
  await button(page, "Log in").click();
  await expect(page).toHaveURL("/games");
});
