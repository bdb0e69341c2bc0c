import { h, svg } from "./dom.js";
import { date } from "./format.js";

const [WIDTH, HEIGHT, MARGIN, LABEL_WIDTH] = [420, 170, 12, 40];
const STEP = 50;

/**
 * It is drawn back from the present rating, so that it ends there whatever has been annulled.
 * @param {Api.RatingChange[]} changes Newest first, without annulled ones. There must be one.
 * @param {number} present
 */
export function ratingChart(changes, present) {
  const games = changes.toReversed();
  const ratings = [present];
  for (const { ratingBefore = 0, ratingAfter = 0 } of changes) {
    ratings.unshift(ratings[0] - (ratingAfter - ratingBefore));
  }
  const low = Math.floor(Math.min(...ratings) / STEP) * STEP;
  const high = Math.floor(Math.max(...ratings) / STEP + 1) * STEP;
  /** @param {number} rating */
  const yOf = (rating) => MARGIN + ((high - rating) / (high - low)) * (HEIGHT - 2 * MARGIN);
  const points = ratings.map(
    (rating, index) => `${LABEL_WIDTH + (index / games.length) * (WIDTH - LABEL_WIDTH - 2)},${yOf(rating)}`,
  );
  const label = `Rating, from ${Math.round(ratings[0])} to ${Math.round(ratings[games.length])}`;
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    [low, (low + high) / 2, high].map((level) => [
      svg("path", { d: `M${LABEL_WIDTH} ${yOf(level)}H${WIDTH}` }),
      svg("text", { y: yOf(level) + 4 }, level),
    ]),
    svg("polyline", { points: points.join(" ") }),
  );
  return h("figure.rating-chart", chart, h("figcaption", date(games[0].endTime), date(changes[0].endTime)));
}
