/** @import { Page } from "../../router.js" */
import { h } from "../../ui/dom.js";
import { dateTime, playerLink } from "../../ui/format.js";
import { asTable, paged } from "../../ui/paging.js";
import { adminPage } from "./frame.js";

/** @type {Page} */
export async function audit() {
  const draw = asTable(
    ["Time", "By", "Action", "Subject", "Detail"],
    (/** @type {Api.AuditEntry} */ { createTime, admin, keyId, keyName, action, subject, detail }) => [
      dateTime(createTime),
      keyId ? ["Key ", h("bdi", keyName), h("small", keyId)] : playerLink(admin, { inFull: true }) || "Command line",
      action,
      subject,
      detail,
    ],
  );
  return adminPage(
    await paged(
      "Admin/ListAuditEntries",
      {},
      (reply) => reply.entries,
      draw,
      "No admin or key has changed anything yet.",
    ),
  );
}
