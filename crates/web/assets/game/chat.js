import { readUnreadChats, unreadChats } from "../activity.js";
import { call, callAside } from "../api/call.js";
import { isMe, login } from "../api/login.js";
import { watch } from "../api/watch.js";
import { isOutOfReach } from "../relations.js";
import { muteNote } from "../sanctions.js";
import { send } from "../send.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { field, form, sendAndClear } from "../ui/form.js";
import { playerName } from "../ui/format.js";
import { clearToasts, toast } from "../ui/notices.js";

/**
 * @param {string} gameId
 * @param {Api.Player | undefined} opponent
 * @param {() => boolean} mayInterrupt
 * @param {AbortSignal} signal
 */
export function createChat(gameId, opponent, mayInterrupt, signal) {
  const log = h("div.chat", { role: "log", "aria-label": "Chat", tabindex: 0 });
  let shownNumber = 0;
  let readNumber = 0;
  let isInSight = false;
  let hasCaughtUp = false;

  async function markRead() {
    const number = shownNumber;
    if (!isInSight || document.hidden || number <= readNumber) return;
    if (!(await callAside("Chat/MarkChatRead", { gameId, number }, login.get().token))) return;
    readNumber = number;
    await readUnreadChats();
  }
  const observer = new IntersectionObserver((entries) => {
    isInSight = entries.at(-1)?.isIntersecting ?? false;
    markRead();
  });
  observer.observe(log);
  signal.addEventListener("abort", () => observer.disconnect());
  addEventListener("visibilitychange", markRead, { signal });

  function reveal() {
    clearToasts();
    log.closest("details")?.setAttribute("open", "");
    log.scrollIntoView({ block: "center" });
    log.focus();
  }

  /** @param {number} latestNumber */
  async function catchUp(latestNumber = 0) {
    while (shownNumber < latestNumber) {
      const { messages } = await call("Chat/ListChatMessages", { gameId, afterNumber: shownNumber });
      if (!messages) return;
      for (const { number = 0, sender, text } of messages) {
        if (number <= shownNumber) continue;
        shownNumber = number;
        log.append(h("p", h("b", playerName(sender)), " ", h("bdi.written", text)));
      }
      log.scrollTop = log.scrollHeight;
      markRead();
      const sender = messages.at(-1)?.sender;
      const isNews = hasCaughtUp || unreadChats.get().some((chat) => chat.gameId === gameId);
      // On a phone, the chat is far below the board.
      if (isNews && !isMe(sender) && !isInSight && mayInterrupt() && !signal.aborted)
        toast(playerName(sender), " has written. ", button("Read it", reveal));
    }
    hasCaughtUp = true;
  }
  watch("Chat/WatchChat", { gameId }, signal, ({ latestNumber }) => catchUp(latestNumber));

  const text = field("Say something", { maxlength: 1000, autocomplete: "off" });
  const composer = form(text, "Send", async () => {
    const { message } = await sendAndClear(text, (typed) => send("Chat/SendChatMessage", { gameId, text: typed }));
    await catchUp(message.number);
  });
  composer.classList.add("inline");
  const close = () => composer.replaceWith(h("p.muted", "You cannot write to this player."));
  if (opponent) Promise.resolve(opponent.closed || isOutOfReach(opponent)).then((isOut) => isOut && close());
  return [log, muteNote(signal), composer];
}
