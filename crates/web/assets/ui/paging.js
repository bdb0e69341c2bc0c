/** @import { Content } from "./dom.js" */
import { call } from "../api/call.js";
import { button } from "./controls.js";
import { h, patch } from "./dom.js";
import { empty, table, tableRow } from "./layout.js";

/**
 * A list RPC as an element, with a button for more. `reload` reads as many pages as are shown.
 * @template {keyof Api.Calls} M
 * @template Item
 * @param {M} method
 * @param {Api.Calls[M]["request"]} request
 * @param {(reply: Api.Calls[M]["reply"]) => Item[] | undefined} itemsOf
 * @param {(items: Item[]) => Content} draw
 * @param {Content} whenEmpty
 */
export async function paged(method, request, itemsOf, draw, whenEmpty) {
  const element = h("div.paged");
  /** @type {{ items: Item[], pageToken?: string, pages: number }} */
  let shown = { items: [], pages: 0 };
  let latestRead = 0;

  /**
   * @param {typeof shown} start
   * @param {number} wantedPages
   */
  async function read({ items, pageToken, pages }, wantedPages) {
    const thisRead = ++latestRead;
    do {
      const reply = await call(method, { ...request, pageToken });
      const found = itemsOf(reply) ?? [];
      items = [...items, ...found];
      pageToken = /** @type {{ nextPageToken?: string }} */ (reply).nextPageToken;
      // A search may give an empty page before its last.
      if (found.length) pages++;
    } while (pageToken && pages < wantedPages);
    if (thisRead !== latestRead) return;
    shown = { items, pageToken, pages };
    patch(
      element,
      items.length ? draw(items) : empty(whenEmpty),
      pageToken && button("Show more", () => read(shown, shown.pages + 1)),
    );
  }

  const reload = () => read({ items: [], pages: 0 }, Math.max(shown.pages, 1));
  await reload();
  return { element, reload };
}

/**
 * Draws items as a table, for `paged`.
 * @template Item
 * @param {string[]} columns
 * @param {(item: Item) => Content[]} cellsOf
 * @returns {(items: Item[]) => Content}
 */
export const asTable = (columns, cellsOf) => (items) =>
  table(
    columns,
    items.map((item) => tableRow(cellsOf(item))),
  );
