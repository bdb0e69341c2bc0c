import { h } from "../ui/dom.js";
import { dateTime } from "../ui/format.js";
import { paged } from "../ui/paging.js";
import { sentence } from "../ui/phrases.js";
import { PLAYER_PAGES } from "./links.js";

/** @param {Api.AuditEntry} entry */
const item = (entry) => h("li", h("p", sentence(entry.sentence, PLAYER_PAGES)), h("small", dateTime(entry.createTime)));

/**
 * @param {Api.ListAuditEntriesRequest} request
 * @param {string} whenEmpty
 */
export const auditList = (request, whenEmpty) =>
  paged(
    "Admin/ListAuditEntries",
    request,
    (reply) => reply.entries,
    (entries) => h("ul.items.log", entries.map(item)),
    whenEmpty,
  );
