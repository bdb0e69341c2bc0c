import { expect, expectFailedRequests } from "./fixtures.js";
import { button, field } from "./play.js";

export const section = (page, title) => page.locator("section", { hasText: title });

export async function fillIn(scope, values) {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(value);
}

/** Fills fields by their labels, presses the button, and waits for a text. */
export async function submit(scope, values, verb, expected) {
  await fillIn(scope, values);
  await button(scope, verb).click();
  await expect(scope.getByText(expected).first()).toBeVisible();
}

/** Presses a button that opens a form over the page, fills that in and sends it. */
export async function throughDialog(opener, values, verb, prepare) {
  await opener.click();
  const dialog = opener.page().getByRole("dialog");
  await fillIn(dialog, values);
  await prepare?.(dialog);
  await button(dialog, verb).click();
  await expect(dialog.filter({ has: button(opener.page(), verb) })).toHaveCount(0);
}

/** Presses the button, and holds back its call while `meanwhile` runs. Returns once the page has handled the reply. */
export async function withLateReply(page, method, verb, meanwhile) {
  const sender = await button(page.getByRole("main"), verb).elementHandle();
  const held = new Promise((resolve) => page.route(`**/${method}`, resolve, { times: 1 }));
  await sender.click();
  const route = await held;
  await meanwhile();
  await route.continue();
  await expect.poll(() => sender.getAttribute("aria-disabled")).toBeNull();
}

/** Fails the method's next call before it reaches the server. */
export function failNext(page, method) {
  expectFailedRequests(page);
  return page.route(`**/${method}`, (route) => route.abort(), { times: 1 });
}

/** The server does the method's next call, but the page gets an error that it does not retry by itself. */
export function loseNextReply(page, method) {
  expectFailedRequests(page);
  const lose = async (route) => {
    await route.fetch();
    await route.fulfill({ status: 500, json: { code: "internal", message: "The reply was lost." } });
  };
  return page.route(`**/${method}`, lose, { times: 1 });
}
