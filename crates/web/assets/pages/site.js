/** @import { Page } from "../router.js" */
/** @import { Content } from "../ui/dom.js" */

import { call } from "../api/call.js";
import { isRegistered } from "../api/login.js";
import { send } from "../send.js";
import { settings, siteName } from "../site.js";
import { h, link } from "../ui/dom.js";
import { field, form, sendAndClear } from "../ui/form.js";
import { date, playerLink } from "../ui/format.js";
import { disclosure, empty, lead, section, table, tableRow, tabs } from "../ui/layout.js";
import { paged } from "../ui/paging.js";

const KEYS = [
  ["Tab, then the arrows", "Walk over the board"],
  ["Enter or Space", "Choose a piece, then its square"],
  ["Escape", "Put the piece back"],
  ["← → Home End", "Step through the game, when off the board"],
  ["F", "Flip the board"],
];

/**
 * @param {string | undefined} title
 * @param {Content[]} content
 */
const textPage = (title, ...content) => h("div.page.text", h("h1", title), ...content);

/** @param {Api.Page} page The only HTML that this client parses. The server has made it safe. */
function bodyOf({ html = "" }) {
  const body = h("div.prose");
  body.innerHTML = html;
  return body;
}

/** @param {Api.Page} page */
function article(page) {
  const isDated = page.kind === "PAGE_KIND_NEWS" || page.kind === "PAGE_KIND_RELEASE";
  return h(
    "article",
    h("h2", link(`/page/${page.slug}`, page.title)),
    isDated && h("small", date(page.createTime)),
    bodyOf(page),
  );
}

/**
 * @param {Api.PageKind} kind
 * @param {Content} whenEmpty
 * @param {(page: Api.Page) => Node} [draw]
 */
const pagesOf = (kind, whenEmpty, draw = article) =>
  paged(
    "Site/ListPages",
    { kind },
    (reply) => reply.pages,
    (pages) => pages.map(draw),
    whenEmpty,
  );

/** @type {Page} */
export async function sitePage({ key: slug }) {
  const { page } = await call("Site/GetPage", { slug });
  return textPage(page.title, h("p.muted", "Updated ", date(page.updateTime)), bodyOf(page));
}

/** @type {Page} */
export async function help() {
  const [guides, questions] = await Promise.all([
    pagesOf("PAGE_KIND_HELP", ["Start with ", link("/rules", "the rules"), "."]),
    pagesOf("PAGE_KIND_QUESTION", "None have been written down yet.", (page) =>
      disclosure(page.title ?? "", bodyOf(page)),
    ),
  ]);
  return textPage(
    "Help",
    lead("See also ", link("/rules", "the rules"), ", or ", link("/contact", "ask the admins"), "."),
    guides,
    section("Frequent questions", questions),
    section("Keys", table(["Key", "What it does"], KEYS.map(tableRow))),
  );
}

/** @type {Page} */
export async function news({ query }) {
  const releases = query.has("releases");
  return textPage(
    "News",
    tabs(
      "News",
      [
        ["/news", "Site news"],
        ["/news?releases", "Releases"],
      ],
      releases ? "/news?releases" : "/news",
    ),
    await pagesOf(
      releases ? "PAGE_KIND_RELEASE" : "PAGE_KIND_NEWS",
      settings().isPrivate ? "Nothing yet." : "Nothing yet. The feed will tell you when there is.",
    ),
    !settings().isPrivate && h("p", link("/news.atom", "Atom feed")),
  );
}

/** @type {Page} */
export const tips = async () =>
  textPage("Tips", await pagesOf("PAGE_KIND_TIP", ["No tips yet. Try ", link("/rules", "the rules"), "."]));

/** @type {Page} */
export async function terms() {
  /** @type {Api.PageKind[]} */
  const kinds = ["PAGE_KIND_AGREEMENT", "PAGE_KIND_PRIVACY"];
  const replies = await Promise.all(kinds.map((kind) => call("Site/ListPages", { kind })));
  const pages = replies.flatMap((reply) => reply.pages ?? []);
  return textPage(
    "Terms and privacy",
    pages.length
      ? pages.map(article)
      : empty("This site has published no terms or privacy policy. You can ", link("/contact", "ask its admins"), "."),
  );
}

/** @type {Page} */
export async function testimonials() {
  /** @param {Api.Testimonial} testimonial */
  const quote = ({ text, author }) => h("figure", h("blockquote.written", text), h("figcaption", playerLink(author)));
  const words = field("Your words", {
    rows: 4,
    maxlength: 4000,
    hint: "Shown under your name, once an admin has approved them.",
  });
  const offer = form(words, "Send", async () => {
    await sendAndClear(words, (typed) => send("Site/SubmitTestimonial", { text: typed }));
    return "Thank you.";
  });
  return textPage(
    "Testimonials",
    await paged(
      "Site/ListTestimonials",
      {},
      (reply) => reply.testimonials,
      (all) => all.map(quote),
      "Nobody has written one yet. Registered players can, on this page.",
    ),
    isRegistered() && section("Add yours", offer),
  );
}

/** @type {Page} */
export function contact() {
  const text = field("Message", { rows: 6, maxlength: 4000 });
  const replyTo = field("How can they reach you?", {
    maxlength: 200,
    required: false,
    hint: "Optional. An e-mail address, say.",
  });
  return textPage(
    "Contact",
    lead("Write to the admins of ", h("bdi", siteName()), "."),
    form([text, replyTo], "Send", async () => {
      await sendAndClear(text, (typed) => send("Site/ContactAdmins", { text: typed, replyTo: replyTo.value }));
      return "Sent. Thank you.";
    }),
  );
}
