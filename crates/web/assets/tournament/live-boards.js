// A few of a tournament's running games: the viewer's own, and then the top boards.
import { myGames, runningGames } from "../activity.js";
import { callOnce } from "../api/transport.js";
import { pause } from "../api/wait.js";
import { miniBoard } from "../game/mini-board.js";
import { h, patch } from "../ui/dom.js";
import { section } from "../ui/layout.js";
import { findListed } from "../ui/paging.js";

const MOST_BOARDS = 4;
const POLL_MS = { live: 3000, slow: 30_000 };
const PATIENCE_MS = 1000;

/** @param {Api.Tournament} tournament */
async function topPairings({ id: tournamentId, round }) {
  /** @type {Api.Pairing[]} */
  const running = [];
  await findListed("Tournament/ListPairings", { tournamentId, round }, ({ pairings = [] }) => {
    running.push(...pairings.filter(({ result }) => !result));
    return running.length >= MOST_BOARDS;
  });
  return running.slice(0, MOST_BOARDS);
}

/**
 * It polls, since a browser has few connections for streams.
 * @param {() => Api.Tournament} latest
 * @param {AbortSignal} signal
 */
export async function liveBoards(latest, signal) {
  const element = h("div.live-boards");
  /** @type {Api.Game[]} */
  let top = [];
  /** @type {{ version?: number, pairings: Api.Pairing[] }} */
  let chosen = { pairings: [] };
  let readAt = 0;
  const isRunning = () => latest().status === "TOURNAMENT_STATUS_RUNNING";

  function draw() {
    const mine = runningGames().filter(({ originId }) => originId === latest().id);
    const games = [...mine, ...top.filter(({ id }) => !mine.some((game) => game.id === id))].slice(0, MOST_BOARDS);
    patch(
      element,
      isRunning() && games.length > 0 && section("Live boards", h("div.mini-boards", games.map(miniBoard))),
    );
  }

  async function read() {
    const tournament = latest();
    // A pairing has no id until its game exists.
    const isStale = chosen.version !== tournament.version || chosen.pairings.some(({ gameId }) => !gameId);
    const pace = top.some(({ speed }) => speed === "SPEED_LIVE") ? "live" : "slow";
    if (!isStale && Date.now() - readAt < POLL_MS[pace]) return;
    const pairings = isStale ? await topPairings(tournament) : chosen.pairings;
    const replies = pairings.flatMap(({ gameId }) => (gameId ? callOnce("Game/GetGame", { gameId }) : []));
    top = (await Promise.all(replies)).map(({ game }) => game);
    chosen = { version: tournament.version, pairings };
    readAt = Date.now();
  }

  async function update() {
    // The boards stay as they are until a read works.
    if (isRunning() && !document.hidden) await read().catch(() => {});
    draw();
  }

  /** @param {Promise<void>} first */
  async function keepUp(first) {
    for (await first; !signal.aborted; await update()) await pause(POLL_MS.live, signal);
  }

  myGames.follow(draw, signal);
  const first = update();
  keepUp(first);
  // So that the tables below do not jump.
  await Promise.race([first, pause(PATIENCE_MS)]);
  return element;
}
