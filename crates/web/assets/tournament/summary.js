import { entrantsText } from "../entrants.js";
import { h } from "../ui/dom.js";
import { enumText, playerName } from "../ui/format.js";
import { facts } from "../ui/layout.js";
import { termsText } from "../variants.js";

export const LARGEST_ROUND_ROBIN = 64;

/** @param {Api.TournamentSettings | undefined} settings */
export const isRoundRobin = (settings) =>
  settings?.format === "TOURNAMENT_FORMAT_ROUND_ROBIN" || settings?.format === "TOURNAMENT_FORMAT_DOUBLE_ROUND_ROBIN";

/** @param {Api.Tournament} tournament */
export const titleOf = ({ settings, edition = 1 }) => `${settings?.name}${edition > 1 ? `, no. ${edition}` : ""}`;

/** @param {Api.Tournament} tournament */
export function progressOf({ status, settings, playerCount = 0, round, roundCount, winners }) {
  if (status === "TOURNAMENT_STATUS_OPEN") return `${playerCount} of ${settings?.maxPlayers} players`;
  if (status === "TOURNAMENT_STATUS_RUNNING") return `Round ${round}${roundCount ? ` of ${roundCount}` : ""}`;
  if (status === "TOURNAMENT_STATUS_CANCELLED" && round) return `Stopped in round ${round}`;
  if (!winners) return enumText(status, "STATUS");
  return winners.flatMap((winner, index) => [index ? ", " : "Won by ", playerName(winner)]);
}

/** @param {Api.Tournament} tournament */
export const termsOf = ({ settings = {} }) =>
  facts(
    enumText(settings.format, "FORMAT"),
    termsText(settings),
    entrantsText(settings.entrants),
    settings.invitationOnly && "By invitation",
  );

/** @param {Api.Tournament[]} tournaments */
export const tournamentList = (tournaments) =>
  h(
    "ul.items",
    tournaments.map((tournament) =>
      h(
        "li",
        h(
          "div",
          h("a.title", { href: `/tournaments/${tournament.id}` }, titleOf(tournament)),
          h("small", termsOf(tournament)),
        ),
        facts(progressOf(tournament), tournament.myEntryStatus && h("b", enumText(tournament.myEntryStatus, "STATUS"))),
      ),
    ),
  );
