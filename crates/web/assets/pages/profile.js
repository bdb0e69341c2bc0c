/** @import { Page } from "../router.js" */
import { call } from "../api/call.js";
import { isMe, isRegistered, login, me } from "../api/login.js";
import { ApiError } from "../api/transport.js";
import { every } from "../api/wait.js";
import { gameTable } from "../game/lists.js";
import { adminPathOf } from "../moderation/links.js";
import { PLAYING_NOW_MS, playingNowLink, withLiveGames } from "../playing-now.js";
import { loadPreferences } from "../preferences.js";
import { isBuddy, isIgnored } from "../relations.js";
import { reportForm } from "../report.js";
import { changeQuery } from "../router.js";
import { isOffered } from "../site.js";
import { tournamentList } from "../tournament/summary.js";
import { avatar } from "../ui/avatar.js";
import { button, confirmed, guardedButton, linkButton, row } from "../ui/controls.js";
import { countryName } from "../ui/countries.js";
import { fill, h, link, patch } from "../ui/dom.js";
import { choice } from "../ui/form.js";
import { date, enumText, fullName, playerName, ratingText } from "../ui/format.js";
import { facts, lead, page, section, table, tableRow } from "../ui/layout.js";
import { ratingChart } from "../ui/rating-chart.js";
import { timeZoneName } from "../ui/time-zones.js";
import { findVariant, variantName, variants } from "../variants.js";

const CHARTED_GAMES = 200;

/**
 * Tells whether it was done. The player may have been ignored since the page was drawn.
 * @param {Api.Player} player
 */
async function addBuddy(player) {
  const playerId = player.id;
  try {
    await call("Relation/AddBuddy", { playerId });
  } catch (error) {
    if (!(error instanceof ApiError && error.reason === "PLAYER_IGNORED")) throw error;
    const question = ["You ignore ", playerName(player), ". As your buddy, they could reach you again."];
    if (!(await confirmed(question, "Stop ignoring"))) return false;
    await call("Relation/Unignore", { playerId });
    await call("Relation/AddBuddy", { playerId });
  }
  return true;
}

/**
 * @param {Api.Player} player
 * @param {boolean | undefined} isSuspended
 */
async function actions(player, isSuspended) {
  const { id: playerId, name } = player;
  const moderation = () => login.get().admin && linkButton(adminPathOf(player), "Moderate");
  if (isMe(player)) return row(linkButton("/settings", "Edit your profile"), moderation());
  const isSocial = isRegistered() && player.kind === "PLAYER_KIND_HUMAN";
  const [buttons, note] = [row(), h("p.muted", { role: "status" })];

  /** @param {"buddy" | "ignored"} [relation] */
  function show(relation) {
    const isReachable = relation !== "ignored" && !isSuspended;
    const hadFocus = buttons.contains(document.activeElement);
    const warning = [
      "You and ",
      playerName(player),
      " will not be able to reach each other",
      relation === "buddy" ? ", and they leave your buddy list." : ".",
    ];
    /** @type {(method: "Relation/RemoveBuddy" | "Relation/Unignore") => () => Promise<void>} */
    const undo = (method) => () => call(method, { playerId }).then(() => show());
    fill(
      buttons,
      isReachable && linkButton(`/play/new?opponent=${name}`, "Challenge", "primary"),
      isReachable && isSocial && linkButton(`/messages/${name}`, "Message"),
      isSocial && !relation && button("Add buddy", async () => (await addBuddy(player)) && show("buddy")),
      relation === "buddy" && button("Remove buddy", undo("Relation/RemoveBuddy")),
      relation === "ignored"
        ? button("Stop ignoring", undo("Relation/Unignore"))
        : isRegistered() &&
            guardedButton("Ignore", warning, () => call("Relation/Ignore", { playerId }).then(() => show("ignored"))),
      moderation(),
    );
    if (hadFocus) buttons.querySelector("button")?.focus();
    fill(
      note,
      relation === "buddy" && [playerName(player), " is on your buddy list."],
      relation === "ignored" && ["You ignore ", playerName(player), "."],
    );
  }
  const [buddy, ignored] = await Promise.all([isSocial && isBuddy(player), isIgnored(player)]);
  show(buddy ? "buddy" : ignored ? "ignored" : undefined);
  return [note, buttons];
}

/**
 * @param {Api.Profile} profile
 * @param {AbortSignal} signal
 */
async function particulars(profile, signal) {
  const { player, admin, suspended, here, country, timeZone, createTime } = profile;
  const element = lead();
  async function draw() {
    const [{ liveGameId }] = await withLiveGames([profile]);
    patch(
      element,
      facts(
        player?.kind !== "PLAYER_KIND_HUMAN" && enumText(player?.kind, "KIND"),
        admin && "Admin",
        suspended && "Suspended",
        playingNowLink(liveGameId) || (here && "Here now"),
        countryName(country),
        timeZoneName(timeZone),
        createTime && ["Joined ", date(createTime)],
      ),
    );
  }
  await draw();
  every(PLAYING_NOW_MS, signal, () => document.hidden || draw());
  return element;
}

/** @param {Api.VariantStatistics | undefined} statistics */
const scoreText = ({ wins = 0, draws = 0, losses = 0 } = {}) => `${wins}–${draws}–${losses}`;

/**
 * @param {Api.Player} player
 * @param {Api.ListRatingsResponse} standing
 */
async function record(player, { ratings = [], hidden }) {
  const opponentId = isMe(player) ? undefined : me()?.id;
  const [overall, against, own] = await Promise.all([
    call("Result/GetStatistics", { playerId: player.id }),
    opponentId ? call("Result/GetStatistics", { playerId: player.id, opponentId }) : undefined,
    isMe(player) ? loadPreferences() : undefined,
  ]);
  const scores = against?.statistics ? [overall, against] : [overall];
  const shown = variants.filter(
    ({ variant }) => isOffered(variant) || overall.statistics?.some((entry) => entry.variant === variant),
  );
  const rows = shown.map(({ variant, name }) =>
    tableRow([
      name,
      ...["SPEED_LIVE", "SPEED_SLOW"].map(
        (speed) => ratingText(ratings.find((rating) => rating.variant === variant && rating.speed === speed)) || "–",
      ),
      ...scores.map(({ statistics }) => scoreText(statistics?.find((entry) => entry.variant === variant))),
    ]),
  );
  return [
    table(["Game", "Live", "Slow", ...["Won–drawn–lost", "Against you"].slice(0, scores.length)], rows),
    hidden && h("p.muted", "This player hides their ratings."),
    own?.hideRatings && h("p.muted", "Only you see your ratings, since ", link("/settings", "you hide them"), "."),
    ratings.some(({ provisional }) => provisional) &&
      h("p.muted", "A question mark means that a rating is provisional."),
  ];
}

/**
 * The latest changes that have not been annulled, which may be whole pages back.
 * @param {Api.ListRatingChangesRequest} request
 */
async function standingChanges(request) {
  /** @type {Api.RatingChange[]} */
  const kept = [];
  /** @type {string | undefined} */
  let pageToken;
  do {
    const reply = await call("Rating/ListRatingChanges", { ...request, pageSize: CHARTED_GAMES, pageToken });
    kept.push(...(reply.changes ?? []).filter(({ annulled }) => !annulled));
    pageToken = reply.nextPageToken;
  } while (pageToken && kept.length < CHARTED_GAMES);
  return kept.slice(0, CHARTED_GAMES);
}

/**
 * @param {string} playerId
 * @param {Api.Rating[]} ratings
 * @param {string | null} chosenKey
 */
async function chartSection(playerId, ratings, chosenKey) {
  /** @param {Api.Rating} rating */
  const keyOf = ({ variant, speed }) => `${findVariant(variant)?.code}-${enumText(speed, "SPEED")}`;
  const played = ratings.filter(({ games }) => games).sort((a, b) => (b.games ?? 0) - (a.games ?? 0));
  const shown = played.find((rating) => keyOf(rating) === chosenKey) ?? played[0];
  if (!shown) return undefined;
  const changes = await standingChanges({ playerId, variant: shown.variant, speed: shown.speed });
  const picker = choice(
    "Rating",
    played.map((rating) => [keyOf(rating), `${variantName(rating.variant)} · ${enumText(rating.speed, "SPEED")}`]),
    { value: keyOf(shown), onChange: (chart) => changeQuery({ chart }) },
  );
  return section("Progress", h("div.form", picker), changes.length > 0 && ratingChart(changes, shown.rating ?? 0));
}

/** @type {Page} */
export async function profile({ key: name, query, signal }) {
  const { profile: found } = await call("Profile/GetProfile", { name });
  const player = /** @type {Api.Player} */ (found.player);
  const playerId = player.id;
  const standing = await call("Rating/ListRatings", { playerId });
  const [summary, buttons, results, chart, { tournaments: wins }, games] = await Promise.all([
    particulars(found, signal),
    actions(player, found.suspended),
    record(player, standing),
    chartSection(playerId, standing.ratings ?? [], query.get("chart")),
    call("Tournament/ListTournaments", { playerId, wonOnly: true }),
    gameTable({ playerId }, "No games yet."),
  ]);
  return page(
    h("span.player", avatar(player), fullName(player)),
    summary,
    found.about && h("p.written", found.about),
    buttons,
    h("div.halves", section("Ratings and results", results), chart),
    wins && section("Tournaments won", tournamentList(wins)),
    section("Games", games),
    reportForm(player),
  );
}
