// Times moves on a new boardgame.io server, in a process of its own so that its CPU can be told from the load's.

import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Table } from "./table.js";

/** @typedef {{ perSecond: number, cpuMicros: number }} Figures */

const GAMES_AT_ONCE = 64;
/** Untimed. The server's first moves cost several times as much, until V8 has compiled its hot code. */
const WARM_UP_MOVES_EACH = 400;
const TIMEOUT_SECONDS = 60;

/** @type {(usage: NodeJS.CpuUsage) => number} */
const micros = ({ user, system }) => user + system;

/** @type {(tables: Table[]) => Promise<void>} */
const warmUp = async (tables) => {
  const deadline = performance.now() + TIMEOUT_SECONDS * 1e3;
  while (tables.some((table) => table.moves < WARM_UP_MOVES_EACH)) {
    if (performance.now() > deadline) throw new Error("boardgame.io did not get through its warm-up");
    await sleep(100);
  }
};

/** @type {(seconds: number) => Promise<Figures & { loadCpuMicros: number }>} */
export const timeBoardgameIo = async (seconds) => {
  // No other variable is passed on, since FLATFILE_DIR would move its games to disk.
  const server = fork(new URL("server.js", import.meta.url), { env: { NODE_ENV: "production" } });
  const answer = async () => (await once(server, "message", { signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1e3) }))[0];
  /** @type {Table[]} */
  let tables = [];
  const reading = async () => {
    server.send("cpu");
    const cpu = micros(await answer());
    return { cpu, loadCpu: micros(process.cpuUsage()), at: performance.now(), moves: tables.map((t) => t.moves) };
  };

  try {
    const { port } = await answer();
    tables = Array.from({ length: GAMES_AT_ONCE }, () => new Table(port));
    await warmUp(tables);
    const before = await reading();
    await sleep(seconds * 1e3);
    const after = await reading();

    const made = after.moves.map((moves, table) => moves - before.moves[table]);
    if (made.includes(0)) throw new Error("a game on boardgame.io stalled");
    const moves = made.reduce((sum, count) => sum + count);
    return {
      perSecond: (moves * 1e3) / (after.at - before.at),
      cpuMicros: (after.cpu - before.cpu) / moves,
      loadCpuMicros: (after.loadCpu - before.loadCpu) / moves,
    };
  } finally {
    for (const table of tables) table.close();
    if (server.kill()) await once(server, "exit");
  }
};
