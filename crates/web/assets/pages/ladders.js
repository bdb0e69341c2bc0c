/** @import { Page } from "../router.js" */

import { call } from "../api/call.js";
import { isMe, isRegistered, login, me } from "../api/login.js";
import { ApiError } from "../api/transport.js";
import { every } from "../api/wait.js";
import { admits, connectCommand, entrantsText, unratedNote } from "../entrants.js";
import { challengeRung } from "../game/start.js";
import { accountButton } from "../gate.js";
import { removeFromLadder } from "../moderation/competitions.js";
import { ifStillHere, refresh } from "../router.js";
import { isOffered } from "../site.js";
import { button, guardedButton, linkButton, row } from "../ui/controls.js";
import { h, link, patch } from "../ui/dom.js";
import { date, enumText, playerLink, playerName, plural, secondsOf, span, timeControlText } from "../ui/format.js";
import { facts, lead, page, section, table, tableRow } from "../ui/layout.js";
import { asTable, paged } from "../ui/paging.js";
import { variantName } from "../variants.js";

const REFRESH_MS = 10_000;

/** @param {Api.Ladder} ladder */
const summary = ({ variant, timeControl, entrants, playerCount, myRank }) =>
  facts(
    variantName(variant),
    timeControlText(timeControl),
    entrantsText(entrants),
    plural(playerCount, "player"),
    myRank !== undefined && h("b", `You are on rung ${myRank}`),
  );

/** @type {Page} */
export async function ladders() {
  const { ladders: all = [] } = await call("Ladder/ListLadders", {});
  return page(
    "Ladders",
    lead("Join at the bottom and challenge those above you. Win, and you move to just above them."),
    h(
      "ul.items",
      all
        .filter(({ variant, myRank }) => isOffered(variant) || myRank)
        .map((ladder) =>
          h("li", h("div", h("a.title", { href: `/ladders/${ladder.id}` }, ladder.name), h("small", summary(ladder)))),
        ),
    ),
  );
}

/** @param {Api.Ladder} ladder */
function membershipButton({ id: ladderId, variant, entrants, myRank }) {
  if (!admits(entrants) || (!myRank && !isOffered(variant))) return undefined;
  if (!isRegistered()) return accountButton("to join");
  if (!myRank)
    return button(
      "Join the ladder",
      () => call("Ladder/JoinLadder", { ladderId }).then(ifStillHere(refresh)),
      "primary",
    );
  return guardedButton("Leave the ladder", "You will lose your rung.", () =>
    call("Ladder/LeaveLadder", { ladderId }).then(ifStillHere(refresh)),
  );
}

/**
 * @param {string} ladderId
 * @param {Api.Rung} rung
 */
function rungAction(ladderId, { player, canChallenge, obstacle, obstacleText }) {
  if (isMe(player)) return h("b", "You");
  if (!canChallenge)
    return obstacle !== "OBSTACLE_NOT_ON_LADDER" && obstacle !== "OBSTACLE_NOT_ABOVE" && h("small", obstacleText);
  return button("Challenge", () => challengeRung({ ladderId, opponentId: player?.id }));
}

/**
 * A link to each running game, which names the opponent if their rung is on show too.
 * @param {Api.Rung} rung
 * @param {Api.Rung[]} rungs
 */
const gameLinks = ({ rank, gameIds = [] }, rungs) =>
  gameIds.map((gameId) => {
    const opponent = rungs.find((other) => other.rank !== rank && other.gameIds?.includes(gameId))?.player;
    return h("small", link(`/game/${gameId}`, "Playing ", opponent ? playerName(opponent) : "a game"));
  });

/** @type {Partial<Record<Api.RankEventKind, string>>} */
const EVENTS = {
  RANK_EVENT_KIND_HELD: "Kept your rung",
  RANK_EVENT_KIND_TIMED_OUT: "Taken off for running out of time",
  RANK_EVENT_KIND_IDLED_OUT: "Taken off for not playing",
  RANK_EVENT_KIND_REMOVED: "Removed by an admin",
};

/** @param {Api.RankEvent} event */
function eventText({ kind, challenger, defender }) {
  const plain = (kind && EVENTS[kind]) ?? enumText(kind, "KIND");
  if (!challenger || !defender) return [plain];
  if (kind === "RANK_EVENT_KIND_CLIMBED") return ["Climbed by beating ", playerName(defender)];
  if (kind === "RANK_EVENT_KIND_OVERTAKEN")
    return ["Overtaken by ", playerName(challenger), ", who beat ", isMe(defender) ? "you" : playerName(defender)];
  return [plain, " against ", playerName(isMe(challenger) ? defender : challenger)];
}

/** @param {string} ladderId */
function history(ladderId) {
  const draw = asTable(["Date", "Event", "Rung"], (/** @type {Api.RankEvent} */ event) => [
    date(event.createTime),
    event.gameId ? link(`/game/${event.gameId}`, eventText(event)) : eventText(event),
    event.rank,
  ]);
  return paged(
    "Ladder/ListRankEvents",
    { ladderId, pageSize: 10 },
    (reply) => reply.events,
    draw,
    "Nothing yet. Join, and your climb is recorded here.",
  );
}

/** @param {Api.LadderRules} rules */
const rulesText = ({ reach, maxOutgoing, maxIncoming, repeatWait, idleLimit }) =>
  `You may challenge up to ${plural(reach, "rung")} above you, and a challenge starts a rated game at once. You can have ${plural(maxOutgoing, "game")} as challenger and ${maxIncoming} as defender. Two players meet again after ${span(secondsOf(repeatWait))} at the earliest. Running out of time, or ${span(secondsOf(idleLimit))} without a game, takes you off.`;

/** @type {Page} */
export async function ladder({ key: ladderId, query, signal }) {
  async function read() {
    const listed = (await call("Ladder/ListLadders", {})).ladders?.find(({ id }) => id === ladderId);
    if (!listed) throw new ApiError({ code: "not_found", message: "There is no such ladder." });
    return listed;
  }
  const found = await read();
  const isFarDown = (found.myRank ?? 0) > (found.rules?.reach ?? 0) + 1;
  const nearPlayerId = isFarDown && !query.has("top") ? me()?.id : undefined;
  /** @type {(rung: Api.Rung, index: number, rungs: Api.Rung[]) => HTMLElement} */
  const drawRung = (rung, _, rungs) =>
    tableRow([
      rung.rank,
      [playerLink(rung.player), gameLinks(rung, rungs)],
      row(
        isOffered(found.variant) && rungAction(ladderId, rung),
        login.get().admin && !isMe(rung.player) && button("Remove", () => removeFromLadder(found, rung.player)),
      ),
    ]);
  const [rungs, events] = await Promise.all([
    paged(
      "Ladder/ListRungs",
      { ladderId, nearPlayerId },
      (reply) => reply.rungs,
      (all) => table(["Rung", "Player", ""], all.map(drawRung)),
      "Nobody is on this ladder. The first to join takes the top rung.",
    ),
    isRegistered() && admits(found.entrants) ? history(ladderId) : undefined,
  ]);
  const head = lead(summary(found));
  const joinedAtFirst = Boolean(found.myRank);

  async function update() {
    const latest = await read();
    // The buttons depend on it.
    if (Boolean(latest.myRank) !== joinedAtFirst) return signal.aborted || refresh();
    patch(head, summary(latest));
    return Promise.all([rungs.reload(), events?.reload()]);
  }
  every(REFRESH_MS, signal, () => document.hidden || update().catch(() => {}));

  return page(
    found.name,
    head,
    h("p.muted", rulesText(found.rules ?? {}), " ", unratedNote(found.entrants)),
    !isOffered(found.variant) && h("p.warning", "This site does not offer this game at the moment."),
    connectCommand(found.entrants, "ladder", ladderId),
    row(
      membershipButton(found),
      isFarDown && (nearPlayerId ? linkButton("?top", "Show the top") : linkButton(location.pathname, "Show my reach")),
    ),
    rungs,
    events && section("Your history", events),
  );
}
