/** @import { Page } from "../router.js" */
/** @import { Content } from "../ui/dom.js" */

import { call } from "../api/call.js";
import { isRegistered } from "../api/login.js";
import { every } from "../api/wait.js";
import { currentPage } from "../current-page.js";
import { myRatings } from "../eligibility.js";
import { createChallenge, joinPool } from "../game/start.js";
import { returningHere } from "../gate.js";
import { changeQuery, rewriteQuery } from "../router.js";
import { mayRegister } from "../site.js";
import { createSavedStore } from "../store.js";
import { button } from "../ui/controls.js";
import { h, link, listen, patch } from "../ui/dom.js";
import { clockChoice, colorChoice, playerField, ratingRangeFields, variantChoice } from "../ui/fields.js";
import { checkbox, form, formPart, optionalField } from "../ui/form.js";
import { playerLink, ratingRangeText, timeControlText } from "../ui/format.js";
import { disclosure, facts, lead, page, tabs } from "../ui/layout.js";
import { paged } from "../ui/paging.js";
import { offeredInfo, termsText, variantInfo } from "../variants.js";
import { answersTo } from "./challenge.js";

const WAITING_ROOM_MS = 4000;

const WAYS = [
  ["/play", "Auto-match"],
  ["/play/computer", "Computer"],
  ["/play/new", "New game"],
  ["/play/waiting-room", "Waiting room"],
];

/**
 * Its tabs take the chosen game along.
 * @param {AbortSignal} signal
 * @param {Content[]} content
 */
export function playPage(signal, ...content) {
  const ways = h("div");
  currentPage.follow(() => {
    const variant = new URLSearchParams(location.search).get("variant");
    const query = variant ? `?${new URLSearchParams({ variant })}` : "";
    patch(
      ways,
      tabs(
        "Ways to play",
        WAYS.map(([path, text]) => [path + query, text]),
        location.pathname + query,
      ),
    );
  }, signal);
  return page("Play", ways, ...content);
}

/**
 * The choice stands in the address, so that it outlasts a reload or a login.
 * @param {URLSearchParams} query
 */
export const gameChoice = (query) =>
  variantChoice(offeredInfo(query.get("variant")).variant, (chosen) =>
    rewriteQuery({ variant: variantInfo(chosen).code }),
  );

/** Auto-match's boxes stay as the player left them, through a change of game or another search. */
const wishes = createSavedStore("auto-match", { rated: true, allowBots: false });

/**
 * Only a registered player's games can be rated.
 * @param {AbortSignal} signal
 * @param {boolean} [checked]
 * @param {(checked: boolean) => unknown} [onChange]
 */
function ratedChoice(signal, checked = true, onChange = undefined) {
  if (isRegistered()) return checkbox("Rated", checked, onChange);
  const element = h("p.muted");
  // The way back follows the address, which holds the chosen game.
  currentPage.follow(() => {
    const way = mayRegister() ? link(returningHere("/register"), "Register") : link(returningHere("/login"), "Log in");
    patch(element, "Guests play unrated games. ", way, " for a rating.");
  }, signal);
  return { element, value: false };
}

/** @type {Page} */
export async function autoMatch({ query, signal }) {
  const { variant } = offeredInfo(query.get("variant"));
  const { pools = [] } = await call("Matchmaking/ListPools", { variant });
  const game = variantChoice(variant, (chosen) => changeQuery({ variant: variantInfo(chosen).code }));
  const rated = ratedChoice(signal, wishes.get().rated, (checked) => {
    wishes.set({ ...wishes.get(), rated: checked });
    drawTiles();
  });
  const bots = checkbox("Let a bot step in if nobody comes (unrated)", wishes.get().allowBots, (allowBots) =>
    wishes.set({ ...wishes.get(), allowBots }),
  );
  const tiles = h("div.tiles");

  /** @param {Api.Pool} pool */
  function tile({ timeControl, speed, waitingCount = 0 }) {
    const label = [
      h("b", timeControlText(timeControl)),
      h("small", facts(speed === "SPEED_LIVE" ? "Live" : "Slow", waitingCount > 0 && `${waitingCount} waiting`)),
    ];
    const join = () => joinPool({ variant: game.value, timeControl, rated: rated.value, allowBots: bots.value });
    return button(label, join, "tile");
  }
  function drawTiles() {
    patch(tiles, pools.filter((pool) => Boolean(pool.rated) === rated.value).map(tile));
  }

  drawTiles();
  return playPage(
    signal,
    lead("Choose a game and a clock. You will be paired with someone near your strength."),
    h("div.form", game, rated, bots),
    tiles,
  );
}

/** @type {Page} */
export function newGame({ query, signal }) {
  const opponent = playerField("Opponent", {
    required: false,
    value: query.get("opponent") ?? "",
    hint: "Leave it empty for an open challenge, with a link to share.",
  });
  const [variant, clock, color, rated, range] = [
    gameChoice(query),
    clockChoice(),
    colorChoice(),
    // A friend who is sent a link may have no account.
    ratedChoice(signal, !query.has("unlisted")),
    ratingRangeFields(),
  ];
  const position = optionalField("Start position", {
    hint: "As the analysis board gives it. The game is then unrated.",
  });
  const bots = checkbox("Bots may accept");
  const unlisted = checkbox("Only someone with the link may accept", query.has("unlisted"));
  const whoMayAccept = formPart(range, bots, unlisted);
  const fitToOpponent = () => whoMayAccept.showIf(!opponent.value.trim());
  listen(opponent.control, "input", fitToOpponent);
  fitToOpponent();

  async function submit() {
    const audience = opponent.value.trim()
      ? { opponentId: (await opponent.find()).id }
      : { ratingRange: range.value, allowBots: bots.value, unlisted: unlisted.value };
    await createChallenge({
      ...audience,
      variant: variant.value,
      timeControl: clock.value,
      color: color.value,
      rated: rated.value,
      startPosition: position.value,
    });
  }
  return playPage(
    signal,
    form(
      [opponent, variant, clock, color, rated, disclosure("More options", h("div.form", position, whoMayAccept))],
      "Challenge",
      submit,
    ),
  );
}

/**
 * @param {Api.Challenge} challenge
 * @param {Api.Rating[]} ratings The viewer's.
 */
function openChallengeItem(challenge, ratings) {
  const terms = facts(
    link(`/challenge/${challenge.id}`, termsText(challenge)),
    ratingRangeText(challenge.ratingRange),
    challenge.startPosition && "Special start",
  );
  return h(
    "li",
    h("div", playerLink(challenge.challenger), " ", h("span.rating", challenge.challengerRating), h("small", terms)),
    answersTo(challenge, ratings),
  );
}

/** @type {Page} */
export async function waitingRoom({ signal }) {
  const ratings = await myRatings();
  const list = await paged(
    "Challenge/ListOpenChallenges",
    {},
    (reply) => reply.challenges,
    (challenges) =>
      h(
        "ul.items",
        challenges.map((challenge) => openChallengeItem(challenge, ratings)),
      ),
    ["Nobody is waiting. ", link(`/play/new${location.search}`, "Post a challenge"), " and it will stand here."],
  );
  every(WAITING_ROOM_MS, signal, () => document.hidden || list.reload().catch(() => {}));
  return playPage(signal, lead("Open challenges. The first to accept gets the game."), list);
}
