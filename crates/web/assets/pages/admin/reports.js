/** @import { Page } from "../../router.js" */
import { reportList } from "../../moderation/reports.js";
import { changeQuery } from "../../router.js";
import { row } from "../../ui/controls.js";
import { choice } from "../../ui/form.js";
import { enumText } from "../../ui/format.js";
import { adminPage } from "./frame.js";

/** @type {Api.ReportStatus[]} */
const REPORT_STATUSES = ["REPORT_STATUS_OPEN", "REPORT_STATUS_CLOSED", "REPORT_STATUS_APPROVED"];

/** @type {Page} */
export async function reports({ query, signal }) {
  const status = REPORT_STATUSES.find((each) => each === query.get("status"));
  return adminPage(
    row(
      choice(
        "Show",
        REPORT_STATUSES.map((each) => [each, enumText(each, "STATUS")]),
        { value: status, onChange: (next) => changeQuery({ status: next }) },
      ),
    ),
    await reportList(
      { status },
      "Nothing here. Reports, messages, requests and testimonials arrive in this list.",
      signal,
    ),
  );
}
