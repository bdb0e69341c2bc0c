import { readFileSync } from "node:fs";
import { expect, expectFailedRequests, test } from "./support/fixtures.js";
import { fillIn, submit, throughDialog } from "./support/forms.js";
import { isAlive } from "./support/logins.js";
import { checkLooks } from "./support/looks.js";
import { button, confirm, field, link } from "./support/play.js";
import { appCode, turnOnSecondFactor } from "./support/second-factor.js";
import { PASSWORD } from "./support/server.js";

const FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:133.0) Gecko/20100101 Firefox/133.0";
const ASKED = "This account has a second factor.";

test("a player sets a second factor up, replaces its codes and removes it", async ({ open, ada }) => {
  const page = await open("/settings/second-factor", ada, { permissions: ["clipboard-read", "clipboard-write"] });
  const shownCodes = async () => (await field(page, "Recovery codes").inputValue()).split("\n");
  await submit(page, { Password: PASSWORD }, "Set it up", "Scan this with your app");
  await expect(page.getByRole("img", { name: "The secret, as a QR code" })).toBeVisible();
  await checkLooks(page, "second-factor-scan");
  const secret = await field(page, "Or type this secret into it").inputValue();
  await submit(page, { Code: appCode(secret) }, "Turn it on", "Save your recovery codes");
  const codes = await shownCodes();
  expect(codes).toHaveLength(10);
  await checkLooks(page, "second-factor-codes");
  await submit(page, {}, "Copy", "Copied");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(codes.join("\n"));
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  expect(readFileSync(await file.path(), "utf8")).toContain(codes.join("\n"));
  await submit(page, {}, "I have saved them", "You have 10 recovery codes left.");

  await throughDialog(button(page, "Replace the recovery codes"), { Code: codes[0] }, "Replace them");
  const [fresh] = await shownCodes();
  expect(codes).not.toContain(fresh);
  await button(page, "I have saved them").click();
  await throughDialog(button(page, "Remove the second factor"), { Code: fresh }, "Remove it");
  await expect(button(page, "Set it up")).toBeVisible();
});

test("logging in asks for the code, and a player ends their other logins", async ({ open, server, ada }) => {
  const codes = await turnOnSecondFactor(ada);
  const { token } = await server.call("Player/Login", {
    name: ada.name,
    password: PASSWORD,
    secondFactorCode: codes[0],
  });
  const page = await open("/login?next=/settings/logins", undefined, { userAgent: FIREFOX });
  expectFailedRequests(page);
  await submit(page, { Name: ada.name, Password: PASSWORD }, "Log in", ASKED);
  await expect(field(page, "Code")).toBeFocused();
  await fillIn(page, { Code: codes[0] });
  await button(page, "Log in").click();
  await expect(page.getByRole("alert")).not.toBeEmpty();
  await submit(page, { Code: codes[1] }, "Log in", "This login");

  const logins = page.getByRole("listitem");
  await expect(logins).toHaveText([/^Firefox on Windows.*This login$/, /^node/, /^node/]);
  await button(logins.nth(1), "End").click();
  await expect(logins).toHaveCount(2);
  await expect.poll(() => isAlive(server, token)).toBe(false);
  await confirm(page, "End all others");
  await expect(logins).toHaveCount(1);
});

test("a new password takes the code too", async ({ open, admin, ada }) => {
  const [recoveryCode] = await turnOnSecondFactor(ada);
  const { code } = await admin.call("Admin/ResetPlayerPassword", { playerId: ada.id, reason: "Forgotten" });
  const page = await open(`/reset-password?code=${code}`);
  expectFailedRequests(page);
  await submit(page, { "New password": "battery staple" }, "Set password", ASKED);
  await fillIn(page, { Code: recoveryCode });
  await button(page, "Set password").click();
  await expect(link(page.getByRole("banner"), ada.name)).toBeVisible();
});
