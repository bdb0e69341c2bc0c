/** @import { Content } from "./dom.js" */
import { h, listen } from "./dom.js";

/**
 * A button that ignores clicks while its action runs. main.js shows the player a refusal.
 * @param {Content} label
 * @param {() => unknown} action
 * @param {"primary" | "danger" | "quiet" | "tile" | ""} [look]
 */
export function button(label, action, look = "") {
  /** @param {{ currentTarget: HTMLElement }} event */
  const onclick = ({ currentTarget }) => whileBusy(currentTarget, action);
  return h(`button.${look}`, { type: "button", onclick }, label);
}

/**
 * Not `disabled`, which would drop the keyboard's focus.
 * @param {HTMLElement} control
 * @param {() => unknown} action
 */
export async function whileBusy(control, action) {
  if (control.ariaDisabled) return;
  control.ariaDisabled = "true";
  try {
    await action();
  } finally {
    control.ariaDisabled = null;
  }
}

/**
 * A button that asks first.
 * @param {string} label
 * @param {Content} question
 * @param {() => unknown} action
 */
export const guardedButton = (label, question, action) =>
  button(label, async () => (await confirmed(question, label)) && action());

/**
 * @param {Content} question
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(question, verb) {
  // Cancel gets the focus by coming first. Another site's frame may not use `autofocus`.
  const answers = row(h("button", "Cancel"), h("button.danger", { value: "yes" }, verb));
  const dialog = h("dialog", { "aria-label": verb }, h("form", { method: "dialog" }, h("p", question), answers));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    listen(dialog, "close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * @param {string} href
 * @param {Content} label
 * @param {"primary" | ""} [look]
 */
export const linkButton = (href, label, look = "") => h(`a.button.${look}`, { href }, label);

/** @param {Content[]} content */
export const row = (...content) => h("div.row", ...content);

/** @param {HTMLInputElement | HTMLTextAreaElement} control Its text is copied. */
export function copyButton(control) {
  const element = button("Copy", async () => {
    control.select();
    // `navigator.clipboard` is missing on plain HTTP.
    const isCopied = await (navigator.clipboard?.writeText(control.value) ?? Promise.reject()).then(
      () => true,
      () => document.execCommand("copy"),
    );
    if (isCopied) element.textContent = "Copied";
  });
  return element;
}

/**
 * @param {string} name
 * @param {string[]} texts
 */
export function download(name, texts) {
  const href = URL.createObjectURL(new Blob(texts));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
