// Draws, takebacks and giving up.
/** @import { Match, MatchState } from "./match.js" */
import { call, newId } from "../api/call.js";
import { PASS, sideToMove } from "../board/position.js";
import { button, guardedButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { noteWithdrawal } from "./declined.js";
import { colorName, opposite, plyOf } from "./sides.js";
import { drawStakeText, offerText } from "./words.js";

/**
 * A button that leads to a draw. It asks first if that would put someone out of a knockout.
 * @param {Api.Game} game
 * @param {string} label
 * @param {() => unknown} action
 * @param {"primary"} [look]
 */
const drawButton = (game, label, action, look) =>
  game.drawFavors ? guardedButton(label, drawStakeText(game), action) : button(label, action, look);

/**
 * @param {Match} match
 * @param {Api.Game} game
 * @param {Api.Offer} offer
 * @param {typeof call} [send]
 */
export function offerPrompt({ gameId, myColor, accept }, game, { id: offerId, kind, offeredBy }, send = call) {
  const isDraw = kind === "OFFER_KIND_DRAW";
  const what = offerText(kind);
  const decline = async () => accept(await send("Game/DeclineOffer", { gameId, offerId }));
  const agree = async () => accept(await send("Game/AcceptOffer", { gameId, offerId }));
  function withdraw() {
    noteWithdrawal(gameId, offerId);
    return decline();
  }
  const content =
    offeredBy === myColor
      ? [h("p", `You propose ${what}.`), button("Withdraw", withdraw)]
      : [
          h("p", `${colorName(offeredBy)} proposes ${what}.`),
          isDraw ? drawButton(game, "Accept", agree, "primary") : button("Accept", agree, "primary"),
          button("Decline", decline),
        ];
  return h("div.prompt", content);
}

/**
 * @param {Match} match
 * @param {Api.Game} game
 * @param {typeof call} [send]
 */
export function runningButtons({ gameId, myColor, accept }, game, send = call) {
  /** @param {"Game/AbortGame" | "Game/Resign" | "Game/OfferDraw" | "Game/OfferTakeback"} method */
  const request = (method) => async () => accept(await send(method, { gameId, requestId: newId() }));
  /** @param {Api.OfferKind} kind */
  const isOffered = (kind) => game.offers?.some((offer) => offer.kind === kind);
  const myFirstPly = sideToMove(game.startPosition) === myColor ? 0 : 1;
  const hasMoved = game.moves?.some((move, ply) => ply % 2 === myFirstPly && move !== PASS);
  return [
    !game.rated && hasMoved && !isOffered("OFFER_KIND_TAKEBACK") && button("Take back", request("Game/OfferTakeback")),
    !isOffered("OFFER_KIND_DRAW") && drawButton(game, "Offer draw", request("Game/OfferDraw")),
    game.abortable && plyOf(game) < 2
      ? button("Abort", request("Game/AbortGame"))
      : guardedButton("Resign", "Give this game up?", request("Game/Resign")),
  ];
}

/** @param {MatchState} state */
export function declinedText({ game, declined }) {
  if (!declined || game.outcome || game.offers?.some(({ kind }) => kind === declined.kind)) return undefined;
  return `${colorName(opposite(declined.offeredBy))} declined ${offerText(declined.kind)}.`;
}
