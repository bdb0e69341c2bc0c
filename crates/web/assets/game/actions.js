// What a player can do besides moving.
/** @import { Board } from "../board/board.js" */
/** @import { Match, MatchState } from "./match.js" */

import { isMyTurn, isPending, myChallenges, myGames, runningGames } from "../activity.js";
import { call, newId } from "../api/call.js";
import { isMe } from "../api/login.js";
import { PASS, sideToMove } from "../board/position.js";
import { navigate } from "../router.js";
import { isOffered as isOnOffer, mayStartGames } from "../site.js";
import { button, guardedButton, linkButton, row } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";
import { clockFace, MINUTE, secondsOf } from "../ui/format.js";
import { withGame } from "../variants.js";
import { secondsOnClock, secondsToDeadline } from "./seat.js";
import { colorName, plyOf } from "./sides.js";
import { drawStakeText, outcomeText, passText, sentences } from "./words.js";

/**
 * An abort's outcome gives no cause, but one that came at the deadline was the clock's.
 * @param {Api.Game} game
 * @param {Api.Game} lastRunning
 */
const missedFirstMove = (game, lastRunning) =>
  game.outcome?.reason === "END_REASON_ABORTED" &&
  plyOf(game) === plyOf(lastRunning) &&
  Date.parse(game.endTime ?? "") >= Date.parse(lastRunning.clocks?.deadline ?? "");

/**
 * Says how long the first move may take, if that is less than the clock holds.
 * @param {Api.Game} game
 */
function firstMoveText(game) {
  const shortfall = Math.round(secondsOnClock(game, game.turn) - secondsToDeadline(game));
  const { fischer } = game.timeControl ?? {};
  if (!fischer || plyOf(game) >= 2 || shortfall <= 0) return undefined;
  const seconds = Math.round(secondsOf(fischer.initial)) - shortfall;
  return `The first is due within ${seconds < 2 * MINUTE ? `${seconds} seconds` : clockFace(seconds)}.`;
}

/**
 * @param {MatchState} state
 * @param {Api.Color | undefined} myColor
 * @param {Api.Game | undefined} lastRunning
 */
export function statusText({ game, pending }, myColor, lastRunning) {
  if (lastRunning && missedFirstMove(game, lastRunning))
    return `The game was aborted: ${colorName(lastRunning.turn)} made no first move in time.`;
  if (game.outcome) return sentences(outcomeText(game), game.annulled && "An admin has annulled its rating change.");
  if (pending) return pending.sent ? "Sending your move…" : `Play ${pending.move}?`;
  const paused = game.clocks?.paused && "The clocks are stopped.";
  const pass = game.moves?.at(-1) === PASS && passText(game.position, myColor);
  if (game.turn !== myColor) return sentences(pass, `${colorName(game.turn)} to move.`, paused);
  return sentences(
    pass,
    // The opponent may have moved again before the player could read of it.
    game.moves?.at(-2) === PASS && "You had no move, and passed.",
    "Your move.",
    game.captureRequired && "You must capture.",
    paused || firstMoveText(game),
  );
}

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
  const what = isDraw ? "a draw" : "a takeback";
  const decline = async () => accept(await send("Game/DeclineOffer", { gameId, offerId }));
  const agree = async () => accept(await send("Game/AcceptOffer", { gameId, offerId }));
  const content =
    offeredBy === myColor
      ? [h("p", `You propose ${what}.`), button("Withdraw", decline)]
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

/**
 * A button for a rematch, which leads to the new game once both agree.
 * @param {string} gameId
 */
function createRematch(gameId) {
  /** @type {string | undefined} */
  let awaitedId;

  async function ask() {
    const { challenge } = await call("Challenge/CreateRematch", { gameId, requestId: newId() });
    awaitedId = challenge.id;
    const latest = myChallenges.get()?.find(({ id }) => id === awaitedId);
    const nextId = challenge.gameId ?? latest?.gameId;
    if (nextId) await navigate(`/game/${nextId}`);
  }

  return () => {
    const rematches = myChallenges.get()?.filter((challenge) => challenge.rematchOfGameId === gameId) ?? [];
    const nextId = rematches.find(({ id }) => id === awaitedId)?.gameId;
    if (nextId) navigate(`/game/${nextId}`);
    const open = rematches.find(isPending);
    if (!open) return button("Rematch", ask);
    if (!isMe(open.challenger)) return button("Accept rematch", ask, "primary");
    awaitedId = open.id;
    return button("Cancel rematch", () => call("Challenge/CancelChallenge", { challengeId: open.id }));
  };
}

/**
 * @param {Match} match
 * @param {Board} board
 * @param {AbortSignal} signal
 */
export function createActions(match, board, signal) {
  const status = h("p.status");
  const stake = h("p.stake");
  const prompts = h("div", { "aria-live": "polite" });
  const buttons = row();
  const rematchButton = createRematch(match.gameId);
  const cancel = () => match.update({ pending: undefined });
  /** @type {Api.Game | undefined} */
  let lastRunning;

  function confirmation() {
    const send = () => {
      const { pending } = match.state.get();
      return pending && match.send(pending.move);
    };
    return h("div.prompt", button("Confirm move", send, "primary"), button("Cancel", cancel));
  }

  /** @param {Api.Game} game */
  function nextGameButton(game) {
    const next = runningGames().find((other) => other.id !== game.id && isMyTurn(other));
    const isFree = game.outcome || (game.speed === "SPEED_SLOW" && !isMyTurn(game));
    return next && isFree && linkButton(`/game/${next.id}`, "Next game", "primary");
  }

  /** @param {Api.Game} game */
  function againButtons({ variant }) {
    if (!mayStartGames()) return undefined;
    if (!isOnOffer(variant)) return linkButton("/play", "New game");
    return [rematchButton(), linkButton(withGame("/play", variant), "New game")];
  }

  function draw() {
    const state = match.state.get();
    const { game, pending } = state;
    if (!game.outcome) lastRunning = game;
    patch(status, board.remark.get() ?? statusText(state, match.myColor, lastRunning));
    status.classList.toggle("urgent", isMyTurn(game));
    patch(stake, game.drawFavors && !game.outcome?.winner && drawStakeText(game));
    if (!match.myColor) return;
    patch(
      prompts,
      pending?.sent === false && confirmation(),
      game.offers?.map((offer) => offerPrompt(match, game, offer)),
    );
    patch(buttons, nextGameButton(game), game.outcome ? againButtons(game) : runningButtons(match, game));
  }

  for (const store of [match.state, board.remark, myGames, myChallenges]) store.follow(draw, signal);
  return h("div.actions", status, stake, prompts, buttons);
}
