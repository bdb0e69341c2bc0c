import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { fillIn, submit } from "./support/forms.js";
import { isAlive, savedLogin } from "./support/logins.js";
import { button, field, link, register, startGame } from "./support/play.js";
import { PASSWORD } from "./support/server.js";

const tomorrow = () => new Date(Date.now() + 86_400_000).toISOString();

/** Does what another tab does when its visitor becomes this player. */
const logInElsewhere = (page, { login }) =>
  page.evaluate((value) => {
    localStorage.setItem("turnstone.login", value);
    dispatchEvent(new StorageEvent("storage", { key: "turnstone.login" }));
  }, JSON.stringify(login));

test("a guest who registers through an invitation keeps their games", async ({ open, server, ada }) => {
  const guest = await server.guest();
  await startGame(guest, ada);
  const { invitation } = await ada.call("Relation/CreateInvitation");
  // The page was opened before there was a guest.
  const page = await open(`/join?invitation=${invitation.code}`);
  await expect(field(page, "Name")).toBeVisible();
  await logInElsewhere(page, guest);
  await register(page, server.freshName("kept"));
  expect((await savedLogin(page)).player.id).toBe(guest.id);
  await expect(button(page, "Accept")).toBeVisible();
});

test("a guest with games is asked before another login takes their place", async ({ open, server, ada, bob }) => {
  const guest = await server.guest();
  await startGame(guest, ada);
  const page = await open("/reset-password?code=x", guest);
  await submit(page, { "New password": PASSWORD }, "Set password", "1 game (1 still running)");
  await button(page, "Cancel").click();
  await page.goto("/login");
  await submit(page, { Name: ada.name, Password: PASSWORD }, "Log in", "1 game (1 still running)");
  await button(page, "Cancel").click();
  expect(await savedLogin(page)).toMatchObject(guest.login);

  // A refusal that is about the other account says nothing of the guest's token.
  await server.grantAdmin(ada);
  await ada.call("Admin/SuspendPlayer", { playerId: bob.id, endTime: tomorrow(), reason: "Rude" });
  expectFailedRequests(page);
  const logInAs = async ({ name }) => {
    await submit(page, { Name: name }, "Log in", "1 game");
    await button(page.getByRole("dialog"), "Log in and lose them").click();
  };
  await logInAs(bob);
  await expect(page.getByRole("alert")).toContainText("suspended");
  expect(await savedLogin(page)).toMatchObject(guest.login);
  await logInAs(ada);
  await expect(link(page.getByRole("banner"), ada.name)).toBeVisible();
});

test("a suspended guest is kept, and comes back to their games", async ({ open, server, ada }) => {
  const guest = await server.guest();
  await startGame(guest, ada);
  await server.grantAdmin(ada);
  const page = await open("/", guest);
  expectFailedRequests(page);
  await expect(page).toHaveTitle(/^\(1\)/);
  const notice = page.getByText("An admin has suspended your guest account until");
  await ada.call("Admin/SuspendPlayer", { playerId: guest.id, endTime: tomorrow(), reason: "Rude" });
  await expect(notice).toBeVisible();

  await page.clock.install();
  await page.reload();
  await expect(notice).toBeVisible();
  await button(page, "Play the computer").first().click();
  await expect(page.locator(".toast")).toContainText("The reason: “Rude”");
  expect(await savedLogin(page)).toEqual({});

  await ada.call("Admin/SuspendPlayer", { playerId: guest.id, reason: "Appeal" });
  await expect.poll(() => isAlive(server, guest.login.token)).toBe(true);
  await page.clock.fastForward(60_000);
  await expect(notice).toBeHidden();
  await expect(page).toHaveTitle(/^\(1\)/);
  expect(await savedLogin(page)).toMatchObject(guest.login);
});

for (const ending of ["Player/Logout", "Account/CloseAccount"]) {
  test(`after ${ending}, a guest's token is forgotten and a new guest can play`, async ({ open, server }) => {
    const guest = await server.guest();
    const page = await open("/", guest);
    expectFailedRequests(page);
    await guest.call(ending);
    await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).not.toContain(guest.login.token);
    await button(page, "Play the computer").first().click();
    await expect(page).toHaveURL(/\/game\//);
  });
}

test("a guest without games logs in unasked", async ({ open, server, ada }) => {
  const page = await open("/login", await server.guest());
  await fillIn(page, { Name: ada.name, Password: PASSWORD });
  await expect(page.getByRole("main").getByRole("button"), "this site has no provider").toHaveText(["Log in"]);
  await button(page, "Log in").click();
  await expect(page).toHaveURL("/games");
});

test("logging out offline ends the login in every tab, and on the server later", async ({ open, server, ada }) => {
  const page = await open("/settings/account", ada);
  const other = await page.context().newPage();
  await other.goto("/messages");
  await expect(other.getByText("No messages yet.")).toBeVisible();
  expectFailedRequests(page);
  await page.context().setOffline(true);
  await button(page, "Log out").click();
  await expect(other.getByRole("heading", { name: "This page needs an account" })).toBeVisible();
  expect(await savedLogin(page)).toEqual({});
  expect(await isAlive(server, ada.login.token)).toBe(true);
  await page.context().setOffline(false);
  await expect.poll(() => isAlive(server, ada.login.token)).toBe(false);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Simple rules, deep games");
});

test("a player finds Log out, and it works, while the server hangs", async ({ open, ada }) => {
  const page = await open("/messages", ada);
  await expect(page.getByText("No messages yet.")).toBeVisible();
  await page.route("**/turnstone.v1.*/*", () => {});
  await link(page, "Settings").click();
  await button(page, "Log out").click();
  await expect.poll(() => savedLogin(page)).toEqual({});
});

test("a new password ends the API tokens, unless the box says to keep them", async ({ open, server, ada }) => {
  const { token } = await ada.call("Player/CreateApiToken", { name: "A script" });
  const page = await open("/settings/password", ada);
  const passwords = { "Current password": PASSWORD, "New password": PASSWORD };
  await expect(field(page, "Keep my API tokens")).not.toBeChecked();
  await field(page, "Keep my API tokens").check();
  await submit(page, passwords, "Change password", "Your API tokens still work.");
  expect(await isAlive(server, token)).toBe(true);
  await field(page, "Keep my API tokens").uncheck();
  await submit(page, passwords, "Change password", "Your API tokens are ended.");
  await expect.poll(() => isAlive(server, token)).toBe(false);
});
