// The status or the result, and what a player can do besides moving.
/** @import { Board } from "../board/board.js" */
/** @import { Match, MatchState } from "./match.js" */

import { isMyTurn, myChallenges, myGames } from "../activity.js";
import { button, row } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { ratingDifference } from "../ui/format.js";
import { createAgainButtons } from "./again.js";
import { nextButton } from "./next.js";
import { declinedText, offerPrompt, runningButtons } from "./offers.js";
import { statusText } from "./status.js";
import { drawStakeText, resultFor } from "./words.js";

/** @type {Record<string, string | undefined>} */
const HEADLINES = { Won: "You won", Lost: "You lost", Drawn: "A draw" };

/**
 * Such as "You won, +165".
 * @param {MatchState} state
 * @param {string} result
 */
function headline({ game, ratingChange }, result) {
  const words = HEADLINES[result];
  return words && [words, ratingChange && !game.annulled && [", ", ratingDifference(ratingChange)]];
}

/**
 * @param {Match} match
 * @param {Board} board
 * @param {HTMLElement} claim It stands beside the status, where a phone shows it without scrolling.
 * @param {AbortSignal} signal
 */
export function createActions(match, board, claim, signal) {
  const [title, status, confirmation] = [
    h("p.headline"),
    h("p.status"),
    h("div.confirmation", { "aria-live": "polite" }),
  ];
  const card = h("div.standing", title, status, confirmation, claim);
  const stake = h("p.stake");
  const prompts = h("div", { "aria-live": "polite" });
  const buttons = row();
  const againButtons = createAgainButtons(match.gameId, draw);
  /** @type {Api.Game | undefined} */
  let lastRunning;

  function confirmButtons() {
    const send = () => {
      const { pending } = match.state.get();
      return pending && match.send(pending.move);
    };
    return [button("Confirm move", send, "primary"), button("Cancel", () => match.update({ pending: undefined }))];
  }

  /** @param {MatchState} state A move that is held up matters more. */
  const premoveRemark = ({ premove, pending }) =>
    premove && !pending?.isSlow ? [`Premove: ${premove}. `, button("Cancel", () => match.setPremove())] : undefined;

  function draw() {
    const state = match.state.get();
    const { game, pending } = state;
    const { myColor } = match;
    if (!game.outcome) lastRunning = game;
    patch(status, board.remark.get() ?? premoveRemark(state) ?? statusText(state, myColor, lastRunning));
    status.classList.toggle("urgent", isMyTurn(game) && !pending?.sent);
    patch(stake, game.drawFavors && !game.outcome?.winner && drawStakeText(game));
    if (game.outcome) card.dataset.result = myColor ? resultFor(game.outcome, myColor) : "Over";
    if (!myColor) return;
    patch(title, headline(state, card.dataset.result ?? ""));
    patch(confirmation, pending?.sent === false && confirmButtons());
    const declined = declinedText(state);
    patch(
      prompts,
      declined && h("p.declined", declined),
      game.offers?.map((offer) => offerPrompt(match, game, offer)),
    );
    patch(buttons, nextButton(game), game.outcome ? againButtons(game) : runningButtons(match, game));
  }

  for (const store of [match.state, board.remark, myGames, myChallenges]) store.follow(draw, signal);
  return h("div.actions", card, stake, prompts, buttons);
}
