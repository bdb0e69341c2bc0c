// A player's moves beside the engine's, and beside those of others of their rating.
import { stream } from "../api/transport.js";
import { button, row } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { choice } from "../ui/form.js";
import { enumText, moveTimeText, plural, secondsOf } from "../ui/format.js";
import { empty, table, tableRow } from "../ui/layout.js";
import { variantName } from "../variants.js";
import { adminLink } from "./links.js";

/** @param {{ variant?: Api.Variant, speed?: Api.Speed }} pool */
export const poolText = ({ variant, speed }) => `${variantName(variant)} · ${enumText(speed, "SPEED")}`;

/** @param {Api.PlaySample} sample */
const sampleRow = ({ player, rating, gameCount, moveCount = 0, engineMoveCount = 0, medianMoveTime, timeVariation }) =>
  tableRow([
    [adminLink(player), h("small", rating)],
    [
      moveCount ? `${Math.round((100 * engineMoveCount) / moveCount)}%` : "–",
      h("small", `of ${moveCount} in ${plural(gameCount, "game")}`),
    ],
    medianMoveTime ? moveTimeText(secondsOf(medianMoveTime)) : "–",
    timeVariation?.toFixed(2) ?? "–",
  ]);

/** @param {Api.EngineComparison} comparison */
function drawComparison({ variant, speed, player, others = [] }) {
  if (!variant || !player) return empty("They have no rated game that is long enough to compare.");
  return h(
    "figure.comparison",
    h("h3", poolText({ variant, speed })),
    table(["Player", "Engine’s moves", "Median time", "Variation in time"], [player, ...others].map(sampleRow)),
    h(
      "figcaption",
      "This proves nothing. Strong players and simple positions agree with the engine too, and a few dozen moves can differ widely by chance. A variation near 0 means that every move took as long. Use it only to choose which games to look at.",
    ),
  );
}

/**
 * @param {Api.Player} player
 * @param {Api.Rating[]} ratings
 * @param {AbortSignal} signal
 */
export function engineComparison(player, ratings, signal) {
  /** @type {[Api.CompareWithEngineRequest, string][]} */
  const pools = ratings.map(({ variant, speed }) => [{ variant, speed }, poolText({ variant, speed })]);
  const pool = choice("Games to compare", [[{}, "Like their latest rated game"], ...pools]);
  const result = h("div", { "aria-live": "polite" });

  async function compare() {
    const bar = h("progress", { "aria-label": "Comparison" });
    const waiting = h("div", bar, h("small", "This takes up to half a minute."));
    fill(result, waiting);
    try {
      const request = { ...pool.value, playerId: player.id };
      for await (const { progress, comparison } of stream("Bot/CompareWithEngine", request, signal)) {
        if (progress?.total) bar.value = (progress.done ?? 0) / progress.total;
        if (comparison) fill(result, drawComparison(comparison));
      }
    } finally {
      waiting.remove();
    }
  }
  return h("div.stack", row(pools.length > 1 && pool, button("Compare with the engine", compare)), result);
}
