// Reporting a player to the admins.
import { isMe, isRegistered } from "./api/login.js";
import { send } from "./send.js";
import { h } from "./ui/dom.js";
import { checkbox, field, form, sendAndClear } from "./ui/form.js";
import { disclosure } from "./ui/layout.js";

/**
 * Nothing, if the viewer cannot report this player.
 * @param {Api.Player | undefined} player
 * @param {{ gameId?: string, inConversation?: boolean }} [place] A game must be one between the two.
 */
export function reportForm(player, { gameId, inConversation = false } = {}) {
  if (!player || player.closed || !isRegistered() || isMe(player)) return undefined;
  const text = field("What should the admins know?", { rows: 4, maxlength: 4000 });
  const messages =
    !gameId &&
    player.kind === "PLAYER_KIND_HUMAN" &&
    checkbox("Give the admins a copy of our last 50 messages", inConversation);
  const note = h(
    "p.muted",
    gameId
      ? "The admins will see your name, your words, this game and the last 100 lines of its chat."
      : `The admins will see your name and your words${messages ? ", and your messages only if the box is ticked" : ""}.`,
    " The player is not told.",
  );
  async function submit() {
    const request = { playerId: player?.id, gameId, withMessages: messages ? messages.value : undefined };
    await sendAndClear(text, (typed) => send("Site/ReportPlayer", { ...request, text: typed }));
    return "Sent. You will get a notice when an admin has dealt with it.";
  }
  return disclosure(
    gameId ? "Report your opponent" : "Report this player",
    form([text, messages, note], "Send the report", submit),
  );
}
