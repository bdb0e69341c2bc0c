import { readFile } from "node:fs/promises";
import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { section, submit } from "./support/forms.js";
import { button, confirm, field, link, status } from "./support/play.js";
import { PASSWORD } from "./support/server.js";

test("a player changes each setting, exports the account and closes it", async ({ open, ada }) => {
  const page = await open("/settings", ada);
  await field(page, "Country").selectOption("Japan");
  await field(page, "Time zone").selectOption("Asia/Tokyo");
  await submit(page, { "About you": "Slow games only." }, "Save", "Saved.");
  await submit(page, {}, "Set level", "Your rating starts there.");

  await link(page, "Board").click();
  await field(page, "Pieces").selectOption("Shogi tiles");
  await expect.poll(async () => (await ada.call("Profile/GetPreferences")).preferences.pieceSet).toBe("tiles");
  await link(page, "Vacation").click();
  await submit(page, {}, "Start a vacation", "You are on vacation");
  await link(page, "API tokens").click();
  await submit(page, { "What it is for": "A script" }, "Make a token", "Copy it now");
  await confirm(page, "Revoke");
  await expect(page.getByText("You have no tokens.")).toBeVisible();
  await link(page, "Membership").click();
  await submit(page, {}, "Ask for it", "Your request is with the admins.");
  await link(page, "Password").click();
  await submit(page, { "Current password": PASSWORD, "New password": "battery staple" }, "Change password", "Changed.");

  await link(page, "Account").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export account").click()]);
  expect(await readFile(await download.path(), "utf8")).toContain("Asia/Tokyo");
  await submit(page, { Password: "battery staple" }, "Close account", "This cannot be undone.");
  await button(page, "Close for good").click();
  await expect(page).toHaveURL("/");
  await expect(link(page.getByRole("banner"), "Log in")).toBeVisible();
});

const waysOut = {
  Logout: (page) => button(page, "Log out").click(),
  async CloseAccount(page) {
    await submit(page, { Password: PASSWORD }, "Close account", "This cannot be undone.");
    await button(page, "Close for good").click();
  },
};
for (const [method, leave] of Object.entries(waysOut)) {
  test(`${method} leads to the front page when the login ends before the reply comes`, async ({ open, ada }) => {
    const page = await open("/settings/account", ada);
    expectFailedRequests(page);
    // The server does the work, but its reply is held back for good.
    await page.route(`**/${method}`, (route) => route.fetch());
    await leave(page);
    await expect(link(page.getByRole("banner"), "Log in")).toBeVisible();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Simple rules, deep games");
  });
}

test("a player is found, befriended, reported and ignored, and an admin acts", async ({ open, server, ada, bob }) => {
  const page = await open("/players/search", ada);
  await submit(page, { Name: bob.name }, "Search", bob.name);
  await link(page, bob.name).click();
  await submit(page, {}, "Add buddy", "is on your buddy list");
  await page.getByText("Report this player").click();
  await submit(page, { "What should the admins know?": "Rude in chat." }, "Send the report", "Sent.");
  await confirm(page, "Ignore");
  await expect(page.getByText(`You ignore ${bob.name}`)).toBeVisible();
  await page.goto("/players/ignored");
  await submit(page, {}, "Stop ignoring", "You ignore nobody.");

  await server.grantAdmin(ada);
  await page.goto("/admin");
  const report = page.getByRole("listitem").filter({ hasText: "Rude in chat." });
  await button(report, "Close").click();
  await expect(report).toBeHidden();
  await link(page, "Tiers").click();
  await field(section(page, "New tier"), "Id").fill("patron");
  await field(section(page, "New tier"), "Name").fill("Patron");
  await button(section(page, "New tier"), "Save tier").click();
  await expect(page.locator("summary", { hasText: "Patron" })).toBeVisible();
  await link(page.getByRole("main"), "Ladders").click();
  await submit(page, { Name: "Weekly" }, "Create ladder", "Nobody is on this ladder.");
  await page.goto("/admin/pages");
  await submit(
    page,
    { Title: "Hello", Slug: "hello", "Text, in Markdown": "**Hi** <i>there</i>" },
    "Publish",
    "Updated",
  );
  await expect(page.locator(".prose")).toHaveText("Hi <i>there</i>");
});

test("a visitor takes an open challenge from the waiting room", async ({ open, ada }) => {
  const host = await open("/play/new", ada);
  await field(host, "Clock").selectOption("Another…");
  await field(host, "Rated").uncheck();
  await submit(host, { "Minutes each": "7" }, "Challenge", "Send this link to a friend");
  const guest = await open("/play/waiting-room");
  await button(guest.getByRole("listitem").filter({ hasText: "7 min + 10 s" }), "Accept").click();
  for (const page of [host, guest]) await expect(status(page)).toBeVisible();
});

test("a visitor who waits for a match can play the computer meanwhile", async ({ open }) => {
  const page = await open("/play");
  await page.getByRole("button", { name: "3 min + 2 s" }).click();
  await button(page, "Play the computer meanwhile").click();
  await expect(page.locator(".far-seat")).toContainText("Computer-1");
  await link(page, "Searching").click();
  await button(page, "Stop looking").click();
  await expect(link(page, "Searching")).toBeHidden();
});

test("a login that has died elsewhere leaves a visitor, not a broken page", async ({ open, ada }) => {
  const page = await open("/games", ada);
  await expect(page.getByText("No game is running.")).toBeVisible();
  expectFailedRequests(page);
  await ada.call("Player/Logout");
  await expect(page.getByRole("heading", { name: "This page needs an account" })).toBeVisible();
});
