import { svg } from "./dom.js";

const MARGIN = 4;

/**
 * Black on white in either colour scheme, since some scanners read no other.
 * @param {string[]} rows With "1" for a dark module.
 * @param {string} label
 */
export function qrCode(rows, label) {
  const size = rows.length + 2 * MARGIN;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(
      ({ 0: { length }, index }) => `M${index + MARGIN} ${y + MARGIN}h${length}v1h-${length}z`,
    ),
  );
  return svg(
    "svg.qr-code",
    { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": label, "shape-rendering": "crispEdges" },
    svg("rect", { width: size, height: size, fill: "#fff" }),
    svg("path", { d: runs.join(""), fill: "#000" }),
  );
}
