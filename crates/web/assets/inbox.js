// The player's unread messages and notices, kept fresh on every page.
import { call } from "./api/call.js";
import { watch } from "./api/watch.js";
import { refreshIdentity } from "./session.js";
import { createStore } from "./store.js";

/** Undefined until it has arrived. */
export const inbox = createStore(/** @type {Api.Inbox | undefined} */ (undefined));
/** The latest ones, newest first. Undefined until something has needed them. */
export const latestNotices = createStore(/** @type {Api.Notice[] | undefined} */ (undefined));

let latestRead = 0;

export async function readNotices() {
  const thisRead = ++latestRead;
  const { notices = [] } = await call("Message/ListNotices", { pageSize: 50 });
  if (thisRead !== latestRead) return;
  latestNotices.set(notices);
  if (notices.some(({ kind, unread }) => unread && /RENAMED|PROFILE_CLEARED/.test(kind ?? ""))) refreshIdentity();
}

/** @param {{ inbox?: Api.Inbox }} reply */
function accept({ inbox: next }) {
  const before = inbox.get();
  if (!next || (before && (next.version ?? 0) <= (before.version ?? 0))) return undefined;
  inbox.set(next);
  return next.unreadNoticeCount || before?.unreadNoticeCount ? readNotices() : undefined;
}

/** @param {number | undefined} upToNumber */
export const markNoticesRead = (upToNumber) => call("Message/MarkNoticesRead", { upToNumber }).then(accept);

/** @param {AbortSignal} signal */
export function followInbox(signal) {
  watch("Message/WatchInbox", {}, signal, (reply) => signal.aborted || accept(reply), { givesWay: true });
  signal.addEventListener("abort", () => {
    latestRead++;
    inbox.set(undefined);
    latestNotices.set(undefined);
  });
}
