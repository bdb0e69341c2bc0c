/** @import { Content } from "./dom.js" */
import { byId, fill, h } from "./dom.js";

const TOAST_MS = 7000;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : "Something went wrong.");

/**
 * Shows a passing remark.
 * @param {Content[]} content
 */
export function toast(...content) {
  const element = h("p.toast", ...content);
  fill(byId("toasts"), element);
  setTimeout(() => element.remove(), TOAST_MS);
}

export const clearToasts = () => fill(byId("toasts"));

/**
 * Tells a screen reader. Earlier lines stay a while, so that a quick second does not cut off the first.
 * @param {string} text
 */
export function announce(text) {
  const line = h("p", text);
  byId("announcer").append(line);
  setTimeout(() => line.remove(), TOAST_MS);
}
