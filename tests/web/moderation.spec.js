import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { fillIn, section, submit, throughDialog } from "./support/forms.js";
import { checkLooks } from "./support/looks.js";
import { button, confirm, field, hold, inDays, link, startGame, throwGame } from "./support/play.js";
import { turnOnSecondFactor } from "./support/second-factor.js";

const WORDS = "What should the admins know?";
const card = (page, text) => page.locator(".cards > li").filter({ hasText: text });
const noticeBar = (page) => page.locator("#notices");

test("reports carry their chat or messages, and the author hears the answer", async ({ open, admin, ada, bob }) => {
  const gameId = await startGame(ada, bob);
  await bob.call("Chat/SendChatMessage", { gameId, text: "<b>Give up</b>" });
  await bob.call("Message/SendMessage", { playerId: ada.id, text: "You never learn" });
  const [ofChat, ofMessages] = [`Chat of ${bob.name}.`, `Messages of ${bob.name}.`];
  const player = await open(`/game/${gameId}`, ada);
  await player.getByText("Report your opponent").click();
  await expect(player.getByText("the last 100 lines of its chat")).toBeVisible();
  await submit(player, { [WORDS]: ofChat }, "Send the report", "Sent.");
  await player.goto(`/messages/${bob.name}`);
  await player.getByText("Report this player").click();
  await submit(player, { [WORDS]: ofMessages }, "Send the report", "Sent.");

  const page = await open("/admin", admin);
  for (const [text, quote] of [
    [ofChat, "<b>Give up</b>"],
    [ofMessages, "You never learn"],
  ]) {
    await card(page, text).getByText("Evidence").click();
    await expect(card(page, text).locator(".letters p")).toHaveText([quote]);
    await field(card(page, text), "Answer").fill(`Seen: ${text}`);
  }
  await expect(link(card(page, ofChat), "The game")).toHaveAttribute("href", `/game/${gameId}`);
  await checkLooks(page, "reports");
  await button(card(page, ofChat), "Close").click();
  await expect(card(page, ofChat)).toHaveCount(0);
  await expect(field(card(page, ofMessages), "Answer")).toHaveValue(`Seen: ${ofMessages}`);
  await field(page, "Show").selectOption("Closed");
  await expect(card(page, ofChat)).toContainText(`The answer: Seen: ${ofChat}`);

  await expect(noticeBar(player)).toContainText(`Seen: ${ofChat}`);
  await checkLooks(player, "notice-bar");
  await button(player, "Dismiss").click();
  await expect(noticeBar(player)).toBeEmpty();
  await player.goto("/notices");
  await expect(player.getByRole("listitem")).toContainText(`Seen: ${ofChat}`);
});

test("requests are granted or refused, and a testimonial is approved", async ({ open, admin, ada, bob }) => {
  for (const { call, name } of [ada, bob])
    await call("Account/RequestMembership", { tierId: "supporter", text: `Please, says ${name}.` });
  await ada.call("Site/SubmitTestimonial", { text: `Praise by ${ada.name}.` });
  const page = await open("/admin", admin);
  await throughDialog(button(card(page, `says ${ada.name}.`), "Grant"), { Until: inDays(9).slice(0, 10) }, "Grant");
  await expect(card(page, `says ${ada.name}.`)).toHaveCount(0);
  await field(card(page, `says ${bob.name}.`), "Answer").fill("Not yet");
  await button(card(page, `says ${bob.name}.`), "Refuse").click();
  await expect(card(page, `says ${bob.name}.`)).toHaveCount(0);
  await button(card(page, `Praise by ${ada.name}.`), "Approve").click();
  await expect(card(page, `Praise by ${ada.name}.`)).toHaveCount(0);
  expect(JSON.stringify(await ada.call("Site/ListTestimonials"))).toContain(`Praise by ${ada.name}.`);
  expect(JSON.stringify(await bob.call("Message/ListNotices"))).toContain("Not yet");

  await link(page.getByRole("main"), "Players").click();
  await link(section(page, "Members"), ada.name).click();
  await button(page, "End the membership").click();
  await button(page, "End it").click();
  await expect(page.getByText("Membership: Standard")).toBeVisible();
});

test("a booster is reported, compared with the engine, annulled and cleared", async ({ open, admin, ada, bob }) => {
  await ada.call("Profile/UpdatePreferences", { preferences: { hideRatings: true } });
  for (let game = 0; game < 7; game++) await throwGame(ada, bob);
  await expect.poll(() => admin.call("Admin/ListReports", { subjectId: ada.id })).toHaveProperty("reports");
  const page = await open("/admin", admin);
  const report = card(page, `Fair play about ${ada.name}`);
  await report.getByText("Evidence").click();
  await expect(link(report, "Won in 3 moves").first()).toHaveAttribute("href", /^\/game\//);
  await checkLooks(page, "fair-play");
  await link(report, "Annul or suspend…").click();
  await expect(page.getByText("They hide these from other players.")).toBeVisible();
  await expect(page.getByRole("row", { name: "Breakthrough · Slow" })).toBeVisible();
  await submit(page, {}, "Compare with the engine", "This proves nothing.");
  await checkLooks(page, "comparison");

  await button(page, "Annul rated games in a period").click();
  await submit(page, { Until: "2001-01-01T00:00", Reason: "Boosting" }, "Count the games", "No rated game is left");
  await checkLooks(page, "annul-period");
  await submit(page, { Until: "" }, "Count the games", `Annul 7 rated games of ${ada.name}?`);
  await button(page, "Annul 7 games").click();
  await expect(page.getByText("The games are being annulled")).toBeVisible();
  await expect.poll(async () => Math.round((await bob.call("Rating/ListRatings")).ratings[0].rating)).toBe(1500);
  await confirm(page, "Close the report");
  await expect(page.getByText("keeps them off the leaderboards")).toBeHidden();
  await expect(page.getByText("Annulled", { exact: true })).toHaveCount(7);
});

test("a muted or suspended player is told at once why, and until when", async ({ open, admin, ada, bob }) => {
  const gameId = await startGame(ada, bob);
  const player = await open(`/game/${gameId}`, bob, { timezoneId: "Asia/Tokyo" });
  expectFailedRequests(player);
  const page = await open(`/player/${bob.name}`, admin, { timezoneId: "UTC" });
  await link(page, "Moderate").click();
  const year = new Date().getFullYear() + 1;
  const inTokyo = `2 Mar ${year}, 05:00`;
  const impose = (verb, reason) =>
    throughDialog(button(page.getByRole("main"), verb), { Reason: reason }, verb, async (dialog) => {
      await expect(dialog).toContainText("The player will be shown this.");
      await field(dialog, "For how long").selectOption("Until a date…");
      await field(dialog, "Until").fill(`${year}-03-01T20:00`);
    });

  await impose("Mute", "Insults");
  await expect(page.getByText(`Muted until 1 Mar ${year}, 20:00`)).toBeVisible();
  await expect(noticeBar(player)).toContainText(inTokyo);
  await button(player, "Dismiss").click();
  await player.goto(`/messages/${ada.name}`);
  await expect(player.locator(".mute-note")).toContainText("Insults");
  await submit(player, { Message: "Hello" }, "Send", `An admin has muted you until ${inTokyo}. The reason: “Insults”.`);
  await throughDialog(button(page, "Lift the mute"), { Reason: "Apologised" }, "Lift it");
  await expect(player.locator(".mute-note")).toBeEmpty();

  await impose("Suspend", "Threats");
  const bar = player.locator("#suspension");
  await expect(bar).toContainText(`An admin has suspended your account until ${inTokyo}.The reason: Threats`);
  await player.reload();
  await link(bar, "Write to the admins").click();
  await expect(bar).toContainText("Threats");
  await checkLooks(player, "suspended");

  await link(page.getByRole("main"), "Players").click();
  await link(section(page, "Suspended").getByRole("listitem").filter({ hasText: "Threats" }), bob.name).click();
  await throughDialog(button(page, "Lift the suspension"), { Reason: "Appeal" }, "Lift it");
  await expect(page.getByText("Not suspended")).toBeVisible();
  await expect(page.locator(".log li")).toContainText(["Appeal", "Threats", "Apologised", "Insults"]);
});

test("an admin finds a player, clears and renames them, and resets their password", async ({
  open,
  server,
  admin,
  bob,
}) => {
  await bob.call("Profile/UpdateProfile", { about: "Something vile" });
  await turnOnSecondFactor(bob);
  const page = await open("/admin/players", admin);
  await submit(page, { "Find a player": bob.name }, "Find", "Joined");
  await link(page, bob.name).click();
  await expect(page.getByText("Something vile")).toBeVisible();
  await throughDialog(button(page, "Clear the profile"), { Reason: "Vile" }, "Clear it");
  await expect(page.getByRole("main").locator("> .page > .written")).toHaveCount(0);
  const name = server.freshName("tame");
  await throughDialog(button(page.getByRole("main"), "Rename"), { "New name": name, Reason: "Rude name" }, "Rename");
  await expect(page).toHaveURL(`/admin/player/${name}`);
  await throughDialog(button(page, "Reset the password"), { Reason: "Lost phone" }, "Reset it", (dialog) =>
    field(dialog, "Also remove their second factor").check(),
  );
  await expect(field(page, "Pass this link on. It lasts a day.")).toHaveValue(/\/reset-password\?code=/);
  await button(page, "Done").click();
  await expect(page.getByText("No second factor")).toBeVisible();

  await link(page, "Audit log").click();
  const entry = page.getByRole("listitem").filter({ hasText: `renamed ${name}. Reason: Rude name` });
  await expect(link(entry, admin.name)).toBeVisible();
  await expect(link(entry, name)).toHaveAttribute("href", `/admin/player/${name}`);
});

test("an admin removes players from competitions, and renames and stops a tournament", async ({
  open,
  server,
  admin,
  ada,
  bob,
}) => {
  const players = [ada, bob, await server.register("cyd"), await server.register("dee")];
  const tournamentId = await hold(ada, { format: "TOURNAMENT_FORMAT_ROUND_ROBIN", maxPlayers: 4 });
  for (const { call } of players) await call("Tournament/JoinTournament", { tournamentId });
  const { ladder } = await admin.call("Ladder/CreateLadder", {
    name: server.freshName("Rungs "),
    variant: "VARIANT_BREAKTHROUGH",
    timeControl: { perMove: "86400s" },
  });
  for (const { call } of [ada, bob]) await call("Ladder/JoinLadder", { ladderId: ladder.id });
  const remove = (row) => throughDialog(button(row, "Remove"), { Reason: "Absent" }, "Remove");

  const page = await open(`/ladders/${ladder.id}`, admin);
  await remove(page.getByRole("row", { name: ada.name }));
  await expect(page.getByRole("row", { name: ada.name })).toHaveCount(0);
  await page.goto(`/admin/player/${bob.name}`);
  for (const name of [ladder.name, "The corner cup"]) {
    const entry = section(page, "Ladders and tournaments").getByRole("listitem").filter({ hasText: name });
    await remove(entry);
    await expect(entry).toHaveCount(0);
  }

  await page.goto(`/tournaments/${tournamentId}`);
  await remove(page.getByRole("row", { name: players[2].name }));
  await expect(page.getByRole("row", { name: players[2].name })).toContainText("Withdrawn");
  await checkLooks(page, "tournament-for-admins");
  await throughDialog(
    button(page.getByRole("main"), "Rename"),
    { "New name": "The tame cup", Reason: "Rude" },
    "Rename",
  );
  await expect(page).toHaveTitle(/^The tame cup/);
  await button(page, "Stop the tournament").click();
  await fillIn(page, { Reason: "Rigged" });
  await submit(page, {}, "Stop it", "Stopped in round");
  await expect(page.getByRole("row", { name: ada.name })).toBeVisible();
  await link(page.getByRole("main"), "Games").click();
  await expect(page.getByRole("columnheader", { name: "Result" })).toBeVisible();

  const player = await open(`/ladders/${ladder.id}`, ada);
  await expect(player.getByRole("cell", { name: "Removed by an admin" })).toBeVisible();
  await link(player, "1 more").click();
  await expect(player.getByRole("listitem").filter({ hasText: "New" })).toHaveCount(3);
  await expect.poll(async () => (await ada.call("Message/GetInbox")).inbox.unreadNoticeCount).toBeUndefined();
});
