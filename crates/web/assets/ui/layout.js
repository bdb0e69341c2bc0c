/** @import { Content } from "./dom.js" */
import { h } from "./dom.js";

/**
 * @param {Content} title
 * @param {Content[]} content
 */
export const page = (title, ...content) => h("div.page", h("h1", title), ...content);

/** @type {typeof page} */
export const narrowPage = (title, ...content) => h("div.page.narrow", h("h1", title), ...content);

/**
 * @param {Content} title
 * @param {Content[]} content
 */
export const section = (title, ...content) => h("section", h("h2", title), ...content);

/**
 * A section that opens on demand.
 * @param {string} title
 * @param {Content[]} content
 */
export const disclosure = (title, ...content) => h("details", h("summary", title), ...content);

/** @param {Content[]} content */
export const lead = (...content) => h("p.lead", ...content);

/** @param {Content[]} content */
export const empty = (...content) => h("p.empty", ...content);

export const loading = () => h("p.loading", { role: "status" }, "Loading…");

/** @param {Content[]} parts Joined by dots. */
export const facts = (...parts) =>
  h(
    "span.facts",
    parts.filter(Boolean).flatMap((part, index) => [index > 0 && " · ", h("span", part)]),
  );

/**
 * Links between sibling pages.
 * @param {string} label
 * @param {[href: string, text: string][]} links
 * @param {string} [current]
 */
export function tabs(label, links, current = location.pathname) {
  const items = links.map(([href, text]) => h("a", { href, "aria-current": href === current && "page" }, text));
  return h("nav.tabs", { "aria-label": label }, items);
}

/** @param {Content[]} cells */
export const tableRow = (cells) =>
  h(
    "tr",
    cells.map((cell) => h("td", cell)),
  );

/**
 * @param {string[]} columns An empty name is for a column of buttons.
 * @param {Node[]} rows
 */
export function table(columns, rows) {
  const head = columns.map((name) => h("th", { scope: "col" }, name || h("span.unseen", "Actions")));
  return h("div.scroller", { tabindex: 0 }, h("table", h("thead", h("tr", head)), h("tbody", rows)));
}
