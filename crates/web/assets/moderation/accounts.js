// A player's profile, name and password.
import { call } from "../api/call.js";
import { isMe } from "../api/login.js";
import { ifStillHere, navigate, refresh } from "../router.js";
import { button, copyButton, row } from "../ui/controls.js";
import { formDialog, showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { checkbox, copyable, field } from "../ui/form.js";
import { fullName } from "../ui/format.js";
import { act, reasonField } from "./action.js";
import { adminPathOf } from "./links.js";

/** @param {Api.Player} player */
export const clearProfile = (player) =>
  act(
    {
      title: ["Clear the profile of ", fullName(player)],
      effect: "This empties their “about me” and their display name. Unless they are muted, they can write new ones.",
      reader: "The player",
      verb: "Clear it",
      done: "The profile is cleared.",
    },
    (reason) => call("Admin/ClearProfile", { playerId: player.id, reason }),
  );

/** @param {Api.Player} player */
export function renamePlayer(player) {
  const name = field("New name", {
    minlength: 3,
    maxlength: 20,
    autocomplete: "off",
    autocapitalize: "none",
    hint: "3 to 20 letters, digits, _ or -.",
  });
  return act(
    {
      title: ["Rename ", fullName(player)],
      effect: "The old name is shown nowhere and nobody else can take it, but they can still log in with it.",
      fields: name,
      reader: "The player",
      verb: "Rename",
      done: "The player is renamed.",
    },
    (reason) => call("Admin/RenamePlayer", { playerId: player.id, name: name.value, reason }),
    (reply) => navigate(adminPathOf(reply.player), { replace: true }),
  );
}

/**
 * @param {Api.Player} player
 * @param {boolean | undefined} hasSecondFactor
 */
export async function resetPassword(player, hasSecondFactor) {
  const redraw = ifStillHere(refresh);
  const removal = hasSecondFactor ? checkbox("Also remove their second factor") : undefined;
  const reason = reasonField();
  const effect = h(
    "p",
    isMe(player) && h("b", "This is your own account. "),
    "This ends their password, logins and tokens, and gives you a link to pass on. Make sure that it is they who ask.",
  );
  const reply = await formDialog(
    {
      title: ["Reset the password of ", fullName(player)],
      fields: [effect, removal, reason],
      verb: "Reset it",
      look: "danger",
    },
    () =>
      call("Admin/ResetPlayerPassword", {
        playerId: player.id,
        reason: reason.value,
        removeSecondFactor: removal?.value,
      }),
  );
  if (!reply) return;
  const address = copyable("Pass this link on. It lasts a day.", new URL(reply.url ?? "", location.href).href);
  await showDialog("The password is reset", (close) =>
    h("div.form", address, row(copyButton(address.control), button("Done", close, "primary"))),
  ).then(redraw);
}
