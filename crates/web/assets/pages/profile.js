/** @import { Page } from "../router.js" */
import { call } from "../api/call.js";
import { isMe, isRegistered, me } from "../api/login.js";
import { ApiError } from "../api/transport.js";
import { gameTable } from "../game/lists.js";
import { changeQuery } from "../router.js";
import { send } from "../send.js";
import { tournamentList } from "../tournament/summary.js";
import { button, confirmed, guardedButton, linkButton, row } from "../ui/controls.js";
import { countryName } from "../ui/countries.js";
import { h } from "../ui/dom.js";
import { choice, field, form, sendAndClear } from "../ui/form.js";
import { date, enumText, fullName, playerName, ratingText } from "../ui/format.js";
import { disclosure, facts, lead, page, section, table, tableRow } from "../ui/layout.js";
import { toast } from "../ui/notices.js";
import { ratingChart } from "../ui/rating-chart.js";
import { findVariant, variantName, variants } from "../variants.js";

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
  if (isMe(player)) return row(linkButton("/settings", "Edit your profile"));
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
  );
}

/** @param {string} playerId */
function reportForm(playerId) {
  const text = field("What should the admins know?", { rows: 4, maxlength: 4000 });
  return form(text, "Send the report", async () => {
    await sendAndClear(text, (typed) => send("Site/ReportPlayer", { playerId, text: typed }));
    return "Sent. The player is not told.";
  });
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
  const rows = variants.map(({ variant, name }) =>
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
 * @param {string} playerId
 * @param {Api.Rating[]} ratings
 * @param {string | null} chosenKey
 */
async function chartSection(playerId, ratings, chosenKey) {
  /** @param {Api.Rating} rating */
  const keyOf = ({ variant, speed }) => `${findVariant(variant)?.code}-${enumText(speed, "SPEED")}`;
  // A rating has no games before its first, and also once they have all been annulled.
  const hasHistory = await Promise.all(
    ratings.map(
      async ({ games, variant, speed }) =>
        games || (await call("Rating/ListRatingChanges", { playerId, variant, speed, pageSize: 1 })).changes,
    ),
  );
  const played = ratings.filter((_, index) => hasHistory[index]).sort((a, b) => (b.games ?? 0) - (a.games ?? 0));
  const shown = played.find((rating) => keyOf(rating) === chosenKey) ?? played[0];
  if (!shown) return undefined;
  const { changes } = await call("Rating/ListRatingChanges", {
    playerId,
    variant: shown.variant,
    speed: shown.speed,
    pageSize: 200,
  });
  const picker = choice(
    "Rating",
    played.map((rating) => [keyOf(rating), `${variantName(rating.variant)} · ${enumText(rating.speed, "SPEED")}`]),
    { value: keyOf(shown), onChange: (chart) => changeQuery({ chart }) },
  );
  return section("Progress", h("div.form", picker), changes && ratingChart(changes, shown.rating ?? 0));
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
    isRegistered() && !isMe(player) && disclosure("Report this player", reportForm(playerId)),
  );
}
