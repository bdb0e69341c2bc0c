import { seriousFindings } from "./support/axe.js";
import { test as base, expect } from "./support/fixtures.js";
import { fillIn, section, submit } from "./support/forms.js";
import { checkLooks } from "./support/looks.js";
import { button, confirm, field, link, move, moves, register, startGame } from "./support/play.js";
import { appCode, turnOnSecondFactor } from "./support/second-factor.js";
import { PASSWORD, Server } from "./support/server.js";

// These tests change the whole site, so each starts a new one.
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  server: [({}, use) => use(new Server(0)), { scope: "worker" }],
  newSite: [
    async ({ server }, use) => {
      await server.start();
      await use();
      await server.remove();
    },
    { auto: true },
  ],
});
// One worker, so that one more browser is enough.
test.describe.configure({ mode: "default" });

const LOGO =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="#c80"/></svg>';

/** Waits until pages are served with the change. */
async function change(server, admin, settings) {
  const served = async () => (await fetch(server.url)).text();
  const before = await served();
  await admin.call("Admin/UpdateSiteSettings", { settings, updateMask: Object.keys(settings).join() });
  await expect.poll(served).not.toBe(before);
}

/** Saves a section's form, and gives the mask that was sent. */
async function save(page, title) {
  const sent = page.waitForRequest("**/UpdateSiteSettings");
  await submit(section(page, title), {}, "Save", "Saved.");
  return (await sent).postDataJSON().updateMask;
}

test("a new site tells its operator what to do, and takes a name, a logo and any colour", async ({
  open,
  server,
  ada,
}) => {
  const visitor = await open("/");
  await expect(visitor.getByText("turnstone admin grant NAME")).toBeVisible();
  await visitor.clock.install();
  await visitor.reload();
  await server.grantAdmin(ada);

  const page = await open("/admin/site", ada);
  const name = "The <Long> & Winding Board Game Society";
  await fillIn(page, { Name: name, Welcome: "Tuesdays at eight." });
  expect(await save(page, "Name and colour")).toBe("name,welcome");
  await expect(page).toHaveTitle(`Admin · ${name}`);
  for (const [color, colorScheme] of [
    ["#000010", "dark"],
    ["#ffee00", "light"],
  ]) {
    await field(page, "Accent colour").fill(color);
    expect(await save(page, "Name and colour")).toBe("accentColor");
    await page.emulateMedia({ colorScheme });
    expect(await seriousFindings(page, { runOnly: ["color-contrast"] })).toEqual([]);
  }
  await field(page, "Picture").setInputFiles({
    name: "logo.svg",
    mimeType: "image/svg+xml",
    buffer: Buffer.from(LOGO),
  });
  await submit(page, {}, "Upload", "The logo is replaced.");

  await expect(async () => {
    await visitor.clock.fastForward(60_000);
    await expect(link(visitor, name).locator("img")).toHaveAttribute("src", /^\/logo/, { timeout: 500 });
  }).toPass();
  await expect(visitor.locator("link[rel=icon]")).toHaveAttribute("href", /^\/logo/);
  await expect(visitor.getByText("Tuesdays at eight.")).toBeVisible();
  await expect(visitor.getByText("This site has no admin")).toBeHidden();
  await expect(button(visitor, "Play the computer").first()).toHaveCSS("background-color", /^rgb\(1\d\d, \d+, 0\)$/);
  await checkLooks(visitor, "own-site");
  await confirm(page, "Remove the logo");
  await expect(link(page, name).locator("img")).toHaveAttribute("src", "/assets/favicon.svg");
});

test("only the site's games, clocks and ways in are offered", async ({ open, server, admin, ada }) => {
  const oldGame = await startGame(admin, ada, {}, ["a2a3"]);
  const page = await open("/admin/site", admin);
  await page.getByLabel("Offer every game").uncheck();
  for (const box of await page.getByRole("group", { name: "Games offered" }).getByRole("checkbox").all())
    await box.uncheck();
  await submit(section(page, "Games and clocks"), {}, "Save", "Offer at least one game.");
  await field(page, "Reversi").check();
  for (let left = 5; left > 0; left--)
    await page
      .getByRole("button", { name: /^Remove \d/ })
      .first()
      .press("Enter");
  await field(page, "Clock").selectOption("30 min + 20 s");
  await button(page, "Add this clock").click();
  expect(await save(page, "Games and clocks")).toBe("variants,timeControls");
  await field(page, "Who may register").selectOption("Those with a player’s invitation");
  await field(page, "Visitors may play as guests").uncheck();
  expect(await save(page, "Who may come")).toBe("registration,guestsOff");
  await expect.poll(async () => (await fetch(server.url)).text()).toContain("REGISTRATION_INVITATION");
  await link(page, "Play").click();
  await expect(field(page, "Game").getByRole("option")).toHaveText(["Reversi"]);
  await expect(page.locator(".tile b")).toHaveText(["30 min + 20 s"]);
  await page.goto("/play/new?variant=KB");
  await expect(page.getByText("This site does not offer Breakthrough.")).toBeVisible();

  const visitor = await open("/");
  await expect(visitor.locator(".showcase h2")).toHaveText(["Reversi"]);
  await expect(button(visitor, "Play the computer").or(link(visitor, "Register"))).toHaveCount(0);
  await link(visitor, "Play").click();
  await expect(visitor.getByText("New players need an invitation")).toBeVisible();
  await visitor.goto(`/game/${oldGame}`);
  await expect(moves(visitor)).toHaveText(["a2a3"]);
  await visitor.goto("/register");
  await expect(visitor.getByRole("heading", { name: "By invitation only" })).toBeVisible();
  await visitor.goto(`/join?invitation=${(await ada.call("Relation/CreateInvitation")).invitation.code}`);
  await register(visitor, "invited");
});

test("a private site asks a visitor to log in, and lets a guest finish their game", async ({
  open,
  server,
  admin,
  ada,
}) => {
  const guest = await server.guest();
  const gameId = await startGame(guest, ada);
  await change(server, admin, { isPrivate: true, registration: "REGISTRATION_CLOSED" });

  const playing = await open("/games", guest);
  await playing.locator(".game-card").click();
  await move(playing, "a2a3");
  await ada.call("Game/MakeMove", { gameId, move: "a7a6" });
  await expect(moves(playing)).toHaveCount(2);

  const page = await open("/");
  await expect(page.getByText("This site is private.")).toBeVisible();
  await checkLooks(page, "private");
  for (const [path, title] of Object.entries({
    "/terms": "Terms and privacy",
    "/contact": "Contact",
    "/register": "Registration is closed",
    "/ladders": "This page needs an account",
    [`/game/${gameId}`]: "This page needs an account",
  })) {
    await page.goto(path);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
  }
  await link(page.getByRole("main"), "Log in").click();
  await fillIn(page, { Name: ada.name, Password: PASSWORD });
  await button(page, "Log in").click();
  const [file] = await Promise.all([page.waitForEvent("download"), link(page, "Export").click()]);
  expect(await file.failure()).toBeNull();
});

test("an admin without a required second factor is led to set one up, and back", async ({
  open,
  server,
  admin,
  ada,
}) => {
  await server.grantAdmin(ada);
  await turnOnSecondFactor(admin);
  await change(server, admin, { adminsNeedSecondFactor: true });
  const page = await open("/admin/audit", ada);
  await expect(page.getByText("This site’s admins need a second factor.")).toBeVisible();
  await submit(page, { Password: PASSWORD }, "Set it up", "Scan this with your app");
  const secret = await field(page, "Or type this secret into it").inputValue();
  await submit(page, { Code: appCode(secret) }, "Turn it on", "Save your recovery codes");
  await expect(() => ada.call("Admin/ListReports")).toPass();
  await button(page, "I have saved them").click();
  await expect(page).toHaveURL("/admin/audit");
  await expect(page.locator(".log li").first()).toContainText(admin.name);
});
