/** @import { Content } from "./dom.js" */
import { currentPage } from "../current-page.js";
import { button } from "./controls.js";
import { h, listen } from "./dom.js";
import { form } from "./form.js";

/**
 * Shows something over the page, until it is closed or the page is left.
 * @param {Content} title
 * @param {(close: () => void) => Content} draw
 * @returns {Promise<void>}
 */
export function showDialog(title, draw) {
  const closed = new AbortController();
  const heading = h("h2", title);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog.task",
    { "aria-label": heading.textContent },
    heading,
    draw(() => dialog.close()),
  );
  document.body.append(dialog);
  dialog.showModal();
  const path = location.pathname;
  currentPage.follow(() => location.pathname === path || dialog.close(), closed.signal);
  return new Promise((resolve) => {
    listen(dialog, "close", () => {
      closed.abort();
      dialog.remove();
      resolve();
    });
  });
}

/**
 * A form over the page, which stays for as long as `submit` is refused or gives nothing.
 * @template T
 * @param {{ title: Content, fields: Content, verb: string, look?: "primary" | "danger" }} words
 * @param {() => Promise<T | undefined>} submit
 * @returns {Promise<T | undefined>} Undefined if it was cancelled.
 */
export async function formDialog({ title, fields, verb, look }, submit) {
  /** @type {Promise<T | undefined> | undefined} */
  let latest;
  await showDialog(title, (close) =>
    form(
      fields,
      verb,
      async () => {
        const attempt = submit();
        latest = attempt.catch(() => undefined);
        if ((await attempt) !== undefined) close();
      },
      { look, beside: button("Cancel", close) },
    ),
  );
  // What was sent before a cancellation still happens.
  return latest;
}
