import { test as base, expect, expectFailedRequests } from "./support/fixtures.js";
import { submit } from "./support/forms.js";
import { startMailbox } from "./support/mailbox.js";
import { button, field } from "./support/play.js";
import { PASSWORD, Server } from "./support/server.js";

const test = base.extend({
  server: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const mailbox = await startMailbox();
      const server = new Server(0, ["--smtp-url", mailbox.url, "--public-url", "http://games.example"]);
      await server.start();
      await use(Object.assign(server, { mailbox }));
      await server.remove();
      mailbox.close();
    },
    { scope: "worker" },
  ],
});
// One worker, so that one more server is enough.
test.describe.configure({ mode: "default" });

const settingsOf = async (player) => (await player.call("Email/GetEmailSettings")).settings;

/** Gives the player an address, and returns the link that is mailed to it. */
async function setAddress({ mailbox }, player) {
  const address = `${player.name}@example.com`;
  await player.call("Email/UpdateEmailSettings", { address, password: PASSWORD });
  await expect.poll(() => mailbox.linksTo(address)).toHaveLength(1);
  return mailbox.linksTo(address)[0];
}

test("a link in a mail does nothing until its button is pressed", async ({ open, server, ada }) => {
  const page = await open(await setAddress(server, ada));
  await expect(button(page, "Verify my address")).toBeVisible();
  expect((await settingsOf(ada)).verified).toBeUndefined();
  await submit(page, {}, "Verify my address", "Your address is verified.");
  expect((await settingsOf(ada)).verified).toBe(true);

  expectFailedRequests(page);
  await page.goto("/unsubscribe?code=wrong");
  await submit(page, {}, "Unsubscribe", "no longer in use");
  // A real code comes only with a reminder, hours into a game.
  await page.route("**/Unsubscribe", (route) => route.fulfill({ json: {} }));
  await submit(page, {}, "Unsubscribe", "You will get no more reminders.");
  await page.goto("/unsubscribe");
  await expect(page.getByText("This link is incomplete.")).toBeVisible();
});

test("a verified address outlasts an old tab and a mistyped new one", async ({ open, server, ada }) => {
  const page = await open("/settings/email", ada);
  await expect(field(page, "Address")).toBeEmpty();
  await server.call("Email/VerifyEmail", { code: (await setAddress(server, ada)).split("=")[1] });
  const kept = { address: `${ada.name}@example.com`, verified: true };
  await submit(page, { Password: PASSWORD }, "Save address", `${kept.address} is verified.`);

  const typo = `${ada.name}@exmaple.example`;
  await submit(page, { Address: typo, Password: PASSWORD }, "Save address", `${typo} is not verified yet.`);
  expect(await settingsOf(ada)).toMatchObject({ ...kept, pendingAddress: typo });
  await expect.poll(() => server.mailbox.linksTo(typo)).toHaveLength(1);
  await field(page, "Password").fill(PASSWORD);
  await button(page, "Send the link again").click();
  await expect.poll(() => server.mailbox.linksTo(typo)).toHaveLength(2);
  await expect(field(page, "Password")).toBeEmpty();
  await submit(page, { Password: PASSWORD }, "Call the change off", "Saved.");
  await expect(page.getByRole("main")).not.toContainText(typo);

  await submit(page, { Address: "", Password: PASSWORD }, "Save address", "you cannot reset your password");
  await button(page, "Cancel").click();
  const { pendingAddress, ...rest } = await settingsOf(ada);
  expect([pendingAddress, rest]).toMatchObject([undefined, kept]);
});
