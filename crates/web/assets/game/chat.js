import { call } from "../api/call.js";
import { watch } from "../api/watch.js";
import { muteNote } from "../sanctions.js";
import { send } from "../send.js";
import { h } from "../ui/dom.js";
import { field, form, sendAndClear } from "../ui/form.js";
import { playerName } from "../ui/format.js";

/**
 * @param {string} gameId
 * @param {AbortSignal} signal
 */
export function createChat(gameId, signal) {
  const log = h("div.chat", { role: "log", "aria-label": "Chat", tabindex: 0 });
  let shownNumber = 0;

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
    }
  }
  watch("Chat/WatchChat", { gameId }, signal, ({ latestNumber }) => catchUp(latestNumber));

  const text = field("Say something", { maxlength: 1000, autocomplete: "off" });
  const composer = form(text, "Send", async () => {
    const { message } = await sendAndClear(text, (typed) => send("Chat/SendChatMessage", { gameId, text: typed }));
    await catchUp(message.number);
  });
  composer.classList.add("inline");
  return [log, muteNote(signal), composer];
}
