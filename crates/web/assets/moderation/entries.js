// The ladders and tournaments that a player is in, each with a way to take them out.
/** @import { Content } from "../ui/dom.js" */
import { call } from "../api/call.js";
import { progressOf, titleOf } from "../tournament/summary.js";
import { button } from "../ui/controls.js";
import { h, link } from "../ui/dom.js";
import { empty, facts } from "../ui/layout.js";
import { removeFromLadder, removeFromTournament } from "./competitions.js";

/** @type {(name: Content, detail: Content, remove: () => unknown) => HTMLElement} */
const item = (name, detail, remove) => h("li", h("div", name, h("small", detail)), button("Remove", remove));

/**
 * @param {Api.Ladder} ladder
 * @param {Api.Player} player
 */
async function ladderItem(ladder, player) {
  if (!ladder.playerCount) return [];
  // The page begins as far above the player as they can reach.
  const request = { ladderId: ladder.id, nearPlayerId: player.id, pageSize: (ladder.rules?.reach ?? 0) + 1 };
  const rung = (await call("Ladder/ListRungs", request)).rungs?.find((each) => each.player?.id === player.id);
  if (!rung) return [];
  const name = link(`/ladders/${ladder.id}`, ladder.name);
  return [item(name, facts("Ladder", `Rung ${rung.rank}`), () => removeFromLadder(ladder, player))];
}

/**
 * A running tournament is listed also for those who have left it.
 * @param {Api.Tournament} tournament
 * @param {Api.Player} player
 */
async function hasLeft({ id: tournamentId, round }, player) {
  if (!round) return false;
  /** @type {string | undefined} */
  let pageToken;
  do {
    const reply = await call("Tournament/ListStandings", { tournamentId, pageSize: 200, pageToken });
    const standing = reply.standings?.find((each) => each.player?.id === player.id);
    if (standing) return standing.status !== "ENTRY_STATUS_JOINED";
    pageToken = reply.nextPageToken;
  } while (pageToken);
  return true;
}

/**
 * @param {Api.Tournament} tournament
 * @param {Api.Player} player
 */
async function tournamentItem(tournament, player) {
  if (await hasLeft(tournament, player)) return [];
  const name = link(`/tournaments/${tournament.id}`, titleOf(tournament));
  return [item(name, facts("Tournament", progressOf(tournament)), () => removeFromTournament(tournament, player))];
}

/** @param {Api.Player} player */
export async function entryList(player) {
  const [{ ladders = [] }, { tournaments: running = [] }, { tournaments: open = [] }] = await Promise.all([
    call("Ladder/ListLadders", {}),
    call("Tournament/ListTournaments", { playerId: player.id, status: "TOURNAMENT_STATUS_RUNNING", pageSize: 100 }),
    call("Tournament/ListTournaments", { playerId: player.id, status: "TOURNAMENT_STATUS_OPEN", pageSize: 100 }),
  ]);
  const found = await Promise.all([
    ...ladders.map((ladder) => ladderItem(ladder, player)),
    ...[...running, ...open].map((tournament) => tournamentItem(tournament, player)),
  ]);
  const items = found.flat();
  return items.length ? h("ul.items", items) : empty("They are on no ladder, and in no tournament.");
}
