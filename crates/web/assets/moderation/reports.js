// Lists of reports, each with what an admin can do about it.
/** @import { Content } from "../ui/dom.js" */
import { call } from "../api/call.js";
import { button, guardedButton, linkButton, row } from "../ui/controls.js";
import { h, link } from "../ui/dom.js";
import { optionalField } from "../ui/form.js";
import { dateTime, enumText } from "../ui/format.js";
import { facts } from "../ui/layout.js";
import { paged } from "../ui/paging.js";
import { holdPageWhile } from "../ui/unsaved.js";
import { evidenceOf } from "./evidence.js";
import { adminLink, adminPathOf } from "./links.js";
import { grantMembership } from "./membership.js";

const [OPEN, CLOSED, APPROVED] = /** @type {const} */ ([
  "REPORT_STATUS_OPEN",
  "REPORT_STATUS_CLOSED",
  "REPORT_STATUS_APPROVED",
]);

/** @type {Partial<Record<Api.ReportKind, string>>} */
const TITLES = {
  REPORT_KIND_PLAYER: "Report",
  REPORT_KIND_CONTACT: "Message",
  REPORT_KIND_MEMBERSHIP: "Request for membership",
};

/** @typedef {(status: Api.ReportStatus, answer?: string) => Promise<unknown>} Resolve */

/** @param {Api.Report} report */
function detailOf({ kind, detail }) {
  if (!detail) return undefined;
  if (kind === "REPORT_KIND_PLAYER") return link(`/game/${detail}`, "The game");
  if (kind === "REPORT_KIND_CONTACT") return ["Reply to ", h("bdi", detail)];
  return kind === "REPORT_KIND_MEMBERSHIP" && ["For the tier ", h("bdi", detail)];
}

/**
 * @param {Api.Report} report
 * @param {Resolve} resolve
 */
function fairPlayChoices({ subject }, resolve) {
  const path = adminPathOf(subject);
  const isElsewhere = location.pathname !== path && !subject?.closed;
  return [
    h(
      "p.muted",
      "They stay off the leaderboards while this is open. If they cheated, annul their games or suspend them before you close it. If not, clear them.",
    ),
    row(
      isElsewhere && linkButton(path, "Annul or suspend…", "primary"),
      guardedButton(
        isElsewhere ? "Clear them" : "Close the report",
        "This closes the report, and lets them back on the leaderboards.",
        () => resolve(CLOSED),
      ),
    ),
  ];
}

/** @param {Api.Report} report */
function answerHint({ kind, author }) {
  if (!author) return "A visitor gets no notice, so this is only kept here. Write to them yourself.";
  return kind === "REPORT_KIND_MEMBERSHIP"
    ? "Optional. They are shown it if you refuse."
    : "Optional. Its author is shown it.";
}

/**
 * @param {Api.Report} report
 * @param {Resolve} resolve
 * @param {() => unknown} onChange
 */
function openChoices(report, resolve, onChange) {
  const { kind, author, detail } = report;
  if (kind === "REPORT_KIND_FAIR_PLAY") return fairPlayChoices(report, resolve);
  const answer = optionalField("Answer", { rows: 2, maxlength: 2000, hint: answerHint(report) });
  const isRequest = kind === "REPORT_KIND_MEMBERSHIP";
  return [
    answer,
    row(
      isRequest && button("Grant", async () => (await grantMembership(author, detail)) && onChange(), "primary"),
      kind === "REPORT_KIND_TESTIMONIAL" && button("Approve", () => resolve(APPROVED, answer.value), "primary"),
      button(isRequest ? "Refuse" : "Close", () => resolve(CLOSED, answer.value)),
    ),
  ];
}

/**
 * @param {Api.Report} report
 * @param {() => unknown} onChange
 */
function reportCard(report, onChange) {
  const { id: reportId, kind, status, author, subject, text, answer, createTime } = report;
  /** @type {Resolve} */
  const resolve = (next, words) =>
    call("Admin/ResolveReport", { reportId, status: next, answer: words }).then(onChange);
  const heading = h(
    "p",
    h("b", (kind && TITLES[kind]) ?? enumText(kind, "KIND")),
    subject && [" about ", adminLink(subject)],
    kind !== "REPORT_KIND_FAIR_PLAY" && [" from ", adminLink(author) || "a visitor"],
    status !== OPEN && [" ", h("span.tag", enumText(status, "STATUS"))],
  );
  return h(
    "li.stack",
    h("div", heading, h("small", facts(dateTime(createTime), detailOf(report)))),
    h("p.written", { dir: "auto" }, text),
    evidenceOf(report),
    answer && h("p.muted", "The answer: ", h("bdi.written", answer)),
    status === OPEN
      ? openChoices(report, resolve, onChange)
      : row(
          status === APPROVED ? button("Take it down", () => resolve(CLOSED)) : button("Reopen", () => resolve(OPEN)),
        ),
  );
}

/**
 * @param {Api.ListReportsRequest} request
 * @param {Content} whenEmpty
 * @param {AbortSignal} signal
 * @param {() => unknown} [onChange] In place of reading the list again.
 */
export async function reportList(request, whenEmpty, signal, onChange) {
  /** @type {Map<string, HTMLElement>} Kept, so that settling one report wipes no answer to another. */
  const cards = new Map();
  /** @type {(report: Api.Report) => HTMLElement} */
  function cardOf(report) {
    const key = `${report.id} ${report.status}`;
    const card =
      cards.get(key) ??
      reportCard(report, () => {
        cards.delete(key);
        return (onChange ?? list.reload)();
      });
    cards.set(key, card);
    return card;
  }
  const list = await paged(
    "Admin/ListReports",
    request,
    (reply) => reply.reports,
    (all) => h("ul.cards", all.map(cardOf)),
    whenEmpty,
  );
  holdPageWhile(() => [...list.element.querySelectorAll("textarea")].some(({ value }) => value), signal);
  return list;
}
