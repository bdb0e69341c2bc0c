// Alternates boardgame.io and Turnstone, so that a change in the machine's speed falls on both. `run` starts this.

import { execFileSync } from "node:child_process";
import { timeBoardgameIo } from "./load.js";

/** @typedef {import("./load.js").Figures} Figures */

/** @type {(program: string, seconds: string) => Figures} */
const timeTurnstone = (program, seconds) => {
  const options = ["bench", "--json", "--seconds", seconds, "--only", "empty-call,move", "--whole-replies"];
  const output = execFileSync(program, options, { encoding: "utf8" });
  /** @type {{ rows: { work: string, per_second: number, cpu_us_each: number | null }[] }} */
  const { rows } = JSON.parse(output);
  const row = rows.find(({ work }) => work === "move");
  if (!row) throw new Error(`turnstone bench timed no moves: ${output}`);
  return { perSecond: row.per_second, cpuMicros: row.cpu_us_each ?? Number.NaN };
};

/** @type {(values: number[]) => number} */
const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
};

/** @type {(rounds: Figures[]) => Figures} */
const medians = (rounds) => ({
  perSecond: median(rounds.map((round) => round.perSecond)),
  cpuMicros: median(rounds.map((round) => round.cpuMicros)),
});

/** @type {(title: string, cells: string[]) => void} */
const printLine = (title, cells) => console.log(title.padEnd(26) + cells.map((cell) => cell.padStart(16)).join(""));

/** @type {(title: string, figures: number[], places?: number) => void} */
const printFigures = (title, figures, places = 0) => {
  const cells = figures.map((figure) => (Number.isNaN(figure) ? "-" : figure.toFixed(places)));
  printLine(title, cells);
};

const [program, seconds, rounds] = process.argv.slice(2);
const peerRounds = [];
const ownRounds = [];
printLine("", ["Moves a second", "Server CPU µs", "Load CPU µs"]);
for (let round = 1; round <= Number(rounds); round++) {
  const peer = await timeBoardgameIo(Number(seconds));
  printFigures(`Round ${round}, boardgame.io`, [peer.perSecond, peer.cpuMicros, peer.loadCpuMicros]);
  const own = timeTurnstone(program, seconds);
  printFigures(`Round ${round}, Turnstone`, [own.perSecond, own.cpuMicros]);
  peerRounds.push(peer);
  ownRounds.push(own);
}

const [peer, own] = [peerRounds, ownRounds].map(medians);
console.log();
printFigures("Median, boardgame.io", [peer.perSecond, peer.cpuMicros]);
printFigures("Median, Turnstone", [own.perSecond, own.cpuMicros]);
printFigures("Turnstone / boardgame.io", [own.perSecond / peer.perSecond, own.cpuMicros / peer.cpuMicros], 2);
