/** @import { Content } from "../ui/dom.js" */
/** @import { Page } from "../router.js" */

import { isMyTurn, isPending, myChallenges, myGames, runningGames } from "../activity.js";
import { call } from "../api/call.js";
import { reachable } from "../api/connection.js";
import { isMe, isRegistered, me } from "../api/login.js";
import { every } from "../api/wait.js";
import { boardPicture } from "../board/board.js";
import { lastPlayed } from "../board/position.js";
import { challengeButtons, gameTable } from "../game/lists.js";
import { colorOf, opponentIn } from "../game/sides.js";
import { isShutOut, mayStartGames } from "../site.js";
import { tournamentList } from "../tournament/summary.js";
import { fill, h, link, patch } from "../ui/dom.js";
import { playerName, span } from "../ui/format.js";
import { empty, loading, page, section } from "../ui/layout.js";
import { findVariant, termsText, variantName } from "../variants.js";

const REDRAW_MS = 15_000;

/** @param {Api.Game} game */
function gameCard(game) {
  const viewer = colorOf(game);
  const secondsLeft = Math.max(Date.parse(game.clocks?.deadline ?? "") - Date.now(), 0) / 1000;
  const label = variantName(game.variant);
  const position = { position: game.position, lastMove: lastPlayed(game.moves) };
  return h(
    "a.game-card",
    { href: `/game/${game.id}` },
    findVariant(game.variant) ? boardPicture({ variant: game.variant, viewer, label }, position) : h("p", label),
    h("b", playerName(opponentIn(game))),
    h("small", game.clocks?.paused ? "Clock stopped" : `${span(secondsLeft)} left`),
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
  return [
    cards("Your turn", running.filter(isMyTurn)),
    cards(
      "Their turn",
      running.filter((game) => !isMyTurn(game)),
    ),
  ];
}

/** @param {Api.Challenge} challenge */
function challengeItem(challenge) {
  const title = isMe(challenge.challenger)
    ? ["To ", challenge.opponent ? playerName(challenge.opponent) : "anyone"]
    : ["From ", playerName(challenge.challenger)];
  return h(
    "li",
    h("div", link(`/challenge/${challenge.id}`, title), h("small", termsText(challenge))),
    challengeButtons(challenge),
  );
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

async function invitationSection() {
  const { tournaments = [] } = await call("Tournament/ListTournaments", {
    playerId: me()?.id,
    status: "TOURNAMENT_STATUS_OPEN",
    pageSize: 100,
  });
  const invited = tournaments.filter(({ myEntryStatus }) => myEntryStatus === "ENTRY_STATUS_INVITED");
  return invited.length > 0 && section("Tournament invitations", tournamentList(invited));
}

/**
 * A part that fills in when it can, so that the games show even while its service is down.
 * @param {Promise<Content>} part
 */
function whenReady(part) {
  const box = h("div");
  part.then((content) => fill(box, content)).catch(() => undefined);
  return box;
}

/** @type {Page} */
export async function games({ signal }) {
  const [tickets, invitations] = [whenReady(ticketSection()), isRegistered() && whenReady(invitationSection())];
  const finished = isShutOut()
    ? undefined
    : await gameTable(
        { playerId: me()?.id, filter: "GAME_FILTER_FINISHED" },
        "Your finished games will be listed here.",
      );
  const [challenges, running] = [h("div"), h("div")];
  const drawRunning = () => patch(running, runningSections());
  /** @type {number | undefined} */
  let endedCount;
  myGames.follow((all) => {
    drawRunning();
    const count = all?.filter((game) => game.outcome).length;
    if (endedCount !== undefined && count !== endedCount) finished?.reload();
    endedCount = count;
  }, signal);
  every(REDRAW_MS, signal, () => reachable.get() && drawRunning());
  myChallenges.follow((all = []) => {
    const pending = all.filter(isPending);
    patch(challenges, pending.length > 0 && section("Challenges", h("ul.items", pending.map(challengeItem))));
  }, signal);
  return page("Your games", challenges, running, tickets, invitations, finished && section("Finished", finished));
}
