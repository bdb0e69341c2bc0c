/** @import { Page } from "../router.js" */
/** @import { Content } from "../ui/dom.js" */

import { call } from "../api/call.js";
import { isBot, isMe, isRegistered, me } from "../api/login.js";
import { every } from "../api/wait.js";
import { PLAYING_NOW_MS, playingNowLink, withLiveGames } from "../playing-now.js";
import { loadPreferences } from "../preferences.js";
import { ignoredIds } from "../relations.js";
import { changeQuery, ifStillHere, refresh, rewriteAddress } from "../router.js";
import { send } from "../send.js";
import { isClosed, isOffered } from "../site.js";
import { button, linkButton, row } from "../ui/controls.js";
import { countryName, countryOptions } from "../ui/countries.js";
import { fill, h, link } from "../ui/dom.js";
import { variantChoice } from "../ui/fields.js";
import { choice, copyable, form, optionalField, sideBySide } from "../ui/form.js";
import { playerLink, ratingText } from "../ui/format.js";
import { empty, facts, lead, page, tabs } from "../ui/layout.js";
import { asTable, paged } from "../ui/paging.js";
import { offeredVariants, variantInfo, withGame } from "../variants.js";

/** @type {[string, string][]} */
const PUBLIC_TABS = [
  ["/players", "Who is here"],
  ["/players/search", "Search"],
  ["/players/leaderboards", "Leaderboards"],
];
/** @type {[string, string][]} */
const OWN_TABS = [
  ["/players/buddies", "Buddies"],
  ["/players/ignored", "Ignored"],
];
/** @type {[string, string]} */
const INVITE_TAB = ["/players/invite", "Tell a friend"];

/** @param {Content[]} content */
const playersPage = (...content) =>
  page(
    "Players",
    tabs("Players", isRegistered() ? [...PUBLIC_TABS, ...OWN_TABS, ...(isClosed() ? [] : [INVITE_TAB])] : PUBLIC_TABS),
    ...content,
  );

/**
 * @param {"Profile/ListPlayersHere" | "Profile/SearchPlayers" | "Relation/ListBuddies" | "Relation/ListIgnored"} method
 * @param {Api.SearchPlayersRequest} request
 * @param {Content} whenEmpty
 * @param {(player: Api.Player | undefined, mayChallenge: boolean) => Content} [actionsFor]
 */
function profileList(method, request, whenEmpty, actionsFor) {
  const inFull = method === "Profile/SearchPlayers";
  /** @param {Api.Profile & { liveGameId?: string }} profile */
  const item = ({ player, country, here, liveGameId, suspended }) =>
    h(
      "li",
      h(
        "div",
        playerLink(player, { inFull }),
        h("small", facts(countryName(country), playingNowLink(liveGameId) || (here && h("span.gain", "Here now")))),
      ),
      actionsFor?.(player, !suspended && !isMe(player)),
    );
  return paged(
    method,
    request,
    (reply) => withLiveGames(reply.profiles),
    (profiles) => h("ul.items", profiles.map(item)),
    whenEmpty,
  );
}

/**
 * For a list that says who is here or playing.
 * @param {AbortSignal} signal
 * @param {ReturnType<typeof profileList>} loading
 */
async function keptFresh(signal, loading) {
  const list = await loading;
  every(PLAYING_NOW_MS, signal, () => document.hidden || list.reload().catch(() => {}));
  return list;
}

/** @param {Api.Player | undefined} player */
const challengeButton = (player) => linkButton(`/play/new?opponent=${player?.name}`, "Challenge");

/** @type {Page} */
export async function here({ signal }) {
  const outOfReach = await ignoredIds();
  return playersPage(
    lead(
      "Active in the last five minutes.",
      isRegistered() &&
        (await loadPreferences()).hidePresence && [
          " You are left out, since ",
          link("/settings", "you hide that you are here"),
          ".",
        ],
    ),
    await keptFresh(
      signal,
      profileList(
        "Profile/ListPlayersHere",
        {},
        ["Nobody is here just now. ", link("/play", "A slow game"), " does not need them to be."],
        (player, mayChallenge) => mayChallenge && !outOfReach.has(player?.id) && challengeButton(player),
      ),
    ),
  );
}

/** @type {Page} */
export async function search({ query }) {
  const name = optionalField("Name", { type: "search", value: query.get("name") ?? "" });
  const country = choice("Country", countryOptions("Anywhere"), { value: query.get("country") ?? "" });
  const results = h("div");
  async function find() {
    const request = { query: name.value, country: country.value };
    const whenEmpty = "Nobody matches. Try a shorter part of the name. Display names are not searched.";
    fill(
      results,
      (request.query || request.country) && (await profileList("Profile/SearchPlayers", request, whenEmpty)),
    );
  }
  await find();
  const finder = form(sideBySide(name, country), "Search", async () => {
    rewriteAddress(`?${new URLSearchParams({ name: name.value, country: country.value })}`);
    await find();
    return name.value || country.value ? undefined : "Type a part of a name, or choose a country.";
  });
  return playersPage(finder, results);
}

/** @param {Api.GetLeaderboardEntryRequest} board */
async function myRank(board) {
  const { entry, playerCount } = await call("Rating/GetLeaderboardEntry", board);
  if (entry) return lead(`You are number ${entry.rank} of ${playerCount}.`);
  if ((await loadPreferences()).hideRatings)
    return lead("You are not listed, since ", link("/settings", "you hide your ratings"), ".");
  return playerCount ? lead("You are not listed here: that takes a settled rating.") : undefined;
}

/** @type {Record<string, Api.Speed>} By their names in an address. */
const SPEEDS = { live: "SPEED_LIVE", slow: "SPEED_SLOW" };

/**
 * Of the leaderboards that the address leaves open, the first that has anyone on it.
 * @param {URLSearchParams} query
 * @param {boolean} bots
 */
async function chooseBoard(query, bots) {
  const games = query.get("variant") ? [variantInfo(query.get("variant"))] : offeredVariants();
  const named = Object.entries(SPEEDS).find(([name]) => name === query.get("speed"));
  const speeds = named ? [named[1]] : Object.values(SPEEDS);
  const boards = games.flatMap(({ variant }) => speeds.map((speed) => ({ variant, speed, bots })));
  if (boards.length === 1) return boards[0];
  const tops = await Promise.all(boards.map((board) => call("Rating/ListLeaderboard", { ...board, pageSize: 1 })));
  return boards.find((_, index) => tops[index].entries) ?? boards[0];
}

/** @type {Page} */
export async function leaderboards({ query }) {
  const league = query.get("players") ?? (isBot(me()) ? "bots" : "people");
  const bots = league === "bots";
  const board = await chooseBoard(query, bots);
  const { variant, code } = variantInfo(board.variant);
  const pace = board.speed === SPEEDS.slow ? "slow" : "live";
  const draw = asTable(
    ["Rank", "Player", "Rating", "Games"],
    (/** @type {Api.LeaderboardEntry & { liveGameId?: string }} */ { rank, player, rating, liveGameId }) => [
      rank,
      [playerLink(player), liveGameId && h("small", playingNowLink(liveGameId))],
      ratingText(rating),
      rating?.games,
    ],
  );
  return playersPage(
    row(
      variantChoice(variant, (chosen) => changeQuery({ variant: variantInfo(chosen).code })),
      choice(
        "Speed",
        [
          ["live", "Live"],
          ["slow", "Slow"],
        ],
        { value: pace, onChange: (speed) => changeQuery({ variant: code, speed }) },
      ),
      choice(
        "Ranking of",
        [
          ["people", "People"],
          ["bots", "Bots"],
        ],
        { value: league, onChange: (players) => changeQuery({ players }) },
      ),
    ),
    await Promise.all([
      isRegistered() && bots === isBot(me()) && myRank(board),
      paged(
        "Rating/ListLeaderboard",
        board,
        (reply) => withLiveGames(reply.entries),
        draw,
        bots
          ? "No bot has a settled rating here yet. That takes rated games against other bots."
          : [
              "Nobody has a settled rating here yet. ",
              isOffered(variant) && [link(withGame("/play", variant), "Play rated games"), " to be the first."],
            ],
      ),
    ]),
  );
}

/** @type {Page} */
export const buddies = async ({ signal }) =>
  playersPage(
    await keptFresh(
      signal,
      profileList(
        "Relation/ListBuddies",
        {},
        [
          "No buddies yet. Add one from their profile",
          !isClosed() && [", or ", link("/players/invite", "tell a friend")],
          ".",
        ],
        (player, mayChallenge) =>
          row(
            mayChallenge && challengeButton(player),
            button("Remove", () => call("Relation/RemoveBuddy", { playerId: player?.id }).then(ifStillHere(refresh))),
          ),
      ),
    ),
  );

/** @type {Page} */
export const ignored = async () =>
  playersPage(
    lead("You cannot message, challenge or be auto-matched with those whom you ignore. They are not told."),
    await profileList("Relation/ListIgnored", {}, "You ignore nobody. A player’s profile has the button.", (player) =>
      button("Stop ignoring", () => call("Relation/Unignore", { playerId: player?.id }).then(ifStillHere(refresh))),
    ),
  );

/** @type {Page} */
export function invite() {
  if (isClosed()) return playersPage(empty("This site takes no new players at the moment."));
  const variant = variantChoice();
  return playersPage(
    lead("Whoever registers through your link becomes your buddy, and finds a challenge from you."),
    form(variant, "Make a link", async () => {
      const { invitation } = await send("Relation/CreateInvitation", { variant: variant.value });
      return copyable("Your link, good for 20 friends and 90 days", new URL(invitation.url ?? "", location.href).href);
    }),
  );
}
