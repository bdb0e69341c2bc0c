// A picture for each player, made from their id, so that nothing is uploaded and nothing needs moderating.
import { svg } from "./dom.js";

const HUES = 12;
/** The left half and the middle of a pattern of 5 by 5. The right half mirrors it. */
const CELLS = Array.from({ length: 15 }, (_, index) => [index % 3, Math.floor(index / 3)]);

/**
 * FNV-1a, with its high bits folded in, since ids may differ only in their last characters.
 * @param {string} text
 */
function hashOf(text) {
  const hash = [...text].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16777619), 2166136261);
  return Math.imul(hash ^ (hash >>> 15), 2246822519) >>> 0;
}

/**
 * Stones on a coloured ground. It is decoration: the name always stands beside it.
 * @param {Api.Player | undefined} player
 */
export function avatar(player) {
  const hash = hashOf(player?.id ?? "");
  const stones = CELLS.filter((_, index) => index === 8 || (hash >>> (index + 17)) & 1).map(
    ([x, y]) => `M${x} ${y}h0M${4 - x} ${y}h0`,
  );
  const hue = ((hash >>> 4) % HUES) * (360 / HUES);
  return svg(
    "svg.avatar",
    { viewBox: "-1.4 -1.4 6.8 6.8", "aria-hidden": "true" },
    svg("rect", { x: -1.4, y: -1.4, width: 6.8, height: 6.8, fill: `hsl(${hue} 48% 38%)` }),
    svg("path", { d: stones.join(""), stroke: `hsl(${hue + 30} 90% 88%)` }),
  );
}
