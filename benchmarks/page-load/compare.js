// Measures each program's web client in the same browser, and prints a table for each. `run` starts this.

import { createRequire } from "node:module";
import { CHROMIUM } from "../../tests/web/support/browsers.js";
import { LIVE, startGame, WINS } from "../../tests/web/support/play.js";
import { Server } from "../../tests/web/support/server.js";
import { TRUST_PROXY } from "./proxy.js";
import { countVisits, LATENCY_MS, replayCalls, timeVisits } from "./visits.js";

const { chromium } = createRequire(new URL("../../tests/web/", import.meta.url))("@playwright/test");

const TIMINGS = 3;

const printLine = (title, cells) =>
  console.log(title.padEnd(32) + cells.map((cell) => String(cell).padStart(16)).join(""));

async function printVisits(browser, title, target, http2) {
  const counts = await countVisits(browser, target, http2);
  const timings = [];
  while (timings.length < TIMINGS) timings.push(await timeVisits(browser, target, http2));
  for (const [index, visit] of ["first", "later"].entries()) {
    const { trips, requests, bytes } = counts[index];
    const median = timings.map((pair) => pair[index]).sort((a, b) => a - b)[Math.floor(TIMINGS / 2)];
    const cells = [trips, requests, Math.round(bytes / 1000), Math.round(median)];
    printLine(`${http2 ? "HTTP/2" : "HTTP/1.1"}, ${title}, ${visit} visit`, cells);
  }
}

async function measure(browser, server) {
  const [ada, bob] = [await server.register("ada"), await server.register("bob")];
  const running = await startGame(ada, bob, LIVE, WINS.KB.slice(0, 4));
  const finished = await startGame(ada, bob, {}, WINS.KB);
  const targets = {
    home: { server, path: "/", usable: { selector: "main button", text: "Play the computer" } },
    board: { server, path: `/game/${running}`, login: ada.login, usable: { selector: ".movable" } },
  };
  printLine("", ["Round trips", "Requests", "KB", `ms at ${LATENCY_MS}`]);
  for (const http2 of [true, false])
    for (const [title, target] of Object.entries(targets)) await printVisits(browser, title, target, http2);

  const replay = { server, path: `/game/${finished}`, usable: { selector: "button.move" } };
  console.log(`Calls in ${WINS.KB.length - 1} steps of a replay:`, await replayCalls(browser, replay, WINS.KB.length));
}

const browser = await chromium.launch({ ...CHROMIUM, args: [...CHROMIUM.args, TRUST_PROXY] });
try {
  for (const program of process.argv.slice(2)) {
    console.log(`\n${program}`);
    const server = new Server(0, [], program);
    await server.start();
    await measure(browser, server).finally(() => server.remove());
  }
} finally {
  await browser.close();
}
