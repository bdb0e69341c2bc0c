/** @import { Page } from "../router.js" */
import { inbox, markNoticesRead } from "../inbox.js";
import { h } from "../ui/dom.js";
import { dateTime } from "../ui/format.js";
import { narrowPage } from "../ui/layout.js";
import { paged } from "../ui/paging.js";
import { sentence } from "../ui/phrases.js";
import { inboxTabs } from "./messages.js";

/** @type {Page} */
export async function notices({ signal }) {
  /** Those that were unread when they were shown keep their tag for this visit. */
  const fresh = new Set();
  /** @type {Api.Notice | undefined} */
  let newest;

  /** @param {Api.Notice[]} all */
  function draw(all) {
    [newest] = all;
    for (const { number, unread } of all) if (unread) fresh.add(number);
    const items = all.map(({ number, sentence: phrases, createTime }) =>
      h(
        "li",
        h("div", h("p", sentence(phrases)), h("small", dateTime(createTime))),
        fresh.has(number) && h("span.badge", "New"),
      ),
    );
    return h("ul.items", items);
  }
  const whenEmpty = "No notices. What an admin decides about you, your games or your reports is told here.";
  const list = await paged("Message/ListNotices", {}, (reply) => reply.notices, draw, whenEmpty);

  async function markRead() {
    if (newest?.unread && !document.hidden) await markNoticesRead(newest.number);
  }
  inbox.follow((latest) => latest?.unreadNoticeCount && list.reload().then(markRead), signal);
  addEventListener("visibilitychange", markRead, { signal });
  return narrowPage("Notices", inboxTabs(), list);
}
