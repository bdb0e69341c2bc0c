/** @import { Content } from "../ui/dom.js" */
import { call } from "../api/call.js";
import { isMe } from "../api/login.js";
import { h, link } from "../ui/dom.js";
import { enumText, nameText, playerLink } from "../ui/format.js";
import { table, tableRow } from "../ui/layout.js";
import { asTable, paged } from "../ui/paging.js";
import { entryText, isRoundRobin, LARGEST_ROUND_ROBIN } from "./summary.js";

/** @typedef {Record<string, (standing: Api.Standing) => Content>} Columns By their headings. */
/**
 * @typedef {object} TableOptions
 * @property {Columns} more Further columns for the standings.
 * @property {import("../ui/paging.js").Depths} depths
 */

const SONNEBORN_BERGER = "Sonneborn–Berger (the points of the opponents beaten, and half those of the ones drawn with)";
const LEAVERS = "Those who left rank last.";

/** @param {number} points */
export const pointsText = (points = 0) => `${points}`.replace(/^0\.5$|\.5$/, "½");

/** @param {number} count */
export const oneTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/**
 * A round robin comes whole, since its crosstable has a column for each row.
 * @param {Api.TournamentSettings | undefined} settings
 */
const pageSizeFor = (settings) => (isRoundRobin(settings) ? LARGEST_ROUND_ROBIN : undefined);

/** @param {Api.Standing} standing */
const points = (standing) => pointsText(standing.points);
/** @type {Columns} */
const SONNEBORN_BERGER_COLUMN = { "Sonneborn–Berger": ({ sonnebornBerger = 0 }) => sonnebornBerger };

/**
 * All that decides a rank, and how it does.
 * @param {Api.TournamentSettings | undefined} settings
 * @returns {{ columns: Columns, note: string }}
 */
function ranking(settings) {
  if (isRoundRobin(settings))
    return {
      columns: { Points: points, ...SONNEBORN_BERGER_COLUMN },
      note: `A bye scores nothing. Ties are broken by ${SONNEBORN_BERGER}. ${LEAVERS}`,
    };
  if (settings?.format === "TOURNAMENT_FORMAT_SWISS")
    return {
      columns: { Points: points, Buchholz: ({ buchholz = 0 }) => buchholz, ...SONNEBORN_BERGER_COLUMN },
      note: `A bye scores a point. Ties are broken by Buchholz (the opponents’ points), and then by ${SONNEBORN_BERGER}. ${LEAVERS}`,
    };
  // In the other formats, the points are only those of the round reached.
  if (settings?.format === "TOURNAMENT_FORMAT_SECTIONS")
    return {
      columns: { Round: ({ round }) => round, "Points in it": points, Section: ({ section }) => section },
      note: "The best of each section go on, ties included. Players rank by how far they got, and then by their points there, with those who left last.",
    };
  return {
    columns: { Round: ({ round }) => round, "Points in it": points, Seed: ({ seed }) => seed },
    note: "Players rank by how far they got. At 1–1 there is a third game, in which the better seed has Black and must win.",
  };
}

/**
 * The viewer's own name stands out.
 * @param {Api.Player | undefined} player
 */
export const markedLink = (player) => (isMe(player) ? h("span.own", playerLink(player)) : playerLink(player));

/** @param {Api.Standing} standing */
const entrant = ({ player, status }) => [
  markedLink(player),
  status !== "ENTRY_STATUS_JOINED" && h("small", entryText(status)),
];

/**
 * @param {Api.Tournament} tournament
 * @param {TableOptions} options
 */
export async function standings({ id: tournamentId, round, settings }, { more, depths }) {
  const { columns, note } = ranking(settings);
  const scores = { ...(round ? columns : {}), ...more };
  /** @type {(standing: Api.Standing) => Content[]} */
  const cellsOf = (standing) => [
    standing.rank,
    entrant(standing),
    standing.rating,
    ...Object.values(scores).map((cellOf) => cellOf(standing)),
  ];
  const list = await paged(
    "Tournament/ListStandings",
    { tournamentId, pageSize: pageSizeFor(settings) },
    (reply) => reply.standings,
    asTable(["Rank", "Player", "Rating at entry", ...Object.keys(scores)], cellsOf),
    "Nobody has entered yet.",
    depths,
  );
  return [list, round ? h("p.muted", note) : undefined];
}

/** @param {Api.Pairing} pairing */
const isUnplayed = ({ result, gameId }) => result && result !== "PAIRING_RESULT_BYE" && !gameId;

/**
 * A player's score in one game, as a link to it.
 * @param {Api.Pairing} pairing
 * @param {string | undefined} playerId
 */
function scoreLink(pairing, playerId) {
  const { result, gameId, black, white } = pairing;
  if (result === "PAIRING_RESULT_BYE") return "bye";
  const isBlack = black?.id === playerId;
  const won = isBlack === (result === "PAIRING_RESULT_BLACK_WON");
  const decided = isUnplayed(pairing)
    ? [won ? "+" : "−", `${won ? "Won" : "Lost"} by walkover`]
    : [won ? "1" : "0", won ? "Won" : "Lost"];
  const [mark, words] = !result ? ["•", "Playing"] : result === "PAIRING_RESULT_DRAW" ? ["½", "Drew"] : decided;
  const title = `${words} against ${nameText(isBlack ? white : black)}`;
  return gameId
    ? h("a.score", { href: `/game/${gameId}`, title, "aria-label": `${mark}: ${title}` }, mark)
    : h("span.score", { title, role: "img", "aria-label": title }, mark);
}

/**
 * @param {Api.CrosstableRow[]} rows
 * @param {{ rounds?: number, tieBreaks?: Columns }} [shape] With `rounds`, a column is a round and not an opponent.
 */
function drawCrosstable(rows, { rounds, tieBreaks = {} } = {}) {
  const columns = oneTo(rounds ?? rows.length);
  const body = rows.map(({ standing = {}, pairings = [] }, index) => {
    const cells = columns.map((column) => {
      if (!rounds && column === index + 1) return h("span.score", "×");
      const opponentId = rows[column - 1]?.standing?.player?.id;
      const games = pairings.filter(({ round, black, white }) =>
        rounds ? round === column : [black?.id, white?.id].includes(opponentId),
      );
      return h(
        "span.scores",
        games.map((pairing) => scoreLink(pairing, standing.player?.id)),
      );
    });
    const ties = Object.values(tieBreaks).map((cellOf) => cellOf(standing));
    return tableRow([index + 1, entrant(standing), h("b", points(standing)), ...cells, ...ties]);
  });
  const headings = columns.map((column) => `${rounds ? "Round " : ""}${column}`);
  return [
    h("div.crosstable", table(["No.", "Player", "Points", ...headings, ...Object.keys(tieBreaks)], body)),
    rows.some(({ pairings }) => pairings?.some(isUnplayed)) &&
      h("p.muted", "+ and − are walkovers: games won and lost without play, since a player had left."),
  ];
}

/**
 * Of a whole Swiss or round robin.
 * @param {Api.Tournament} tournament
 * @param {TableOptions} options
 */
export const crosstable = ({ id: tournamentId, settings, round }, { depths }) =>
  paged(
    "Tournament/ListCrosstableRows",
    { tournamentId, pageSize: pageSizeFor(settings) },
    (reply) => reply.rows,
    (rows) => drawCrosstable(rows, isRoundRobin(settings) ? {} : { rounds: round }),
    "No games yet.",
    depths,
  );

/**
 * @param {Api.Pairing} pairing
 * @param {Api.BracketMatch[]} matches Of a knockout, which lists a walkover as a bye.
 */
function resultText(pairing, matches) {
  const text = enumText(pairing.result, "RESULT") || "Playing";
  if (pairing.result !== "PAIRING_RESULT_BYE") return isUnplayed(pairing) ? `${text} by walkover` : text;
  const match = matches.find(({ round, number }) => round === pairing.round && number === pairing.group);
  return match && (match.round !== 1 || (match.first && match.second)) ? "Walkover" : text;
}

/** @param {Api.BracketMatch[]} matches */
const pairingTable = (matches) =>
  asTable(["Black", "White", "Result"], (/** @type {Api.Pairing} */ pairing) => {
    const text = resultText(pairing, matches);
    return [
      markedLink(pairing.black),
      markedLink(pairing.white),
      pairing.gameId ? link(`/game/${pairing.gameId}`, text) : text,
    ];
  });

/**
 * @param {Api.Tournament} tournament
 * @param {number} round
 * @param {TableOptions} options
 * @param {Api.BracketMatch[]} [matches]
 */
export const pairings = ({ id: tournamentId, round: latest }, round, { depths }, matches = []) =>
  paged(
    "Tournament/ListPairings",
    { tournamentId, round },
    (reply) => reply.pairings,
    pairingTable(matches),
    round === latest ? "The games are being paired." : "This round has no games.",
    depths,
  );

/**
 * A section's crosstable and its games.
 * @param {Api.Tournament} tournament
 * @param {number} round
 * @param {number} section
 */
export async function sectionTables({ id: tournamentId }, round, section) {
  const { rows = [], sectionCount = 1 } = await call("Tournament/ListCrosstableRows", { tournamentId, round, section });
  const isCut = round > 1 && sectionCount > 1;
  /** @type {Columns} */
  const tieBreaks = isCut ? { ...SONNEBORN_BERGER_COLUMN, Seed: ({ seed }) => seed } : {};
  // Each game is in both its players' rows.
  const games = rows.flatMap(({ standing, pairings = [] }) =>
    pairings.filter(({ black }) => black?.id === standing?.player?.id),
  );
  const cutNote = `At most half of this section goes on. A larger tie is cut by ${SONNEBORN_BERGER}, and then by seed.`;
  return {
    scores: [...drawCrosstable(rows, { tieBreaks }), isCut && h("p.muted", cutNote)],
    games: pairingTable([])(games),
  };
}

/**
 * @param {string} noun
 * @param {number} count
 * @returns {[number, string][]}
 */
export const numberedOptions = (noun, count) => oneTo(count).map((number) => [number, `${noun} ${number}`]);
