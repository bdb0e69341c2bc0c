// What is going on, beside the games on the first page. Each panel fills in when it can, so none holds the page up.
/** @import { Content } from "../ui/dom.js" */
/** @import { IconName } from "../ui/icons.js" */
import { call } from "../api/call.js";
import { me } from "../api/login.js";
import { every } from "../api/wait.js";
import { challengeButtons } from "../game/lists.js";
import { listLiveGames } from "../game/live-games.js";
import { createMiniBoards } from "../game/mini-board.js";
import { colorOf } from "../game/sides.js";
import { puzzleLink, streakChip } from "../puzzle/summary.js";
import { isOffered, mayStartGames } from "../site.js";
import { titleOf } from "../tournament/summary.js";
import { fill, h, link, patch } from "../ui/dom.js";
import { dateTime, playerLink } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { facts } from "../ui/layout.js";
import { termsText, variantInfo } from "../variants.js";

const MOST_CHALLENGES = 4;
const REFRESH_MS = 6000;

/**
 * It is hidden until `load` finds something to show.
 * @param {IconName} sign
 * @param {Content} title
 * @param {(body: HTMLElement) => Promise<boolean>} load
 * @param {AbortSignal} [signal] With one, it stays fresh until then.
 */
function panel(sign, title, load, signal) {
  const body = h("div.stack");
  const element = h("section.card", { hidden: true }, h("h2", icon(sign), title), body);
  async function update() {
    element.hidden = !(await load(body).catch(() => !element.hidden));
  }
  update();
  if (signal) every(REFRESH_MS, signal, () => document.hidden || update());
  return element;
}

/** @param {Api.Challenge} challenge */
export const challengeItem = (challenge) =>
  h(
    "li",
    h(
      "div",
      playerLink(challenge.challenger),
      " ",
      h("span.rating", challenge.challengerRating),
      h(
        "small",
        facts(link(`/challenge/${challenge.id}`, termsText(challenge)), challenge.startPosition && "Special start"),
      ),
    ),
    challengeButtons(challenge),
  );

/**
 * `acceptable_only` needs a token. A visitor would accept as a new guest, who plays unrated and has no rating.
 * @param {Api.Challenge} challenge
 */
const mayAccept = ({ variant, rated, ratingRange }) =>
  isOffered(variant) && (me() || !(rated || ratingRange?.min || ratingRange?.max));

/** @param {AbortSignal} signal */
export function openChallenges(signal) {
  /** @param {HTMLElement} body */
  async function load(body) {
    const request = { pageSize: 30, acceptableOnly: Boolean(me()) };
    const open = (await call("Challenge/ListOpenChallenges", request)).challenges?.filter(mayAccept) ?? [];
    patch(
      body,
      open.length
        ? h("ul.items", open.slice(0, MOST_CHALLENGES).map(challengeItem))
        : h("p.muted", link("/play/new", "Post a challenge"), ", and the next to come by can take it up."),
    );
    return true;
  }
  return mayStartGames() && panel("players", link("/play/waiting-room", "Open challenges"), load, signal);
}

export const dailyPuzzle = () =>
  panel("puzzle", link("/puzzles", "Today’s puzzle"), async (body) => {
    const { variant, name } = variantInfo();
    const [{ puzzle }, record] = await Promise.all([
      call("Puzzle/GetDailyPuzzle", { variant }),
      me() && call("Puzzle/GetPuzzleRecord", {}),
    ]);
    fill(body, puzzleLink(puzzle), h("div.row", h("small", name), streakChip(record?.streak)));
    return true;
  });

/** @param {AbortSignal} signal */
export function liveGame(signal) {
  const boards = createMiniBoards();
  /** @type {Api.Game | undefined} */
  let shown;
  /** @param {HTMLElement} body */
  async function load(body) {
    const games = (await listLiveGames(10)).filter((game) => !colorOf(game));
    shown = games.find(({ id }) => id === shown?.id) ?? games.at(0);
    boards.show(shown ? [shown] : []);
    if (!body.hasChildNodes()) fill(body, boards);
    return Boolean(shown);
  }
  return panel("watch", link("/watch", "Live now"), load, signal);
}

/** @param {Api.Tournament} tournament */
const mayEnter = ({ settings = {}, playerCount = 0, myEntryStatus }) =>
  myEntryStatus ||
  (isOffered(settings.variant) &&
    !settings.invitationOnly &&
    settings.entrants !== "ENTRANTS_BOTS" &&
    playerCount < (settings.maxPlayers ?? 0));

/**
 * One with a set time comes before those that start when full, and of those the fullest is first.
 * @param {Api.Tournament} a
 * @param {Api.Tournament} b
 */
function bySoonest(a, b) {
  const [first, second] = [a, b].map(({ settings }) => Date.parse(settings?.startTime ?? "9999"));
  return first - second || (b.playerCount ?? 0) - (a.playerCount ?? 0);
}

export const nextEvent = () =>
  panel("calendar", link("/tournaments", "Next event"), async (body) => {
    const request = /** @type {const} */ ({ status: "TOURNAMENT_STATUS_OPEN", pageSize: 50 });
    const next = (await call("Tournament/ListTournaments", request)).tournaments?.filter(mayEnter).sort(bySoonest)[0];
    if (!next) return false;
    const { id, settings = {}, playerCount } = next;
    const start = settings.startTime
      ? ["Starts ", dateTime(settings.startTime)]
      : `Starts when ${settings.maxPlayers} have entered`;
    fill(
      body,
      h(
        "div",
        h("a.title", { href: `/tournaments/${id}` }, titleOf(next)),
        h("small", termsText(settings)),
        h("small", facts(start, playerCount && `${playerCount} so far`)),
      ),
    );
    return true;
  });
