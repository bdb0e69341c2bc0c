/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { changeQuery, ifStillHere, refresh } from "../../router.js";
import { button, row } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { choice } from "../../ui/form.js";
import { dateTime, enumText, playerLink } from "../../ui/format.js";
import { facts } from "../../ui/layout.js";
import { paged } from "../../ui/paging.js";
import { adminPage } from "./frame.js";

/** @type {Api.ReportStatus[]} */
const REPORT_STATUSES = ["REPORT_STATUS_OPEN", "REPORT_STATUS_CLOSED", "REPORT_STATUS_APPROVED"];

/** @param {Api.Report} report */
function reportItem({ id: reportId, kind, status, author, subject, detail, text, createTime }) {
  /** @param {Api.ReportStatus} next */
  const resolve = (next) => () => call("Admin/ResolveReport", { reportId, status: next }).then(ifStillHere(refresh));
  const heading = facts(
    enumText(kind, "KIND"),
    ["from ", playerLink(author, { inFull: true }) || "a visitor"],
    subject && ["about ", playerLink(subject, { inFull: true })],
    detail,
    dateTime(createTime),
  );
  return h(
    "li",
    h("div", h("small", heading), h("p.written", text)),
    row(
      kind === "REPORT_KIND_TESTIMONIAL" &&
        status !== "REPORT_STATUS_APPROVED" &&
        button("Approve", resolve("REPORT_STATUS_APPROVED")),
      status === "REPORT_STATUS_CLOSED"
        ? button("Reopen", resolve("REPORT_STATUS_OPEN"))
        : button("Close", resolve("REPORT_STATUS_CLOSED")),
    ),
  );
}

/** @type {Page} */
export async function reports({ query }) {
  const status = REPORT_STATUSES.find((each) => each === query.get("status"));
  return adminPage(
    row(
      choice(
        "Show",
        REPORT_STATUSES.map((each) => [each, enumText(each, "STATUS")]),
        { value: status, onChange: (next) => changeQuery({ status: next }) },
      ),
    ),
    await paged(
      "Admin/ListReports",
      { status },
      (reply) => reply.reports,
      (all) => h("ul.items", all.map(reportItem)),
      "Nothing here. Reports, messages, requests and testimonials arrive in this list.",
    ),
  );
}
