// The boardgame.io server, as a child of load.js. It sends its port, then answers each message with its CPU time.

import { createRequire } from "node:module";
import { afterMove, isLegal, START, sideOf, winner } from "./rules.js";

// Its entry points are folders, which Node cannot `import`.
const require = createRequire(import.meta.url);
const { INVALID_MOVE } = /** @type {typeof import("boardgame.io/core")} */ (require("boardgame.io/core"));
const { Server } = /** @type {typeof import("boardgame.io/server")} */ (require("boardgame.io/server"));

/** @type {import("boardgame.io").Game<{ board: string }>} */
const breakthrough = {
  name: "breakthrough",
  disableUndo: true,
  setup: () => ({ board: START }),
  turn: { maxMoves: 1 },
  moves: {
    step: ({ G, playerID }, from, to) =>
      isLegal(G.board, sideOf(playerID), from, to) ? { board: afterMove(G.board, from, to) } : INVALID_MOVE,
  },
  endIf: ({ G }) => winner(G.board),
};

// Its own `run` would listen on every interface, and only adds the lobby.
const listener = Server({ games: [breakthrough], origins: false }).app.listen(0, "127.0.0.1", () => {
  process.send?.(listener.address());
});
process.on("message", () => process.send?.(process.cpuUsage()));
process.on("disconnect", () => process.exit());
