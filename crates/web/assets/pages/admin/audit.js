/** @import { Page } from "../../router.js" */
import { dateTime, playerLink } from "../../ui/format.js";
import { asTable, paged } from "../../ui/paging.js";
import { adminPage } from "./frame.js";

/** @type {Page} */
export async function audit() {
  const draw = asTable(
    ["Time", "Admin", "Action", "Subject", "Detail"],
    (/** @type {Api.AuditEntry} */ { createTime, admin, action, subject, detail }) => [
      dateTime(createTime),
      playerLink(admin) || "Command line",
      action,
      subject,
      detail,
    ],
  );
  return adminPage(
    await paged("Admin/ListAuditEntries", {}, (reply) => reply.entries, draw, "No admin has changed anything yet."),
  );
}
