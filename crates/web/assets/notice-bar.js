// Shows unread notices on whatever page is open.

import { currentPage } from "./current-page.js";
import { inbox, latestNotices, markNoticesRead } from "./inbox.js";
import { button, row } from "./ui/controls.js";
import { byId, h, link, patch } from "./ui/dom.js";
import { sentence } from "./ui/phrases.js";

const MOST_SHOWN = 2;

function bar() {
  const shown = (latestNotices.get() ?? []).filter(({ unread }) => unread).slice(0, MOST_SHOWN);
  if (!shown.length || location.pathname === "/notices") return undefined;
  const more = (inbox.get()?.unreadNoticeCount ?? 0) - shown.length;
  return h(
    "div.bar",
    h(
      "div",
      shown.map((notice) => h("p", sentence(notice.sentence))),
    ),
    row(
      link("/notices", more > 0 ? `${more} more` : "All notices"),
      button("Dismiss", () => markNoticesRead(shown[0].number)),
    ),
  );
}

export function showNoticeBar() {
  for (const store of [latestNotices, currentPage]) store.follow(() => patch(byId("notices"), bar()));
}
