// Which tables a tournament's page shows, by its format and its address.
/** @import { Content } from "../ui/dom.js" */
/** @import { TableOptions } from "./tables.js" */
import { call } from "../api/call.js";
import { changeQuery } from "../router.js";
import { row } from "../ui/controls.js";
import { choice } from "../ui/form.js";
import { section } from "../ui/layout.js";
import { bracket } from "./bracket.js";
import { ownSection, ownStanding, roundLost } from "./own-place.js";
import { roundRobinControls, roundRobinTable, shownRound } from "./round-robin.js";
import { isRoundRobin } from "./summary.js";
import { crosstable, numberedOptions, pairings, sectionTables, standings } from "./tables.js";

/**
 * @typedef {object} Results
 * @property {Content} tables
 * @property {Content} [controls] They stay the same for as long as a round lasts.
 * @property {number} [outInRound] The round that the viewer did not get beyond.
 */
/** @typedef {(tournament: Api.Tournament, query: URLSearchParams, options: TableOptions) => Promise<Results>} Reader */

/**
 * @param {Api.Tournament} tournament
 * @param {number} round
 */
const roundChoice = ({ round: latest = 1 }, round) =>
  latest > 1 &&
  choice("Round", numberedOptions("Round", latest), {
    value: round,
    onChange: (to) => changeQuery({ round: to === latest ? "" : `${to}`, section: "" }),
  });

/** @type {Reader} */
async function inSections(tournament, query, options) {
  const round = shownRound(tournament, query);
  const [standing, ranking, { sectionCount = 1 }] = await Promise.all([
    ownStanding(tournament),
    standings(tournament, options),
    call("Tournament/ListCrosstableRows", { tournamentId: tournament.id, round, pageSize: 1 }),
  ]);
  const own = await ownSection(tournament, standing, round);
  const numbers = numberedOptions("Section", sectionCount);
  const shown = numbers.find(([number]) => `${number}` === query.get("section"))?.[0] ?? own ?? 1;
  const { scores, games } = await sectionTables(tournament, round, shown);
  const ofSection = sectionCount > 1 ? ` of ${shown === own ? "your section" : `section ${shown}`}` : "";
  return {
    outInRound: standing?.round === tournament.round ? undefined : standing?.round,
    controls: row(
      roundChoice(tournament, round),
      sectionCount > 1 &&
        choice(
          "Section",
          numbers.map(([number, text]) => [number, number === own ? `${text} (yours)` : text]),
          { value: shown, onChange: (to) => changeQuery({ round: `${round}`, section: `${to}` }) },
        ),
    ),
    tables: [
      section(`Crosstable${ofSection}`, scores),
      section("Standings", ranking),
      section(`Games${ofSection}${ofSection ? " in" : " of"} round ${round}`, games),
    ],
  };
}

/** @type {Reader} */
async function byRounds(tournament, query, options) {
  const round = shownRound(tournament, query);
  const isKnockout = tournament.settings?.format === "TOURNAMENT_FORMAT_KNOCKOUT";
  const { matches = [] } = isKnockout ? await call("Tournament/GetBracket", { tournamentId: tournament.id }) : {};
  const [overview, ranking, games] = await Promise.all([
    isKnockout ? bracket(matches) : crosstable(tournament, options),
    standings(tournament, options),
    pairings(tournament, round, options, matches),
  ]);
  return {
    outInRound: roundLost(matches),
    controls: row(roundChoice(tournament, round)),
    tables: [
      section(isKnockout ? "Bracket" : "Crosstable", overview),
      section("Standings", ranking),
      section(`Games of round ${round}`, games),
    ],
  };
}

/** @type {Reader} */
export async function readResults(tournament, query, options) {
  const { round, settings } = tournament;
  if (!round) return { tables: section("Entrants", await standings(tournament, options)) };
  if (isRoundRobin(settings))
    return {
      controls: roundRobinControls(tournament, query),
      tables: await roundRobinTable(tournament, query, options),
    };
  return (settings?.format === "TOURNAMENT_FORMAT_SECTIONS" ? inSections : byRounds)(tournament, query, options);
}
