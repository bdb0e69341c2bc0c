import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { failNext, loseNextReply, submit, withLateReply } from "./support/forms.js";
import { button, field, link, move, startGame } from "./support/play.js";

test("a box or choice whose save fails shows what the server holds", async ({ open, ada }) => {
  const page = await open("/settings", ada);
  const hidden = field(page, "Hide that I am here");
  await failNext(page, "UpdatePreferences");
  await hidden.click();
  await expect(page.locator(".toast")).toBeVisible();
  await expect(hidden).not.toBeChecked();
  // This time it is saved, and only the reply is lost.
  await page.route("**/UpdatePreferences", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const reread = page.waitForResponse("**/GetPreferences");
  await hidden.click();
  await reread;
  await expect(hidden).toBeChecked();

  await link(page, "Board").click();
  const pieces = await field(page, "Pieces").inputValue();
  await failNext(page, "UpdatePreferences");
  await field(page, "Pieces").selectOption("Shogi tiles");
  await expect(field(page, "Pieces")).toHaveValue(pieces);
  expect(await page.evaluate(() => localStorage.getItem("turnstone.preferences"))).not.toContain("tiles");

  await link(page, "Vacation").click();
  await failNext(page, "UpdateVacation");
  await page.getByLabel("Start one by itself").click();
  await expect(page.getByLabel("Start one by itself")).toBeChecked();
});

test("an old tab saves only what was changed in it, and asks before it replaces newer text", async ({ open, ada }) => {
  const page = await open("/settings", ada);
  const profile = async () => (await ada.call("Profile/GetProfile")).profile;
  await field(page, "Country").selectOption("Japan");
  await ada.call("Profile/UpdateProfile", { about: "Newer" });
  await submit(page, {}, "Save", "Saved.");
  expect(await profile()).toMatchObject({ about: "Newer", country: "JP" });
  await expect(field(page, "About you")).toHaveValue("Newer");

  await ada.call("Profile/UpdateProfile", { about: "Newest" });
  await submit(page, { "About you": "Mine" }, "Save", "was changed elsewhere");
  await button(page, "Cancel").click();
  await expect(page.getByText("Not saved.")).toBeVisible();
  await submit(page, {}, "Save", "was changed elsewhere");
  await submit(page, {}, "Replace it", "Saved.");
  await expect.poll(profile).toMatchObject({ about: "Mine" });
});

test("an old tab keeps a game's newer note and conditional moves", async ({ open, ada, bob }) => {
  const gameId = await startGame(ada, bob);
  const notebook = () => bob.call("Notebook/GetNotebook", { gameId });
  const page = await open(`/game/${gameId}`, bob);
  await page.getByText("Notes", { exact: true }).click();
  await bob.call("Notebook/SetNote", { gameId, note: "Newer" });
  await submit(page, {}, "Save note", "Saved.");
  expect((await notebook()).note).toBe("Newer");

  await link(page, "Conditional moves").click();
  await expect(page.getByText("None yet.")).toBeVisible();
  await bob.call("Notebook/SetConditionalMoves", { gameId, conditionalMoves: [{ ifMove: "a2a3", thenMove: "a7a6" }] });
  for (const text of ["h2h3", "h7h6"]) await move(page, text);
  await submit(page, {}, "Save this line", "If h2h3");
  expect((await notebook()).conditionalMoves).toHaveLength(2);
});

test("text typed during a slow send is kept, and a lost reply does not double a message", async ({
  open,
  ada,
  bob,
}) => {
  const gameId = await startGame(ada, bob);
  const page = await open(`/messages/${bob.name}`, ada);
  const places = [
    [`/game/${gameId}`, "Say something", "SendChatMessage", () => bob.call("Chat/ListChatMessages", { gameId })],
    [`/messages/${bob.name}`, "Message", "SendMessage", () => bob.call("Message/ListMessages", { playerId: ada.id })],
  ];
  for (const [path, label, method, read] of places) {
    await page.goto(path);
    const box = field(page, label);
    await box.fill("One");
    await withLateReply(page, method, "Send", () => box.press("End").then(() => box.pressSequentially(" Two")));
    await expect(box).toHaveValue("Two");
    await withLateReply(page, method, "Send", () => box.fill("Two more"));
    await expect(box).toHaveValue("Two more");

    await loseNextReply(page, method);
    await submit(page, {}, "Send", "The reply was lost.");
    await withLateReply(page, method, "Send", () => {});
    await expect(box).toBeEmpty();
    // The same words again are a new message, and so are other words after a lost reply.
    await loseNextReply(page, method);
    await submit(page, { [label]: "Two more" }, "Send", "The reply was lost.");
    await box.fill("Three");
    await withLateReply(page, method, "Send", () => {});
    const texts = (await read()).messages.map(({ text }) => text);
    expect(texts.sort()).toEqual(["One", "Three", "Two", "Two more", "Two more"]);
  }
});

test("every other form repeats its request id after a lost reply", async ({ open, ada, bob }) => {
  const page = await open(`/player/${bob.name}`, ada);
  await page.getByText("Report this player").click();
  const forms = [
    [undefined, { "What should the admins know?": "Rude." }, "Send the report", "ReportPlayer"],
    ["/contact", { Message: "Hello." }, "Send", "ContactAdmins"],
    ["/testimonials", { "Your words": "Fine." }, "Send", "SubmitTestimonial"],
    ["/settings/tokens", { "What it is for": "A script" }, "Make a token", "CreateApiToken"],
    ["/tournaments/new", { Name: "Once" }, "Open for entries", "CreateTournament"],
    ["/play/new", { Opponent: bob.name }, "Challenge", "CreateChallenge"],
  ];
  for (const [path, values, verb, method] of forms) {
    if (path) await page.goto(path);
    const ids = [];
    page.on("request", (request) => request.url().endsWith(method) && ids.push(request.postDataJSON().requestId));
    await loseNextReply(page, method);
    await submit(page, values, verb, "The reply was lost.");
    await withLateReply(page, method, verb, () => {});
    expect(ids, method).toEqual([ids[0], ids[0]]);
  }
});

test("Add buddy asks before it ends ignoring", async ({ open, ada, bob }) => {
  const page = await open(`/player/${bob.name}`, ada);
  await expect(button(page, "Add buddy")).toBeVisible();
  await ada.call("Relation/Ignore", { playerId: bob.id });
  expectFailedRequests(page);
  await submit(page, {}, "Add buddy", `You ignore ${bob.name}.`);
  expect((await ada.call("Relation/ListIgnored")).profiles).toHaveLength(1);
  await button(page, "Stop ignoring").click();
  await expect(page.getByText("is on your buddy list")).toBeVisible();
});
