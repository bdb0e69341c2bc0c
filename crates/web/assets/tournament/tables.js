import { call } from "../api/call.js";
import { h, link } from "../ui/dom.js";
import { enumText, nameText, playerLink } from "../ui/format.js";
import { table, tableRow } from "../ui/layout.js";
import { asTable, paged } from "../ui/paging.js";
import { isRoundRobin, LARGEST_ROUND_ROBIN } from "./summary.js";

/** @param {number} points */
const pointsText = (points = 0) => `${points}`.replace(/^0\.5$|\.5$/, "½");

/** @param {number} count */
const oneTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/**
 * A round robin comes whole, since its crosstable has a column for each row.
 * @param {Api.TournamentSettings | undefined} settings
 */
const pageSizeFor = (settings) => (isRoundRobin(settings) ? LARGEST_ROUND_ROBIN : undefined);

/**
 * @param {Api.TournamentSettings | undefined} settings
 * @returns {Record<string, (standing: Api.Standing) => string | number | undefined>}
 */
function scoreColumns(settings) {
  /** @param {Api.Standing} standing */
  const points = (standing) => pointsText(standing.points);
  if (isRoundRobin(settings))
    return { Points: points, "Sonneborn–Berger": ({ sonnebornBerger = 0 }) => sonnebornBerger };
  if (settings?.format === "TOURNAMENT_FORMAT_SWISS")
    return { Points: points, Buchholz: ({ buchholz = 0 }) => buchholz };
  // In the other formats, the points are only those of the round reached.
  return { Round: ({ round }) => round, "Points in it": points };
}

/** @param {Api.Standing} standing */
const entrant = ({ player, status }) => [
  playerLink(player),
  status !== "ENTRY_STATUS_JOINED" && h("small", enumText(status, "STATUS")),
];

/**
 * @param {Api.Tournament} tournament
 * @param {Record<string, (standing: Api.Standing) => import("../ui/dom.js").Content>} [more] Further columns.
 */
export function standings({ id: tournamentId, round, settings }, more = {}) {
  const scores = { ...(round ? scoreColumns(settings) : {}), ...more };
  /** @type {(standing: Api.Standing) => import("../ui/dom.js").Content[]} */
  const cellsOf = (standing) => [
    standing.rank,
    entrant(standing),
    standing.rating,
    ...Object.values(scores).map((cellOf) => cellOf(standing)),
  ];
  const columns = ["Rank", "Player", "Rating at entry", ...Object.keys(scores)];
  return paged(
    "Tournament/ListStandings",
    { tournamentId, pageSize: pageSizeFor(settings) },
    (reply) => reply.standings,
    asTable(columns, cellsOf),
    "Nobody has entered yet.",
  );
}

/**
 * A player's score in one game, as a link to it.
 * @param {Api.Pairing} pairing
 * @param {string | undefined} playerId
 */
function scoreLink({ result, gameId, black, white }, playerId) {
  if (result === "PAIRING_RESULT_BYE") return "bye";
  const isBlack = black?.id === playerId;
  const won = isBlack === (result === "PAIRING_RESULT_BLACK_WON");
  const [mark, words] = !result
    ? ["•", "Playing"]
    : result === "PAIRING_RESULT_DRAW"
      ? ["½", "Drew"]
      : won
        ? ["1", "Won"]
        : ["0", "Lost"];
  const title = `${words} against ${nameText(isBlack ? white : black)}${result && !gameId ? ", without play" : ""}`;
  return gameId
    ? h("a.score", { href: `/game/${gameId}`, title, "aria-label": `${mark}: ${title}` }, mark)
    : h("span.score", { title }, mark);
}

/**
 * A section or a round robin has a column for each opponent, and a Swiss one for each round.
 * @param {Api.Tournament} tournament
 * @param {{ round?: number, section?: number }} part
 */
export function crosstable({ id: tournamentId, settings, round: rounds = 0 }, part) {
  const byRound = settings?.format === "TOURNAMENT_FORMAT_SWISS";
  /** @param {Api.CrosstableRow[]} rows */
  function draw(rows) {
    const columns = oneTo(byRound ? rounds : rows.length);
    const body = rows.map(({ standing = {}, pairings = [] }, index) => {
      const cells = columns.map((column) => {
        if (!byRound && column === index + 1) return h("span.score", "×");
        const opponentId = rows[column - 1]?.standing?.player?.id;
        const games = pairings.filter(({ round, black, white }) =>
          byRound ? round === column : [black?.id, white?.id].includes(opponentId),
        );
        return h(
          "span.scores",
          games.map((pairing) => scoreLink(pairing, standing.player?.id)),
        );
      });
      return tableRow([index + 1, entrant(standing), h("b", pointsText(standing.points)), ...cells]);
    });
    const headings = columns.map((column) => `${byRound ? "Round " : ""}${column}`);
    return h("div.crosstable", table(["No.", "Player", "Points", ...headings], body));
  }
  return paged(
    "Tournament/ListCrosstableRows",
    { tournamentId, pageSize: pageSizeFor(settings), ...part },
    (reply) => reply.rows,
    draw,
    "No games yet.",
  );
}

/** @param {Api.Tournament} tournament */
export async function bracket({ id: tournamentId }) {
  const { matches = [] } = await call("Tournament/GetBracket", { tournamentId });
  const rounds = matches.at(-1)?.round ?? 0;
  /** @param {Api.BracketMatch} match */
  function drawMatch({ round, first, second, firstPoints, secondPoints, winner }) {
    const isPaired = first && second;
    const sides = [
      { player: first, points: firstPoints },
      { player: second, points: secondPoints },
    ].map(({ player, points }) =>
      h(
        `div.${player && player.id === winner?.id ? "winner" : ""}`,
        player
          ? [playerLink(player), isPaired && h("span", pointsText(points))]
          : h("span.muted", round === 1 ? "Bye" : "To be decided"),
      ),
    );
    return h("li", sides);
  }
  const columns = oneTo(rounds).map((round) =>
    h(
      "div",
      h("h3", round === rounds ? "Final" : `Round ${round}`),
      h("ol", matches.filter((match) => match.round === round).map(drawMatch)),
    ),
  );
  return h("div.scroller.bracket", { tabindex: 0 }, columns);
}

/**
 * @param {Api.Tournament} tournament
 * @param {number | undefined} round
 */
export function pairings({ id: tournamentId, round: latest }, round) {
  const draw = asTable(["Black", "White", "Result"], (/** @type {Api.Pairing} */ { black, white, result, gameId }) => {
    const text = enumText(result, "RESULT") || "Playing";
    const unplayed = result && result !== "PAIRING_RESULT_BYE" ? `${text} without play` : text;
    return [playerLink(black), playerLink(white), gameId ? link(`/game/${gameId}`, text) : unplayed];
  });
  return paged(
    "Tournament/ListPairings",
    { tournamentId, round },
    (reply) => reply.pairings,
    draw,
    round === latest ? "The games are being paired." : "This round has no games.",
  );
}

/**
 * @param {string} noun
 * @param {number} count
 * @returns {[number, string][]}
 */
export const numberedOptions = (noun, count) => oneTo(count).map((number) => [number, `${noun} ${number}`]);
