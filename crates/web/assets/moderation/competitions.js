// What an admin can do to a ladder or a tournament.
import { call } from "../api/call.js";
import { titleOf } from "../tournament/summary.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/form.js";
import { fullName } from "../ui/format.js";
import { act } from "./action.js";

/**
 * @param {Api.Ladder} ladder
 * @param {Api.Player | undefined} player
 */
export const removeFromLadder = ({ id: ladderId, name }, player) =>
  act(
    {
      title: ["Remove ", fullName(player)],
      effect: ["They lose their rung on ", h("bdi", name), ". They may join again, at the bottom."],
      reader: "The player",
      verb: "Remove",
      done: [fullName(player), " is off the ladder."],
    },
    (reason) => call("Ladder/RemoveFromLadder", { ladderId, playerId: player?.id, reason }),
  );

/**
 * @param {Api.Tournament} tournament
 * @param {Api.Player | undefined} player
 */
export const removeFromTournament = (tournament, player) =>
  act(
    {
      title: ["Remove ", fullName(player)],
      effect: [
        "They are taken out of ",
        h("bdi", titleOf(tournament)),
        tournament.round ? ", and their running games there are resigned." : ".",
      ],
      reader: "The player",
      verb: "Remove",
      done: [fullName(player), " is out of the tournament."],
    },
    (reason) => call("Tournament/RemoveFromTournament", { tournamentId: tournament.id, playerId: player?.id, reason }),
  );

/** @param {Api.Tournament} tournament */
export function renameTournament({ id: tournamentId, settings, organiser }) {
  const name = field("New name", { maxlength: 60, value: settings?.name });
  return act(
    {
      title: "Rename this tournament",
      effect: settings?.recurring && "Other editions keep their names.",
      fields: name,
      reader: organiser && "The organiser",
      verb: "Rename",
      look: "primary",
      done: "The tournament is renamed.",
    },
    (reason) => call("Tournament/RenameTournament", { tournamentId, name: name.value, reason }),
  );
}

/** @param {Api.Tournament} tournament */
export const stopTournament = ({ id: tournamentId, round }) =>
  act(
    {
      title: "Stop this tournament",
      effect: [
        round
          ? "No further round is paired, and nobody wins it. Games that have begun are played out."
          : "It will not start.",
        " This cannot be undone.",
      ],
      reader: "The entrants",
      verb: "Stop it",
      done: "The tournament is stopped.",
    },
    (reason) => call("Tournament/StopTournament", { tournamentId, reason }),
  );
