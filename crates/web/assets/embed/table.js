// What the frame shows: the board, both seats, and a bar with the status and a player's buttons.
/** @import { Match } from "../game/match.js" */
import { login } from "../api/login.js";
import { createBoard } from "../board/board.js";
import { contestClaims } from "../game/claim.js";
import { createMatch, viewOf } from "../game/match.js";
import { declinedText, offerPrompt, runningButtons } from "../game/offers.js";
import { createSeat } from "../game/seat.js";
import { opposite } from "../game/sides.js";
import { statusText } from "../game/status.js";
import { sentences } from "../game/words.js";
import { createStore } from "../store.js";
import { fill, h, patch } from "../ui/dom.js";
import { callAsPlayer } from "./tokens.js";

/**
 * An offer takes the buttons' place, so that the board keeps its size.
 * @param {Match} match
 */
function controlsOf(match) {
  const { game } = match.state.get();
  if (!match.myColor || game.outcome) return undefined;
  const offer = game.offers?.find(({ offeredBy }) => offeredBy !== match.myColor) ?? game.offers?.[0];
  return offer ? offerPrompt(match, game, offer, callAsPlayer) : runningButtons(match, game, callAsPlayer);
}

/** @param {Api.Game} first */
export function createTable(first) {
  const game = createStore(first);
  /** @type {Match | undefined} */
  let current;
  let following = new AbortController();
  /** @type {Api.Game | undefined} */
  let lastRunning;
  const board = createBoard({ variant: first.variant, label: "Board", onMove: (move) => current?.play(move) });
  const [far, near] = [h("div.far-seat"), h("div.near-seat")];
  const [status, controls] = [h("p.status"), h("div.controls", { "aria-live": "polite" })];

  /** @param {Match} match */
  function draw(match) {
    const state = match.state.get();
    const { myColor } = match;
    if (!state.game.outcome) lastRunning = state.game;
    const awaitsToken = myColor && !login.get().token && !state.game.outcome;
    patch(
      status,
      awaitsToken
        ? "Signing you in again…"
        : (board.remark.get() ?? sentences(declinedText(state), statusText(state, myColor, lastRunning))),
    );
    status.classList.toggle("urgent", Boolean(myColor) && state.game.turn === myColor);
    patch(controls, controlsOf(match));
    game.set(state.game);
  }

  // A match's stream dies with its token, so each login gets a new one. The board stays, with any piece in hand.
  login.follow(() => {
    following.abort();
    following = new AbortController();
    const { signal } = following;
    const earlier = current?.state.get();
    const match = createMatch(game.get(), signal);
    current = match;
    // The player may have had the game open on the site, and left it there.
    contestClaims(match, signal);
    if (earlier) match.update({ receivedAt: earlier.receivedAt, cutOffAt: earlier.cutOffAt });
    const viewer = match.myColor ?? board.viewer();
    if (viewer !== board.viewer()) board.turnTo(viewer);
    fill(far, createSeat(match, opposite(viewer), signal));
    fill(near, createSeat(match, viewer, signal));
    match.state.follow((state) => board.show(viewOf(state)), signal);
    for (const store of [match.state, board.remark]) store.follow(() => draw(match), signal);
  });

  return { element: h("div.embedded", far, h("div.fit", board), near, h("div.actions", status, controls)), game };
}
