/** @import { Page } from "../../router.js" */
/** @import { Content } from "../../ui/dom.js" */
import { call } from "../../api/call.js";
import { ifStillHere, navigate, rewriteAddress } from "../../router.js";
import { guardedButton, linkButton, row } from "../../ui/controls.js";
import { fill, h, link } from "../../ui/dom.js";
import { choice, field, form } from "../../ui/form.js";
import { date, enumText } from "../../ui/format.js";
import { section } from "../../ui/layout.js";
import { asTable, paged } from "../../ui/paging.js";
import { createEditor } from "../../ui/saving.js";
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

/** @param {string} slug */
const getPage = async (slug) => (await call("Site/GetPage", { slug })).page;

/**
 * @param {Api.Page} draft Without a slug for a new page.
 * @param {{ value: Api.PageKind }} [kind] For a new page.
 */
function pageForm(draft, kind) {
  const title = field("Title", { maxlength: 200, value: draft.title });
  const slug = field("Slug", { ...SLUG, maxlength: 60, value: draft.slug, readonly: Boolean(draft.slug) });
  const markdown = field("Text, in Markdown", { rows: 12, value: draft.markdown });
  let storedSlug = draft.slug;
  /** @returns {Promise<Api.Page>} */
  const read = async () => (storedSlug ? getPage(storedSlug) : { kind: kind?.value });
  const editor = createEditor({ title, slug, markdown }, read, async (change, latest) => {
    const { page } = await call("Admin/SetPage", {
      page: { kind: latest.kind, slug: latest.slug, title: latest.title, markdown: latest.markdown, ...change },
      createOnly: (change.slug ?? storedSlug) !== storedSlug,
    });
    storedSlug = page.slug;
    return page;
  });
  return form([title, slug, markdown], "Publish", async () => {
    const leadTo = ifStillHere(navigate);
    const outcome = await editor.save();
    return editor.isSaved() ? leadTo(`/page/${storedSlug}`) : outcome;
  });
}

/** @param {Api.PageKind} kind */
async function pageList(kind) {
  /** @type {(pages: Api.Page[]) => Content} */
  const draw = asTable(["Title", "Updated", ""], ({ slug, title, updateTime }) => [
    link(`/page/${slug}`, title),
    date(updateTime),
    row(
      linkButton(`?edit=${slug}`, "Edit"),
      guardedButton("Delete", `Delete “${title}”?`, () => call("Admin/DeletePage", { slug }).then(list.reload)),
    ),
  ]);
  const list = await paged(
    "Site/ListPages",
    { kind },
    (reply) => reply.pages,
    draw,
    "No page of this kind. Write one below.",
  );
  return list;
}

/** @type {Page} */
export async function pages({ query }) {
  const editedSlug = query.get("edit");
  if (editedSlug) return adminPage(section("Edit a page", pageForm(await getPage(editedSlug))));
  const kind = choice(
    "Kind",
    PAGE_KINDS.map((each) => [each, enumText(each, "KIND")]),
    { value: query.get("kind"), onChange: showKind },
  );
  const listed = h("div", await pageList(kind.value));
  /**
   * Only the list is drawn again, so that a draft stays.
   * @param {Api.PageKind} chosen
   */
  async function showKind(chosen) {
    rewriteAddress(`?kind=${chosen}`);
    const list = await pageList(chosen);
    if (chosen === kind.value) fill(listed, list);
  }
  return adminPage(row(kind), listed, section("New page of this kind", pageForm({}, kind)));
}
