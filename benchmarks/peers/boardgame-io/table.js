// Random games, one after another, on a bare socket: boardgame.io's own client would play each move a second time.

import { randomUUID } from "node:crypto";
import { io } from "socket.io-client";
import { legalMoves, sideOf } from "./rules.js";

/** @typedef {import("boardgame.io").State<{ board: string }>} State */

/** One socket moves for both sides, so that the server sends one update for a move, as Turnstone sends one reply. */
export class Table {
  /** The moves whose update has arrived. */
  moves = 0;
  #matchID = "";
  #stateID = 0;
  #socket;

  /** @param {number} port */
  constructor(port) {
    this.#socket = io(`http://127.0.0.1:${port}/breakthrough`, { transports: ["websocket"], forceNew: true });
    this.#socket.once("connect", () => this.#deal());
    this.#socket.on("sync", (_matchID, { state }) => this.#move(state));
    this.#socket.on("update", (_matchID, state) => this.#moved(state));
  }

  close() {
    this.#socket.off().close();
  }

  /** Asking for an unknown match creates it, which spares the server its lobby's calls and its credential checks. */
  #deal() {
    this.#matchID = randomUUID();
    this.#socket.emit("sync", this.#matchID, null, null, 2);
  }

  /** @param {State} state */
  #move({ G, ctx, _stateID }) {
    const playerID = ctx.currentPlayer;
    const moves = legalMoves(G.board, sideOf(playerID));
    const args = moves[Math.floor(Math.random() * moves.length)];
    const action = { type: "MAKE_MOVE", payload: { type: "step", args, playerID } };
    this.#stateID = _stateID;
    this.#socket.emit("update", action, _stateID, this.#matchID, playerID);
  }

  /** @param {State} state */
  #moved(state) {
    // An invalid move gets an update too, with the state as it was.
    if (state._stateID !== this.#stateID + 1) throw new Error("boardgame.io refused a move");
    this.moves += 1;
    if (state.ctx.gameover) this.#deal();
    else this.#move(state);
  }
}
