import { test as base, expect, expectFailedRequests } from "./support/fixtures.js";
import { submit } from "./support/forms.js";
import { isAlive, savedLogin } from "./support/logins.js";
import { startMailbox } from "./support/mailbox.js";
import { button, field, link, startGame } from "./support/play.js";
import { startProvider } from "./support/provider.js";
import { turnOnSecondFactor } from "./support/second-factor.js";
import { PASSWORD, Server } from "./support/server.js";

const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const [provider, mailbox] = await Promise.all([startProvider(), startMailbox()]);
      const server = new Server(0, ["--smtp-url", mailbox.url, ...provider.serverOptions]);
      await server.start();
      provider.admit(server.url);
      await use(Object.assign(server, { provider, mailbox }));
      await server.remove();
      mailbox.close();
      provider.close();
    },
    { scope: "worker" },
  ],
});
// One worker, so that one more server is enough.
test.describe.configure({ mode: "default" });

const BUTTON = "Log in with Our school";
const ATTEMPT = "turnstone.provider-login";

/** Gives the provider a user, and returns their subject. */
function enrol(server, claims = {}) {
  const subject = server.freshName("subject-");
  server.provider.users.set(subject, claims);
  return subject;
}

async function signInThere(page, subject) {
  await field(page, "Subject").fill(subject);
  await button(page, "Sign in").click();
}

/** From a page with the button. Gives the login. */
async function logIn(page, subject, destination = "/games") {
  await button(page, BUTTON).click();
  await signInThere(page, subject);
  await expect(page).toHaveURL(destination);
  return savedLogin(page);
}

test("a subject has one account, whatever name or address it claims", async ({ open, server, ada }) => {
  const [name, email] = [server.freshName("pupil"), { email: "shared@example.com", email_verified: true }];
  const subject = enrol(server, { preferred_username: name, ...email });
  const page = await open("/messages");
  await link(page.getByRole("main"), "Log in").click();
  const first = await logIn(page, subject, "/messages");
  await expect(link(page.getByRole("banner"), name)).toBeVisible();
  await expect(page.getByText("No messages yet.")).toBeVisible();
  expect(await page.evaluate(() => navigation.entries().map(({ url }) => url))).not.toContainEqual(
    expect.stringContaining("/login/callback"),
  );

  server.provider.users.set(subject, { preferred_username: server.freshName("renamed") });
  const second = await logIn(await open("/register?next=//elsewhere.example"), subject);
  expect(second.player).toEqual(first.player);

  const other = await logIn(await open("/login"), enrol(server, { preferred_username: ada.name, ...email }));
  expect([first.player.id, ada.id]).not.toContain(other.player.id);
  expect(other.player.name).toMatch(/^Player-\d+$/);
});

test("another browser's callback and a used code are refused", async ({ open, server }) => {
  const owner = await open("/login");
  const held = new Promise((resolve) => owner.route("**/FinishProviderLogin", resolve));
  await button(owner, BUTTON).click();
  await signInThere(owner, enrol(server));
  const finishing = await held;
  await expect(owner).toHaveURL("/login/callback");
  const { verifier, code, state } = finishing.request().postDataJSON();
  const callback = `/login/callback?${new URLSearchParams({ code, state })}`;

  const other = await open(callback);
  expectFailedRequests(other);
  await expect(other.getByRole("alert")).toContainText("not started in this tab");
  await button(other, "Start again").click();
  await expect(field(other, "Subject")).toBeVisible();
  await other.goto(callback);
  await expect(other.getByRole("alert")).toContainText("not started in this browser");

  await finishing.continue();
  await expect(owner).toHaveURL("/games");
  const attempt = JSON.stringify({ verifier, next: "/games" });
  await other.evaluate(([key, value]) => sessionStorage.setItem(key, value), [ATTEMPT, attempt]);
  await other.goto(callback);
  await expect(other.getByRole("alert")).toContainText("did not confirm this login");
  expect(await savedLogin(other)).toBeNull();
});

test("after a refusal and a reload, a new start still leads where the player was going", async ({ open, server }) => {
  const page = await open("/login?next=/ladders");
  await button(page, BUTTON).click();
  await button(page, "Deny").click();
  await expect(page.getByRole("alert")).toContainText("cancelled");
  await expect(page).toHaveURL("/login/callback");
  await page.reload();
  await expect(page.getByRole("alert")).toHaveText("This login was not finished.");
  await page.goto("/login/callback?error=Ring+this+number&error_description=Ring+it+now");
  await expect(page.getByRole("alert")).toHaveText("The provider could not log you in.");
  await button(page, "Start again").click();
  await signInThere(page, enrol(server));
  await expect(page).toHaveURL("/ladders");
});

test("a guest with games is asked once: before leaving, or else on coming back", async ({ open, server, ada }) => {
  const guest = await server.guest();
  const page = await open("/login", guest);
  await button(page, BUTTON).click();
  await expect(field(page, "Subject")).toBeVisible();
  await startGame(guest, ada);
  const name = server.freshName("pupil");
  await signInThere(page, enrol(server, { preferred_username: name }));
  await expect(page.getByRole("dialog")).toContainText("1 game (1 still running)");
  await button(page, "Cancel").click();
  await expect(page.getByRole("alert")).toContainText("You are still a guest");

  await link(page, "Log in with a password").click();
  await submit(page, {}, BUTTON, "1 game (1 still running)");
  await button(page, "Cancel").click();
  expect(await savedLogin(page)).toMatchObject(guest.login);
  await button(page, BUTTON).click();
  // The provider remembers its user, and sends them straight back.
  await button(page, "Log in and lose them").click();
  await expect(page).toHaveURL("/games");
  await expect(link(page.getByRole("banner"), name)).toBeVisible();
});

test("an account without a password is asked for none, gets none by mail, and can be closed", async ({
  open,
  server,
  ada,
}) => {
  const page = await open("/login?next=/settings/password");
  const { player, token } = await logIn(page, enrol(server), "/settings/password");
  await expect(page.getByText("you have no password here")).toBeVisible();
  await link(page, "E-mail").click();
  await expect(field(page, "Address")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(/password/i);

  const [own, adas] = [player, ada].map(({ name }) => `${name.toLowerCase()}@example.com`);
  await submit(page, { Address: own }, "Save address", `${own} is not verified yet.`);
  await ada.call("Email/UpdateEmailSettings", { address: adas, password: PASSWORD });
  for (const address of [own, adas]) {
    await expect.poll(() => server.mailbox.linksTo(address)).toHaveLength(1);
    await server.call("Email/VerifyEmail", { code: server.mailbox.linksTo(address)[0].split("=")[1] });
  }
  expect((await server.call("Email/GetEmailSettings", {}, token)).settings.verified).toBe(true);
  // Mail goes out in order, so the later one shows that the earlier is not coming.
  for (const { name } of [player, ada]) await server.call("Email/RequestPasswordReset", { name });
  await expect.poll(() => server.mailbox.linksTo(adas)).toHaveLength(2);
  expect(server.mailbox.linksTo(own)).toHaveLength(1);

  await link(page, "Account").click();
  await submit(page, {}, "Close account", "This cannot be undone.");
  await button(page, "Close for good").click();
  await expect(page).toHaveURL("/");
  await expect.poll(() => isAlive(server, token)).toBe(false);
});

test("a first login takes an invitation, and a later one the second factor", async ({ open, server, ada }) => {
  const subject = enrol(server);
  const { invitation } = await ada.call("Relation/CreateInvitation");
  const first = await open(`/join?invitation=${invitation.code}`);
  const { player, token } = await logIn(first, subject);
  await expect(button(first, "Accept")).toBeVisible();
  const [recoveryCode] = await turnOnSecondFactor(
    { call: (method, request) => server.call(method, request, token) },
    "",
  );

  const page = await open("/login?next=/ladders", await server.guest());
  expectFailedRequests(page);
  await button(page, BUTTON).click();
  await signInThere(page, subject);
  await field(page, "Code").fill("000000");
  await button(page, "Log in").click();
  await expect(page.getByRole("alert")).not.toBeEmpty();
  await field(page, "Code").fill(recoveryCode);
  await button(page, "Log in").click();
  await expect(page).toHaveURL("/ladders");
  expect((await savedLogin(page)).player.id).toBe(player.id);
});
