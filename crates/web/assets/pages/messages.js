/** @import { Page } from "../router.js" */
import { call } from "../api/call.js";
import { isMe } from "../api/login.js";
import { inbox } from "../inbox.js";
import { isIgnored } from "../relations.js";
import { reportForm } from "../report.js";
import { ifStillHere, navigate, refresh } from "../router.js";
import { muteNote } from "../sanctions.js";
import { send } from "../send.js";
import { button, guardedButton, linkButton, row } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { playerField } from "../ui/fields.js";
import { field, form, sendAndClear } from "../ui/form.js";
import { dateTime, playerLink, playerName } from "../ui/format.js";
import { narrowPage, section, tabs } from "../ui/layout.js";
import { paged } from "../ui/paging.js";

export const inboxTabs = () =>
  tabs("Inbox", [
    ["/messages", "Conversations"],
    ["/notices", "Notices"],
  ]);

/** @param {Api.Conversation} conversation */
const conversationItem = ({ other, latest, unreadCount: unread }) =>
  h(
    "li",
    h(
      "div",
      h(
        "a.title",
        { href: other?.closed ? `/messages/closed?id=${other.id}` : `/messages/${other?.name}` },
        playerName(other),
      ),
      unread && h("span.badge", unread, h("span.unseen", " unread")),
      h("small.excerpt", latest?.text),
    ),
    h("small", dateTime(latest?.createTime)),
  );

/** @type {Page} */
export async function conversations({ signal }) {
  const list = await paged(
    "Message/ListConversations",
    {},
    (reply) => reply.conversations,
    (all) => h("ul.items", all.map(conversationItem)),
    "No messages yet. Write the first below.",
  );
  inbox.follow((latest) => latest && list.reload(), signal);
  const recipient = playerField("To");
  return narrowPage(
    "Messages",
    inboxTabs(),
    list,
    section(
      "New conversation",
      form(recipient, "Write", () => recipient.find().then(ifStillHere(({ name }) => navigate(`/messages/${name}`)))),
    ),
  );
}

/**
 * What stands in place of the box, where no message could be sent.
 * @param {Api.Player} player
 */
async function obstacleTo(player) {
  if (player.closed) return h("p.muted", "This account is closed.");
  if (isMe(player)) return h("p.muted", "You cannot write to yourself.");
  if (player.kind === "PLAYER_KIND_GUEST") return h("p.muted", "A guest gets no messages.");
  if (!(await isIgnored(player))) return undefined;
  const stop = () => call("Relation/Unignore", { playerId: player.id }).then(ifStillHere(refresh));
  return row(h("span", "You ignore ", playerName(player), "."), button("Stop ignoring", stop));
}

/** @type {Page} */
export async function conversation({ key: name, query, signal }) {
  // A closed account has no name to find it by.
  const closedId = query.get("id");
  const { player } = await call("Player/GetPlayer", closedId ? { playerId: closedId } : { name });
  const playerId = player.id;
  /** @type {Api.Message | undefined} */
  let newest;

  /** @param {Api.Message[]} messages */
  function draw(messages) {
    [newest] = messages;
    const items = messages.map(({ senderId, text, createTime }) =>
      h(
        `li.${senderId === playerId ? "theirs" : "mine"}`,
        h("small", senderId === playerId ? playerName(player) : "You", " · ", dateTime(createTime)),
        h("p.written", { dir: "auto" }, text),
      ),
    );
    return h("ul.letters", items);
  }
  const list = await paged("Message/ListMessages", { playerId }, (reply) => reply.messages, draw, "No messages yet.");

  async function markRead() {
    if (newest && !document.hidden) await call("Message/MarkRead", { playerId, upToNumber: newest.number });
  }
  inbox.follow((latest) => latest && list.reload().then(markRead), signal);
  addEventListener("visibilitychange", markRead, { signal });

  const text = field("Message", { rows: 3, maxlength: 4000 });
  const composer = form(text, "Send", async () => {
    await sendAndClear(text, (typed) => send("Message/SendMessage", { playerId, text: typed }));
    await list.reload();
  });
  async function erase() {
    const leadTo = ifStillHere(navigate);
    if (newest) await call("Message/DeleteMessages", { playerId, upToNumber: newest.number });
    await leadTo("/messages");
  }
  return narrowPage(
    ["Messages with ", playerLink(player)],
    (await obstacleTo(player)) ?? [muteNote(signal), composer],
    list,
    row(
      linkButton("/messages", "All messages"),
      guardedButton("Delete", "Delete your copy of this conversation?", erase),
    ),
    reportForm(player, { inConversation: true }),
  );
}
