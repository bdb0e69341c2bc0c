// The computer's levels, and which of them the player has beaten.
import { call } from "../api/call.js";
import { me } from "../api/login.js";
import { h } from "../ui/dom.js";

/** @typedef {Api.Bot & { level: number, statistics: Api.VariantStatistics[] }} Level */

/** @returns {Promise<Level[]>} The weakest first. */
export async function loadLevels() {
  const { bots = [] } = await call("Bot/ListBots", {});
  return Promise.all(
    bots.map(async (bot) => {
      // A game can be started without the record.
      const reply = me() && (await call("Result/GetStatistics", { opponentId: bot.player?.id }).catch(() => undefined));
      return { ...bot, level: bot.level ?? 1, statistics: reply?.statistics ?? [] };
    }),
  );
}

/**
 * @param {Level} level
 * @param {Api.Variant} variant
 */
export const tallyOf = ({ statistics }, variant) => ({
  wins: 0,
  losses: 0,
  draws: 0,
  ...statistics.find((entry) => entry.variant === variant),
});

/**
 * The one above the highest that the player has beaten, or else the top one.
 * @param {Level[]} levels
 * @param {Api.Variant} variant
 */
export function nextLevel(levels, variant) {
  const highest = levels.findLastIndex((level) => tallyOf(level, variant).wins > 0);
  return (levels[highest + 1] ?? levels.at(-1))?.level ?? 1;
}

/**
 * A stone for each level, which is gold once that level is beaten.
 * @param {Level[]} levels
 * @param {Api.Variant} variant
 */
export function levelPips(levels, variant) {
  const beaten = levels.filter((level) => tallyOf(level, variant).wins > 0);
  const label = beaten.length ? `Levels beaten: ${beaten.map(({ level }) => level).join(", ")}` : "No level beaten yet";
  return h(
    "span.pips",
    { role: "img", "aria-label": label, title: label },
    levels.map((level) => h(beaten.includes(level) ? "span.beaten" : "span")),
  );
}
