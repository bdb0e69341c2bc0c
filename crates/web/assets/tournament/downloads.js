import { call } from "../api/call.js";
import { button, download, row } from "../ui/controls.js";
import { variantInfo } from "../variants.js";
import { titleOf } from "./summary.js";

/** @param {Api.Tournament} tournament */
async function downloadTable(tournament) {
  const { table = "" } = await call("Tournament/ExportTournament", { tournamentId: tournament.id });
  download(`${titleOf(tournament)}.csv`, [table]);
}

/** @param {Api.Tournament} tournament */
async function downloadGames(tournament) {
  const pages = [];
  /** @type {string | undefined} */
  let pageToken;
  do {
    const reply = await call("Tournament/ExportTournament", { tournamentId: tournament.id, pageToken });
    pages.push(reply.records ?? "");
    pageToken = reply.nextPageToken;
  } while (pageToken);
  download(`${titleOf(tournament)}.${variantInfo(tournament.settings?.variant).recordExtension}`, pages);
}

/** @param {Api.Tournament} tournament */
export const downloadButtons = (tournament) =>
  row(
    button("Download table", () => downloadTable(tournament)),
    button("Download games", () => downloadGames(tournament)),
  );
