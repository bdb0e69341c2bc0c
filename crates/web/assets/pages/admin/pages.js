/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { changeQuery, ifStillHere, navigate, refresh } from "../../router.js";
import { guardedButton, linkButton, row } from "../../ui/controls.js";
import { link } from "../../ui/dom.js";
import { choice, field, form } from "../../ui/form.js";
import { date, enumText } from "../../ui/format.js";
import { section } from "../../ui/layout.js";
import { asTable, paged } from "../../ui/paging.js";
import { adminPage, SLUG } from "./frame.js";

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

/** @param {Api.Page} draft */
function pageForm(draft) {
  const title = field("Title", { maxlength: 200, value: draft.title });
  const slug = field("Slug", { ...SLUG, maxlength: 60, value: draft.slug, readonly: Boolean(draft.slug) });
  const markdown = field("Text, in Markdown", { rows: 12, value: draft.markdown });
  return form([title, slug, markdown], "Publish", async () => {
    await call("Admin/SetPage", {
      page: { kind: draft.kind, slug: slug.value, title: title.value, markdown: markdown.value },
    }).then(ifStillHere(() => navigate(`/page/${slug.value}`)));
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
      guardedButton("Delete", `Delete “${title}”?`, () =>
        call("Admin/DeletePage", { slug }).then(ifStillHere(refresh)),
      ),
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
