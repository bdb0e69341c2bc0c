import { entrantsText } from "../entrants.js";
import { h } from "../ui/dom.js";
import { DAY, enumText, exactly, HOUR, playerName, plural, secondsOf } from "../ui/format.js";
import { facts } from "../ui/layout.js";
import { termsText } from "../variants.js";

export const LARGEST_ROUND_ROBIN = 64;

/** @param {Api.TournamentSettings | undefined} settings */
export const isRoundRobin = (settings) =>
  settings?.format === "TOURNAMENT_FORMAT_ROUND_ROBIN" || settings?.format === "TOURNAMENT_FORMAT_DOUBLE_ROUND_ROBIN";

/** @param {Api.Tournament} tournament */
export const titleOf = ({ settings, edition = 1 }) => `${settings?.name}${edition > 1 ? `, no. ${edition}` : ""}`;

/** @param {Api.Tournament} tournament */
export function progressOf({ status, settings, playerCount = 0, round, roundCount, nextRoundTime, winners }) {
  if (status === "TOURNAMENT_STATUS_OPEN") return `${playerCount} of ${settings?.maxPlayers} players`;
  if (status === "TOURNAMENT_STATUS_RUNNING")
    return `${nextRoundTime ? "Break after round" : "Round"} ${round}${roundCount ? ` of ${roundCount}` : ""}`;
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

/** @param {Api.Tournament} tournament An open one. */
function roundsText({ settings = {}, playerCount = 0, roundCount }) {
  if (settings.format === "TOURNAMENT_FORMAT_SECTIONS") return "Rounds until one section is left";
  const isEnough = playerCount >= (settings.minPlayers ?? 2);
  const atPresent = isEnough && `${plural(roundCount, "round")} with those who have entered`;
  if (!settings.rounds) return atPresent || "The number of rounds depends on the entries";
  return !atPresent || roundCount === settings.rounds
    ? plural(settings.rounds, "round")
    : `Up to ${plural(settings.rounds, "round")}: ${roundCount} with those who have entered`;
}

/** @param {Api.TournamentSettings} settings */
function recurrenceText({ recurring, repeatEvery }) {
  if (!repeatEvery) return recurring && "Another opens when one starts";
  const seconds = secondsOf(repeatEvery);
  return `Held every ${seconds % DAY ? plural(Math.round(seconds / HOUR), "hour") : plural(seconds / DAY, "day")}`;
}

/** @param {Api.TournamentSettings} settings */
function breakText({ roundBreak, manualRounds }) {
  if (manualRounds) return "The organiser starts each round";
  return secondsOf(roundBreak) > 0 && `A break of ${exactly(roundBreak)} between rounds`;
}

/**
 * The terms that a list has no room for.
 * @param {Api.Tournament} tournament
 */
export function furtherTermsOf(tournament) {
  const { status, settings = {}, playerCount, round, takesEntries } = tournament;
  const isOpen = status === "TOURNAMENT_STATUS_OPEN";
  return facts(
    isOpen && roundsText(tournament),
    isOpen && `Called off with fewer than ${settings.minPlayers ?? 2} players`,
    round && plural(playerCount, "player"),
    status === "TOURNAMENT_STATUS_FINISHED" && plural(round, "round"),
    (isOpen || status === "TOURNAMENT_STATUS_RUNNING") && breakText(settings),
    takesEntries && settings.lateEntry && "Late entry until the last round starts, with no points for rounds missed",
    recurrenceText(settings),
  );
}

/** @param {Api.EntryStatus | undefined} status */
export const entryText = (status) =>
  status === "ENTRY_STATUS_ABSENT" ? "Dropped for not moving" : enumText(status, "STATUS");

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
        facts(
          progressOf(tournament),
          tournament.round && tournament.takesEntries && "Takes late entries",
          tournament.myEntryStatus && h("b", entryText(tournament.myEntryStatus)),
        ),
      ),
    ),
  );
