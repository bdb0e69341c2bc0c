import { expect, test } from "./support/fixtures.js";
import { withLateReply } from "./support/forms.js";
import { field, link } from "./support/play.js";
import { PASSWORD } from "./support/server.js";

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
