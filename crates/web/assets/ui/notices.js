/** @import { Content } from "./dom.js" */
import { ApiError } from "../api/transport.js";
import { byId, fill, h, link } from "./dom.js";
import { dateTime } from "./format.js";

const TOAST_MS = 7000;

/** What the browser throws is worded for programmers. */
const FAULTS = [TypeError, SyntaxError, RangeError, ReferenceError, DOMException];

/** @param {unknown} error */
export const messageOf = (error) =>
  error instanceof Error && !FAULTS.some((fault) => error instanceof fault)
    ? error.message
    : "Something went wrong. Reload the page, and try again.";

/**
 * Like `messageOf`, with a sanction's end in the reader's own time, and a link to whatever can help.
 * @param {unknown} error
 * @returns {Content}
 */
export function problemOf(error) {
  if (!(error instanceof ApiError)) return messageOf(error);
  if (error.reason === "SECOND_FACTOR_REQUIRED")
    return ["This site’s admins need a second factor. ", link("/settings/second-factor", "Set yours up"), "."];
  if (!error.sanction) return error.message;
  return [
    `An admin has ${error.reason === "MUTED" ? "muted you" : "suspended this account"} until `,
    dateTime(error.sanction.endTime),
    ". ",
    error.sanction.reason && ["The reason: “", h("bdi", error.sanction.reason), "”. "],
    link("/contact", "Write to the admins"),
    ".",
  ];
}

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
