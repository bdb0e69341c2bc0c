/** @import { Content } from "../ui/dom.js" */
/** @import { Page } from "../router.js" */

import {
  isMyTurn,
  isPending,
  myChallenges,
  myGames,
  myInvitations,
  offerToMe,
  readInvitations,
  readUnreadChats,
  runningGames,
  unreadChats,
} from "../activity.js";
import { call } from "../api/call.js";
import { reachable } from "../api/connection.js";
import { isMe, me } from "../api/login.js";
import { every } from "../api/wait.js";
import { boardPicture } from "../board/board.js";
import { lastPlayed } from "../board/position.js";
import { challengeButtons, gameTable } from "../game/lists.js";
import { BLACK, colorOf, isComputer, opponentIn, plyOf } from "../game/sides.js";
import { isWeekendIn } from "../game/weekend.js";
import { offerText } from "../game/words.js";
import { notificationOffer } from "../push/offer.js";
import { isShutOut, mayStartGames } from "../site.js";
import { tournamentList } from "../tournament/summary.js";
import { fill, h, link, patch } from "../ui/dom.js";
import { playerName, span } from "../ui/format.js";
import { empty, loading, page, section } from "../ui/layout.js";
import { findVariant, termsText, variantName } from "../variants.js";

const REDRAW_MS = 15_000;

/** @param {Api.Game} game */
function timeText(game) {
  const { paused, deadline = "", blackVacationEndTime, whiteVacationEndTime } = game.clocks ?? {};
  if (isWeekendIn(game, Date.now())) return "Weekend pause";
  // The weekend that stopped the clock may have ended since this copy came.
  const isAway = game.turn === BLACK ? blackVacationEndTime : whiteVacationEndTime;
  if (paused && (isAway || !isWeekendIn(game))) return "Clock stopped";
  return `${span(Math.max(Date.parse(deadline) - Date.now(), 0) / 1000)} left`;
}

/** @param {Api.Game} game */
function gameCard(game) {
  const viewer = colorOf(game);
  const label = variantName(game.variant);
  const position = { position: game.position, lastMove: lastPlayed(game.moves) };
  const [info, offer] = [findVariant(game.variant), offerToMe(game)];
  return h(
    "a.game-card",
    { href: `/game/${game.id}` },
    info && boardPicture({ variant: game.variant, viewer, label: "Board" }, position),
    h("b", playerName(opponentIn(game))),
    h("small", timeText(game)),
    offer && h("small.offered", `Proposes ${offerText(offer.kind)}`),
    h("small.card-goal", h("b", label), " ", info?.goal),
  );
}

/**
 * @param {string} title
 * @param {Api.Game[]} games
 */
const cards = (title, games) => games.length > 0 && section(title, h("div.game-cards", games.map(gameCard)));

function runningSections() {
  if (!myGames.get()) return loading();
  const running = runningGames();
  if (!running.length && !mayStartGames()) return empty("No game is running. New ones need an account.");
  if (!running.length)
    return empty(
      "No game is running. ",
      link("/play", "Find an opponent"),
      " or ",
      link("/play/computer", "play the computer"),
      ".",
    );
  const theirs = running.filter((game) => !isMyTurn(game));
  return [
    cards("Your turn", running.filter(isMyTurn)),
    cards("Offers to answer", theirs.filter(offerToMe)),
    cards(
      "Their turn",
      theirs.filter((game) => !offerToMe(game)),
    ),
  ];
}

/** @param {Api.Challenge} challenge */
const wasDeclined = ({ status, challenger }) => status === "CHALLENGE_STATUS_DECLINED" && isMe(challenger);

/** @param {Api.Challenge} challenge */
function challengeItem(challenge) {
  const audience = challenge.unlisted ? "whoever has the link" : "anyone";
  const title = isMe(challenge.challenger)
    ? ["To ", challenge.opponent ? playerName(challenge.opponent) : audience]
    : ["From ", playerName(challenge.challenger)];
  return h(
    "li",
    h("div", link(`/challenge/${challenge.id}`, title), h("small", termsText(challenge))),
    wasDeclined(challenge) ? h("span.muted", "Declined") : challengeButtons(challenge),
  );
}

/** @param {Api.UnreadChat} chat */
function chatItem({ gameId, sender }) {
  const game = myGames.get()?.find(({ id }) => id === gameId);
  const detail = game && h("small", `${variantName(game.variant)}, after ${plyOf(game)} moves`);
  return h("li", h("div", link(`/game/${gameId}`, ["From ", playerName(sender)]), detail));
}

async function ticketSection() {
  const { tickets = [] } = await call("Matchmaking/ListTickets", { pageSize: 20 });
  const waiting = tickets.filter(({ status }) => status === "TICKET_STATUS_WAITING");
  return (
    waiting.length > 0 &&
    section(
      "Looking for an opponent",
      h(
        "ul.items",
        waiting.map((ticket) => h("li", link(`/match/${ticket.id}`, termsText(ticket)))),
      ),
    )
  );
}

/**
 * A part that fills in when it can, so that the games show even while its service is down.
 * @param {() => Promise<Content>} read
 */
function whenReady(read) {
  const element = h("div");
  const reload = () =>
    read().then(
      (content) => fill(element, content),
      () => undefined,
    );
  reload();
  return { element, reload };
}

/** @type {Page} */
export async function games({ signal }) {
  const tickets = whenReady(ticketSection);
  readInvitations();
  readUnreadChats();
  const finished = isShutOut()
    ? undefined
    : await gameTable(
        { playerId: me()?.id, filter: "GAME_FILTER_FINISHED" },
        "Your finished games will be listed here.",
      );
  const [challenges, invitations, chats, running] = [h("div"), h("div"), h("div"), h("div")];
  const offer = notificationOffer("Be told when it is your turn?", signal);
  function drawRunning() {
    patch(running, runningSections());
    offer.hidden = !runningGames().some((game) => game.speed === "SPEED_SLOW" && !isComputer(opponentIn(game)));
  }
  /** @type {number | undefined} */
  let endedCount;
  /** @type {number | undefined} */
  let gameCount;
  myGames.follow((all) => {
    drawRunning();
    // A search ends with a game.
    if (gameCount !== undefined && all && all.length > gameCount) tickets.reload();
    gameCount = all?.length;
    const count = all?.filter((game) => game.outcome).length;
    if (endedCount !== undefined && count !== endedCount) finished?.reload();
    endedCount = count;
  }, signal);
  every(REDRAW_MS, signal, () => {
    if (!reachable.get()) return;
    drawRunning();
    if (tickets.element.hasChildNodes()) tickets.reload();
  });
  myChallenges.follow((all = []) => {
    const listed = [...all.filter(isPending), ...all.filter(wasDeclined)];
    patch(challenges, listed.length > 0 && section("Challenges", h("ul.items", listed.map(challengeItem))));
  }, signal);
  myInvitations.follow(
    (invited) => patch(invitations, invited.length > 0 && section("Tournament invitations", tournamentList(invited))),
    signal,
  );
  function drawChats() {
    const unread = unreadChats.get();
    patch(chats, unread.length > 0 && section("Unread chat", h("ul.items", unread.map(chatItem))));
  }
  for (const store of [unreadChats, myGames]) store.follow(drawChats, signal);
  return page(
    "Your games",
    challenges,
    invitations,
    chats,
    running,
    offer,
    tickets,
    finished && section("Finished", finished),
  );
}
