/** @import { Content } from "./dom.js" */
import { call } from "../api/call.js";
import { button } from "./controls.js";
import { h, patch } from "./dom.js";
import { empty, table, tableRow } from "./layout.js";

const LARGEST_PAGE = 200;

/**
 * How many pages the player has asked for, by list. A page that draws its lists anew hands it to each.
 * @typedef {Map<string, number>} Depths
 */

/**
 * A list RPC as an element, with a button for more. `reload` reads as many pages as are shown.
 * @template {keyof Api.Calls} M
 * @template Item
 * @param {M} method
 * @param {Api.Calls[M]["request"]} request
 * @param {(reply: Api.Calls[M]["reply"]) => Item[] | undefined | Promise<Item[]>} itemsOf
 * @param {(items: Item[]) => Content} draw
 * @param {Content} whenEmpty
 * @param {Depths} [depths]
 */
export async function paged(method, request, itemsOf, draw, whenEmpty, depths = new Map()) {
  const key = JSON.stringify([method, request]);
  const element = h("div.paged");
  /** @type {{ items: Item[], pageToken?: string, pages: number }} */
  let shown = { items: [], pages: 0 };
  let latestRead = 0;

  /** @param {typeof shown} start */
  async function read({ items, pageToken, pages }) {
    const thisRead = ++latestRead;
    do {
      const reply = await call(method, { ...request, pageToken });
      const found = (await itemsOf(reply)) ?? [];
      items = [...items, ...found];
      pageToken = /** @type {{ nextPageToken?: string }} */ (reply).nextPageToken;
      // A search may give an empty page before its last.
      if (found.length) pages++;
    } while (pageToken && pages < (depths.get(key) ?? 1));
    if (thisRead !== latestRead) return;
    shown = { items, pageToken, pages };
    patch(element, items.length ? draw(items) : empty(whenEmpty), pageToken && button("Show more", showMore));
  }

  function showMore() {
    depths.set(key, shown.pages + 1);
    return read(shown);
  }

  const reload = () => read({ items: [], pages: 0 });
  await reload();
  return { element, reload };
}

/**
 * Reads a list RPC until a page has what is sought.
 * @template {keyof Api.Calls} M
 * @template Found
 * @param {M} method
 * @param {Api.Calls[M]["request"]} request
 * @param {(reply: Api.Calls[M]["reply"]) => Found} findIn
 */
export async function findListed(method, request, findIn) {
  /** @type {string | undefined} */
  let pageToken;
  do {
    const reply = await call(method, { ...request, pageSize: LARGEST_PAGE, pageToken });
    const found = findIn(reply);
    if (found) return found;
    pageToken = /** @type {{ nextPageToken?: string }} */ (reply).nextPageToken;
  } while (pageToken);
  return undefined;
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
