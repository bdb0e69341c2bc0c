import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { fillIn, section, submit, withLateReply } from "./support/forms.js";
import { button, field, link, throwGame } from "./support/play.js";

const TEXT = "Text, in Markdown";

test("an admin's pages and tiers lose nothing to a taken id or an old tab", async ({ open, server, ada }) => {
  await server.grantAdmin(ada);
  const slug = server.freshName("taken-");
  const stored = { slug, kind: "PAGE_KIND_HELP", title: "First", markdown: "First text" };
  const storedPage = async () => (await ada.call("Site/GetPage", { slug })).page;
  await ada.call("Admin/SetPage", { page: stored });
  const page = await open("/admin/pages", ada);
  expectFailedRequests(page);
  await fillIn(page, { Title: "Second", Slug: slug, [TEXT]: "Second text" });
  await field(page, "Kind").selectOption("Help");
  await expect(link(page, "First")).toBeVisible();
  await button(page, "Publish").click();
  await expect(page.getByRole("alert")).not.toBeEmpty();
  expect(await storedPage()).toMatchObject(stored);
  await field(page, "Slug").fill(`${slug}-2`);
  await withLateReply(page, "SetPage", "Publish", () => field(page, TEXT).fill("More text"));
  await submit(page, {}, "Publish", "Updated");
  await expect(page.locator(".prose")).toHaveText("More text");

  await page.goto(`/admin/pages?edit=${slug}`);
  await field(page, "Title").fill("Renamed");
  await ada.call("Admin/SetPage", { page: { ...stored, markdown: "Newer text" } });
  await submit(page, {}, "Publish", "Updated");
  expect(await storedPage()).toMatchObject({ ...stored, title: "Renamed", markdown: "Newer text" });

  const tier = { id: slug, name: slug, maxRunningGames: 7, maxTournaments: 7 };
  const storedTier = async () => (await ada.call("Account/ListTiers")).tiers.find(({ id }) => id === slug);
  await ada.call("Admin/SetTier", { tier });
  await page.goto("/admin/tiers");
  const fresh = section(page, "New tier");
  await fillIn(fresh, { Id: slug, Name: "Usurper" });
  await button(fresh, "Save tier").click();
  await expect(fresh.getByRole("alert")).not.toBeEmpty();
  await ada.call("Admin/SetTier", { tier: { ...tier, maxTournaments: 9 } });
  const editor = page.locator("details", { hasText: slug });
  await editor.locator("summary").click();
  await submit(editor, { "Running games": "8" }, "Save tier", "Saved.");
  expect(await storedTier()).toEqual({ ...tier, maxRunningGames: 8, maxTournaments: 9 });
  await expect(field(fresh, "Name")).toHaveValue("Usurper");
});

test("the chart of a rating leaves out an annulled game", async ({ open, server, ada, bob }) => {
  await server.grantAdmin(ada);
  await throwGame(ada, bob);
  await expect.poll(async () => (await ada.call("Rating/ListRatingChanges")).changes).toHaveLength(1);
  const [{ rating }] = (await ada.call("Rating/ListRatings")).ratings;
  const gameId = await throwGame(ada, bob);
  await ada.call("Result/AnnulGame", { gameId, reason: "Agreed beforehand" });
  await expect.poll(async () => (await ada.call("Rating/ListRatingChanges")).changes?.[0].annulled).toBe(true);
  const page = await open(`/player/${ada.name}`, ada);
  const chart = page.getByRole("img", { name: `Rating, from 1500 to ${Math.round(rating)}` });
  await expect(chart.locator("polyline")).toHaveAttribute("points", /^\S+ \S+$/);
});
