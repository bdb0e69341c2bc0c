/** @import { Page } from "../router.js" */
/** @import { Match } from "../game/match.js" */
import { arrivals } from "../activity.js";
import { call } from "../api/call.js";
import { isRegistered, login } from "../api/login.js";
import { createBoard } from "../board/board.js";
import { createMoveList } from "../board/move-list.js";
import { createActions } from "../game/actions.js";
import { createAttendance } from "../game/attendance.js";
import { createChat } from "../game/chat.js";
import { contestClaims, createClaim } from "../game/claim.js";
import { loadGame } from "../game/load.js";
import { createMatch, viewOf } from "../game/match.js";
import { soundButton, soundOut } from "../game/match-sounds.js";
import { autoNextChoice } from "../game/next.js";
import { createNotes } from "../game/notes.js";
import { createPlans } from "../game/plans.js";
import { createReview } from "../game/review.js";
import { createSeat } from "../game/seat.js";
import { BLACK, isComputer, opponentIn, opposite, plyOf, WHITE } from "../game/sides.js";
import { returningHere } from "../gate.js";
import { gameButton } from "../moderation/game-button.js";
import { adminLink } from "../moderation/links.js";
import { reportForm } from "../report.js";
import { isShutOut, mayRegister, settings } from "../site.js";
import { download, row } from "../ui/controls.js";
import { fill, h, link, patch } from "../ui/dom.js";
import { playerName, secondsOf } from "../ui/format.js";
import { disclosure, facts } from "../ui/layout.js";
import { messageOf } from "../ui/notices.js";
import { holdPageWhile } from "../ui/unsaved.js";
import { loadVariants, termsText, variantInfo } from "../variants.js";

/** @param {Api.Game} game */
function exportLink({ id: gameId, variant }) {
  const name = `turnstone-${gameId}.${variantInfo(variant).recordExtension}`;
  /** @param {Event} event A link carries no token, which a private site asks for. */
  async function onclick(event) {
    if (!settings().isPrivate) return;
    event.preventDefault();
    download(name, [(await call("Record/ExportGame", { gameId })).document.text ?? ""]);
  }
  return h("a", { href: `/game.pgn?game_id=${gameId}`, download: name, onclick }, "Export");
}

/** @param {Match} match */
function createLinks({ state }) {
  const element = h("p.game-links");
  state.follow(({ game, past }) => {
    const links = facts(
      game.origin === "ORIGIN_LADDER" && link(`/ladders/${game.originId}`, "Ladder"),
      game.origin === "ORIGIN_TOURNAMENT" && link(`/tournaments/${game.originId}`, "Tournament"),
      link(`/analysis?game=${game.id}${past ? `&ply=${past.ply}` : ""}`, "Analyse"),
      exportLink(game),
      link(`/rules/${variantInfo(game.variant).code}`, "Rules"),
    );
    patch(element, links);
  });
  return element;
}

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
function reviewCorner({ state, stepTo, update }, signal) {
  const element = h("div", { hidden: true });
  /** @type {import("../game/review.js").Viewer} */
  const viewer = {
    stepTo,
    followPly: (listener) => state.follow(({ game, past }) => listener(past?.ply ?? plyOf(game))),
    onReview: (review) => update({ review }),
  };
  let hasEnded = false;
  state.follow(({ game }) => {
    if (hasEnded || !game.outcome) return;
    hasEnded = true;
    fill(element, createReview(game, viewer, signal));
    element.hidden = !element.hasChildNodes();
  });
  return element;
}

/**
 * The chat, or why there is none. A guest may register during the game.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
function chatCorner({ gameId, state }, signal) {
  const element = h("div");
  /** @type {HTMLDetailsElement | undefined} */
  let chat;
  state.follow(({ game }) => {
    if (chat) return;
    const opponent = opponentIn(game);
    if (isComputer(opponent)) return patch(element, h("p.muted", "The computer does not chat."));
    if (opponent?.kind === "PLAYER_KIND_GUEST")
      return patch(element, h("p.muted", "There is no chat, since your opponent is a guest and could not read it."));
    const mayInterrupt = () => game.speed === "SPEED_SLOW" || Boolean(state.get().game.outcome);
    chat = disclosure("Chat", createChat(gameId, opponent, mayInterrupt, signal));
    chat.open = opponent?.kind === "PLAYER_KIND_HUMAN";
    fill(element, chat);
  });
  return element;
}

/**
 * Chat and notes, which only the players have.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
function privateCorner(match, signal) {
  if (!match.myColor) return undefined;
  // The board does not wait for them.
  const notes = disclosure("Notes");
  createNotes(match.gameId).then(
    (form) => notes.append(form),
    (error) => notes.append(h("p.muted", messageOf(error))),
  );
  if (!isRegistered())
    return [
      notes,
      mayRegister() &&
        h(
          "p.muted",
          "You play as a guest. ",
          link(returningHere("/register"), "Choose a name"),
          " to keep your games, chat and earn a rating.",
        ),
    ];
  const opponent = opponentIn(match.state.get().game);
  return [chatCorner(match, signal), notes, !isComputer(opponent) && reportForm(opponent, { gameId: match.gameId })];
}

/** @param {Match} match */
function adminCorner({ state }) {
  const body = h("div");
  state.follow(({ game }) =>
    patch(
      body,
      h("p", "Moderate ", adminLink(game.black), " or ", adminLink(game.white), "."),
      row(gameButton(game, { end: "End this game", annul: "Annul this game" })),
    ),
  );
  return disclosure("For admins", body);
}

/** @type {Page} */
export async function game({ key: gameId, signal }) {
  const first = await loadGame(gameId);
  await loadVariants(first.variant);
  const { variant, name, goal } = variantInfo(first.variant);
  const match = createMatch(first, signal, arrivals.get(first));
  const { myColor } = match;
  const board = createBoard({
    variant,
    label: "Board",
    viewer: myColor,
    onMove: match.play,
    onPremove: match.setPremove,
  });
  // After a move by pointer, the board does not have the keys.
  addEventListener("keydown", ({ key }) => key === "Escape" && match.setPremove(), { signal });
  soundOut(match, signal);
  const attendance = createAttendance(match, signal);
  contestClaims(match, signal);
  holdPageWhile(() => board.isMidChain() || match.state.get().pending?.sent === false, signal);
  const [black, white] = /** @type {const} */ ([BLACK, WHITE]).map((color) =>
    createSeat(match, color, signal, myColor && color !== myColor && attendance.opponent),
  );
  const [far, near] = [h("div.far-seat"), h("div.near-seat")];

  function seatPlayers() {
    fill(far, board.viewer() === BLACK ? white : black);
    fill(near, board.viewer() === BLACK ? black : white);
  }
  function flip() {
    board.turnTo(opposite(board.viewer()));
    seatPlayers();
  }
  seatPlayers();

  const onFlip = board.canFlip ? flip : undefined;
  const moveList = createMoveList({ startPosition: first.startPosition, signal, onSelect: match.stepTo, onFlip });
  match.state.follow((state) => {
    board.show(viewOf(state));
    const notes = { review: state.review, times: state.game.moveTimes?.map(secondsOf) };
    moveList.show(state.game.moves ?? [], state.past?.ply ?? plyOf(state.game), notes);
  });

  return h(
    "div.table.match",
    h("p.goal", h("b", name), " ", goal),
    h("div.stage", far, board, near),
    h(
      "div.panel",
      h(
        "div.panel-head",
        h("h1", playerName(first.black), " v ", playerName(first.white)),
        h("p.muted", termsText(first), attendance.watchers),
        soundButton(signal),
      ),
      createActions(match, board, createClaim(match, attendance, signal), signal),
      createPlans(match, signal),
      moveList,
      autoNextChoice(match, signal),
      reviewCorner(match, signal),
      !isShutOut() && createLinks(match),
      privateCorner(match, signal),
      login.get().admin && adminCorner(match),
    ),
  );
}
