/** @import { Page } from "../router.js" */
/** @import { Content } from "../ui/dom.js" */
import { call, newId } from "../api/call.js";
import { changeQuery, navigate, refresh } from "../router.js";
import { button, confirmed, guardedButton, linkButton, row } from "../ui/controls.js";
import { h, link } from "../ui/dom.js";
import { numberField, perMove, playerField, timestampOf, variantChoice } from "../ui/fields.js";
import { choice, copyable, field, form, optionalField, sideBySide } from "../ui/form.js";
import { DAY, date, dateTime, enumText, playerLink } from "../ui/format.js";
import { disclosure, facts, page, section, tabs } from "../ui/layout.js";
import { asTable, paged } from "../ui/paging.js";

/** @type {Api.ReportStatus[]} */
const REPORT_STATUSES = ["REPORT_STATUS_OPEN", "REPORT_STATUS_CLOSED", "REPORT_STATUS_APPROVED"];
/** @type {Api.PageKind[]} */
const PAGE_KINDS = [
  "PAGE_KIND_NEWS",
  "PAGE_KIND_RELEASE",
  "PAGE_KIND_HELP",
  "PAGE_KIND_QUESTION",
  "PAGE_KIND_TIP",
  "PAGE_KIND_AGREEMENT",
  "PAGE_KIND_PRIVACY",
];
const SLUG = { pattern: "[a-z0-9\\-]+", hint: "Lower-case letters, digits and -." };

/** @param {Content[]} content */
const adminPage = (...content) =>
  page(
    "Admin",
    tabs("Admin", [
      ["/admin", "Reports"],
      ["/admin/players", "Players"],
      ["/admin/pages", "Pages"],
      ["/admin/tiers", "Tiers"],
      ["/admin/ladders", "Ladders"],
      ["/admin/audit", "Audit log"],
    ]),
    ...content,
  );

const reasonField = () => field("Reason", { maxlength: 1000, hint: "For the audit log." });

/** @param {Api.Report} report */
function reportItem({ id: reportId, kind, status, author, subject, detail, text, createTime }) {
  /** @param {Api.ReportStatus} next */
  const resolve = (next) => () => call("Admin/ResolveReport", { reportId, status: next }).then(refresh);
  const heading = facts(
    enumText(kind, "KIND"),
    ["from ", playerLink(author) || "a visitor"],
    subject && ["about ", playerLink(subject)],
    detail,
    dateTime(createTime),
  );
  return h(
    "li",
    { "data-report": reportId },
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

function sanctionForm() {
  const [player, reason] = [playerField("Player"), reasonField()];
  const method = choice("Sanction", [
    ["Admin/MutePlayer", "Mute"],
    ["Admin/SuspendPlayer", "Suspend"],
  ]);
  const until = optionalField("Until", { type: "datetime-local", hint: "Leave it empty to lift the sanction." });
  return form([sideBySide(player, method), until, reason], "Apply", async () => {
    await call(method.value, {
      playerId: (await player.find()).id,
      endTime: timestampOf(until.value),
      reason: reason.value,
    });
    return until.value ? "Applied." : "Lifted.";
  });
}

function passwordResetForm() {
  const [player, reason] = [playerField("Player"), reasonField()];
  return form([player, reason], "Reset password", async () => {
    const { id: playerId, name } = await player.find();
    if (!(await confirmed(`This ends the password and tokens of ${name}.`, "Reset"))) return undefined;
    const { url = "" } = await call("Admin/ResetPlayerPassword", { playerId, reason: reason.value });
    return copyable("Pass this link on. It lasts a day.", new URL(url, location.href).href);
  });
}

/** @param {Api.Tier[]} all */
function grantForm(all) {
  const player = playerField("Player");
  const tier = choice(
    "Tier",
    all.map(({ id, name = id }) => [id, name]),
  );
  const until = optionalField("Until", { type: "date", hint: "Needed for any tier but the standard one." });
  return form([sideBySide(player, tier), until], "Grant", async () => {
    await call("Admin/GrantMembership", {
      playerId: (await player.find()).id,
      tierId: tier.value,
      // A bare date would mean midnight in UTC, which is the day before in the Americas.
      endTime: timestampOf(until.value && `${until.value}T23:59:59`),
    });
    return "Granted.";
  });
}

function annulForm() {
  const [game, reason] = [field("The game’s address or id"), reasonField()];
  return form([game, reason], "Annul", async () => {
    const gameId = game.value.match(/\/game\/(\w+)/)?.[1] ?? game.value.trim();
    await call("Result/AnnulGame", { gameId, reason: reason.value });
    return "Its rating change is undone.";
  });
}

/** @type {Page} */
export async function players() {
  const { tiers: all = [] } = await call("Account/ListTiers", {});
  return adminPage(
    h(
      "div.halves",
      section("Mute or suspend", sanctionForm()),
      section("Grant a membership", grantForm(all)),
      section("Reset a password", passwordResetForm()),
      section("Annul a game", annulForm()),
    ),
  );
}

/** @param {Api.Page} draft */
function pageForm(draft) {
  const title = field("Title", { maxlength: 200, value: draft.title });
  const slug = field("Slug", { ...SLUG, maxlength: 60, value: draft.slug, readonly: Boolean(draft.slug) });
  const markdown = field("Text, in Markdown", { rows: 12, value: draft.markdown });
  return form([title, slug, markdown], "Publish", async () => {
    await call("Admin/SetPage", {
      page: { kind: draft.kind, slug: slug.value, title: title.value, markdown: markdown.value },
    });
    await navigate(`/page/${slug.value}`);
  });
}

/** @type {Page} */
export async function pages({ query }) {
  const editedSlug = query.get("edit");
  if (editedSlug)
    return adminPage(section("Edit a page", pageForm((await call("Site/GetPage", { slug: editedSlug })).page)));
  const kind = PAGE_KINDS.find((each) => each === query.get("kind")) ?? PAGE_KINDS[0];
  const draw = asTable(["Title", "Updated", ""], (/** @type {Api.Page} */ { slug, title, updateTime }) => [
    link(`/page/${slug}`, title),
    date(updateTime),
    row(
      linkButton(`?edit=${slug}`, "Edit"),
      guardedButton("Delete", `Delete “${title}”?`, () => call("Admin/DeletePage", { slug }).then(refresh)),
    ),
  ]);
  return adminPage(
    row(
      choice(
        "Kind",
        PAGE_KINDS.map((each) => [each, enumText(each, "KIND")]),
        { value: kind, onChange: (next) => changeQuery({ kind: next }) },
      ),
    ),
    await paged("Site/ListPages", { kind }, (reply) => reply.pages, draw, "No page of this kind. Write one below."),
    section("New page of this kind", pageForm({ kind })),
  );
}

/** @param {Partial<Api.Tier>} tier */
function tierForm(tier) {
  const id = field("Id", { ...SLUG, maxlength: 30, value: tier.id, readonly: Boolean(tier.id) });
  const name = field("Name", { maxlength: 60, value: tier.name });
  const description = optionalField("Description", { rows: 2, maxlength: 1000, value: tier.description });
  const games = numberField("Running games", tier.maxRunningGames ?? 2000, 1, 5000);
  const tournaments = numberField("Tournaments", tier.maxTournaments ?? 50, 1, 500);
  const vacation = optionalField("Days of vacation", {
    type: "number",
    min: 0,
    max: 300,
    value: tier.vacationDays,
    placeholder: "The site’s",
  });
  return form([sideBySide(id, name), description, sideBySide(games, tournaments), vacation], "Save tier", async () => {
    const limits = {
      maxRunningGames: Number(games.value),
      maxTournaments: Number(tournaments.value),
      vacationDays: vacation.value ? Number(vacation.value) : undefined,
    };
    await call("Admin/SetTier", {
      tier: { id: id.value, name: name.value, description: description.value, ...limits },
    });
    await refresh();
  });
}

/** @type {Page} */
export async function tiers() {
  const { tiers: all = [] } = await call("Account/ListTiers", {});
  return adminPage(
    all.map((tier) => disclosure(tier.name ?? tier.id, tierForm(tier))),
    section("New tier", tierForm({})),
  );
}

/** @type {Page} */
export function ladders() {
  const [name, variant] = [field("Name", { maxlength: 60 }), variantChoice()];
  const [days, reach] = [numberField("Days a move", 2, 1, 30), numberField("Reach, in rungs", 20, 1, 100)];
  const [outgoing, incoming] = [
    numberField("Games as challenger", 2, 1, 20),
    numberField("Games as defender", 3, 1, 20),
  ];
  const [repeat, idle] = [numberField("Days before a repeat", 7, 0, 365), numberField("Idle days allowed", 90, 1, 365)];
  async function submit() {
    const rules = {
      reach: Number(reach.value),
      maxOutgoing: Number(outgoing.value),
      maxIncoming: Number(incoming.value),
      repeatWait: `${Number(repeat.value) * DAY}s`,
      idleLimit: `${Number(idle.value) * DAY}s`,
    };
    const { ladder } = await call("Ladder/CreateLadder", {
      name: name.value,
      variant: variant.value,
      timeControl: perMove(Number(days.value) * DAY),
      rules,
      requestId: newId(),
    });
    await navigate(`/ladders/${ladder.id}`);
  }
  return adminPage(
    section(
      "New ladder",
      form(
        [name, variant, sideBySide(days, reach), sideBySide(outgoing, incoming), sideBySide(repeat, idle)],
        "Create ladder",
        submit,
      ),
    ),
  );
}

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
