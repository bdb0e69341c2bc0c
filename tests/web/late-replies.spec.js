import { expect, test } from "./support/fixtures.js";
import { button, field, link } from "./support/play.js";
import { PASSWORD } from "./support/server.js";

/** Holds back the method's next call while `meanwhile` runs, and returns once the page has handled the reply. */
async function withLateReply(page, method, verb, meanwhile) {
  const sender = await button(page.getByRole("main"), verb).elementHandle();
  const held = new Promise((resolve) => page.route(`**/${method}`, resolve, { times: 1 }));
  await sender.click();
  const route = await held;
  await meanwhile();
  await route.continue();
  await expect.poll(() => sender.getAttribute("aria-disabled")).toBeNull();
}

test("a player who moves on during a login stays where they went", async ({ open, ada }) => {
  const page = await open("/login");
  await field(page, "Name").fill(ada.name);
  await field(page, "Password").fill(PASSWORD);
  await withLateReply(page, "GetProfile", "Log in", () => link(page, "Settings").click());
  await expect(page).toHaveURL("/settings");
});

test("a late reply does not wipe what is typed on the next page", async ({ open, ada }) => {
  const page = await open("/settings/vacation", ada);
  await withLateReply(page, "StartVacation", "Start a vacation", async () => {
    await link(page, "Profile").click();
    await field(page, "About you").fill("Back in a week.");
  });
  await expect(field(page, "About you")).toHaveValue("Back in a week.");
});

test("a late reply does not lead away from the next page", async ({ open, ada }) => {
  const page = await open("/tournaments/new", ada);
  await field(page, "Name").fill("Slow cup");
  await withLateReply(page, "CreateTournament", "Open for entries", () => link(page, "Settings").click());
  await expect(page).toHaveURL("/settings");
});
