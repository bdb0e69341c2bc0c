/** @import { Page } from "../router.js" */
import { call } from "../api/call.js";
import { isMe, isRegistered, login, me } from "../api/login.js";
import { ApiError } from "../api/transport.js";
import { gameTable } from "../game/lists.js";
import { adminPathOf } from "../moderation/links.js";
import { reportForm } from "../report.js";
import { changeQuery } from "../router.js";
import { isOffered } from "../site.js";
import { tournamentList } from "../tournament/summary.js";
import { button, confirmed, guardedButton, linkButton, row } from "../ui/controls.js";
import { countryName } from "../ui/countries.js";
import { h } from "../ui/dom.js";
import { choice } from "../ui/form.js";
import { date, enumText, fullName, playerName, ratingText } from "../ui/format.js";
import { facts, lead, page, section, table, tableRow } from "../ui/layout.js";
import { toast } from "../ui/notices.js";
import { ratingChart } from "../ui/rating-chart.js";
import { findVariant, variantName, variants } from "../variants.js";

const CHARTED_GAMES = 200;

/** @param {Api.Player} player */
async function addBuddy(player) {
  const playerId = player.id;
  try {
    await call("Relation/AddBuddy", { playerId });
  } catch (error) {
    if (!(error instanceof ApiError && error.reason === "PLAYER_IGNORED")) throw error;
    const question = ["You ignore ", playerName(player), ". As your buddy, they could reach you again."];
    if (!(await confirmed(question, "Stop ignoring"))) return;
    await call("Relation/Unignore", { playerId });
    await call("Relation/AddBuddy", { playerId });
  }
  toast(playerName(player), " is on your buddy list.");
}

/** @param {Api.Player} player */
function actions(player) {
  const { id: playerId, name } = player;
  const moderation = login.get().admin && linkButton(adminPathOf(player), "Moderate");
  if (isMe(player)) return row(linkButton("/settings", "Edit your profile"), moderation);
  const isSocial = isRegistered() && player.kind === "PLAYER_KIND_HUMAN";
  return row(
    linkButton(`/play/new?opponent=${name}`, "Challenge", "primary"),
    isSocial && linkButton(`/messages/${name}`, "Message"),
    isSocial && button("Add buddy", () => addBuddy(player)),
    isRegistered() &&
      guardedButton(
        "Ignore",
        [
          "You and ",
          playerName(player),
          " will not be able to reach each other, and they leave your buddy list if they are on it.",
        ],
        () => call("Relation/Ignore", { playerId }).then(() => toast("You ignore ", playerName(player), ".")),
      ),
    moderation,
  );
}

/** @param {Api.VariantStatistics | undefined} statistics */
const scoreText = ({ wins = 0, draws = 0, losses = 0 } = {}) => `${wins}–${draws}–${losses}`;

/**
 * @param {Api.Player} player
 * @param {Api.ListRatingsResponse} standing
 */
async function record(player, { ratings = [], hidden }) {
  const opponentId = isMe(player) ? undefined : me()?.id;
  const [overall, against] = await Promise.all([
    call("Result/GetStatistics", { playerId: player.id }),
    opponentId ? call("Result/GetStatistics", { playerId: player.id, opponentId }) : undefined,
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
    h(
      "p.muted",
      hidden
        ? "These ratings are hidden from others."
        : ratings.some(({ provisional }) => provisional) && "A question mark means that a rating is provisional.",
    ),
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
export async function profile({ key: name, query }) {
  const { profile: found } = await call("Profile/GetProfile", { name });
  const player = /** @type {Api.Player} */ (found.player);
  const playerId = player.id;
  const standing = await call("Rating/ListRatings", { playerId });
  const [results, chart, { tournaments: wins }, games] = await Promise.all([
    record(player, standing),
    chartSection(playerId, standing.ratings ?? [], query.get("chart")),
    call("Tournament/ListTournaments", { playerId, wonOnly: true }),
    gameTable({ playerId }, "No games yet."),
  ]);
  const kind = player.kind !== "PLAYER_KIND_HUMAN" && enumText(player.kind, "KIND");
  return page(
    fullName(player),
    lead(
      facts(
        kind,
        found.admin && "Admin",
        found.suspended && "Suspended",
        found.here && "Here now",
        countryName(found.country),
        found.timeZone,
        found.createTime && ["Joined ", date(found.createTime)],
      ),
    ),
    found.about && h("p.written", found.about),
    actions(player),
    h("div.halves", section("Ratings and results", results), chart),
    wins && section("Tournaments won", tournamentList(wins)),
    section("Games", games),
    reportForm(player),
  );
}
