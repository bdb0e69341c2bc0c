// How an organiser brings players in: a link, invitations by name, and the list of those.
import { call } from "../api/call.js";
import { ApiError } from "../api/transport.js";
import { every } from "../api/wait.js";
import { admits, entrantsText } from "../entrants.js";
import { isComputer } from "../game/sides.js";
import { createStore } from "../store.js";
import { button, copyButton, guardedButton, row } from "../ui/controls.js";
import { fill, h, listen } from "../ui/dom.js";
import { playerField } from "../ui/fields.js";
import { copyable, form } from "../ui/form.js";
import { playerLink, playerName } from "../ui/format.js";
import { disclosure } from "../ui/layout.js";
import { problemOf } from "../ui/notices.js";
import { paged } from "../ui/paging.js";
import { entryText } from "./summary.js";

const POLL_MS = 5000;

/**
 * Why this player could not enter. The server would drop the invitation without a word.
 * @param {Api.Player} player
 * @param {Api.Entrants | undefined} entrants
 */
function obstacleFor(player, entrants) {
  if (!admits(entrants, player)) return `This tournament is ${entrantsText(entrants).toLowerCase()}.`;
  if (player.kind === "PLAYER_KIND_GUEST") return "A guest must register first.";
  return isComputer(player) && "The site’s own bots do not enter tournaments.";
}

/**
 * @param {Api.Tournament} tournament
 * @param {() => unknown} onInvited
 */
function invitationForm({ id: tournamentId, settings }, onInvited) {
  const player = playerField("Player");
  return form(player, "Invite", async () => {
    const found = await player.find();
    const obstacle = obstacleFor(found, settings?.entrants);
    if (obstacle)
      throw new ApiError({ code: "failed_precondition", message: `${found.name} cannot enter. ${obstacle}` });
    await call("Tournament/InviteToTournament", { tournamentId, playerIds: [found.id] });
    if (player.value.trim().toLowerCase() === found.name?.toLowerCase()) player.value = "";
    onInvited();
    return ["You invited ", playerName(found), "."];
  });
}

/**
 * One that is open to all needs no code in its link.
 * @param {Api.Tournament} tournament
 * @param {ReturnType<typeof createStore<string | undefined>>} code Empty while it is off.
 */
function joinLink({ id: tournamentId, settings }, code) {
  const element = h("div.form");
  const address = `${location.origin}/tournaments/${tournamentId}`;
  /**
   * @param {boolean} enabled
   * @param {string} [replacedCode]
   */
  const enable = async (enabled, replacedCode) =>
    code.set((await call("Tournament/SetJoinCode", { tournamentId, enabled, replacedCode })).joinCode ?? "");

  code.follow((joinCode) => {
    if (!settings?.invitationOnly) {
      const text = copyable("Link to share", address);
      return fill(element, text, row(copyButton(text.control)));
    }
    if (joinCode === undefined) return;
    const hadFocus = element.contains(document.activeElement);
    const text = copyable("Join link", `${address}?${new URLSearchParams({ join: joinCode })}`, {
      hint: "Anyone who has it can enter.",
    });
    const warning = "The present link will stop working. Those who have entered stay.";
    const buttons = joinCode
      ? [
          copyButton(text.control),
          guardedButton("Renew", warning, () => enable(true, joinCode)),
          guardedButton("Turn off", warning, () => enable(false)),
        ]
      : [button("Make a join link", () => enable(true))];
    fill(element, joinCode && text, row(buttons));
    if (hadFocus) buttons[0].focus();
  });
  return element;
}

/**
 * It reads nothing while it is closed.
 * @param {Api.Tournament} tournament
 * @param {AbortSignal} signal
 */
export function invitationPanel(tournament, signal) {
  const { id: tournamentId } = tournament;
  const code = createStore(/** @type {string | undefined} */ (undefined));
  const listed = h("div");
  /** @type {Awaited<ReturnType<typeof paged>> | undefined} */
  let list;
  let codeChanges = 0;
  code.follow(() => codeChanges++);

  /** @param {Api.TournamentInvitation} invitation */
  function item({ player, status }) {
    const revoke = () => call("Tournament/WithdrawFromTournament", { tournamentId, playerId: player?.id }).then(read);
    return h(
      "li",
      playerLink(player),
      status === "ENTRY_STATUS_INVITED" ? button("Revoke", revoke) : h("span.muted", entryText(status)),
    );
  }

  let changesAtRead = 0;
  async function read() {
    changesAtRead = codeChanges;
    if (list) return list.reload().catch(() => {});
    try {
      list = await paged(
        "Tournament/ListTournamentInvitations",
        { tournamentId },
        ({ invitations, joinCode = "" }) => {
          // A reply that a press overtook would bring the old link back.
          if (changesAtRead === codeChanges) code.set(joinCode);
          return invitations;
        },
        (invitations) => h("ul.items.compact", { "aria-label": "Invitations" }, invitations.map(item)),
        "Nobody is invited yet.",
      );
      fill(listed, list);
    } catch (error) {
      fill(listed, h("p", problemOf(error)));
    }
  }

  const element = disclosure(
    "Invite players",
    h("div.halves", h("div.form", joinLink(tournament, code), invitationForm(tournament, read)), listed),
  );
  const readIfShown = () => element.open && !element.hidden && !document.hidden && read();
  listen(element, "toggle", readIfShown);
  every(POLL_MS, signal, readIfShown);
  return element;
}
