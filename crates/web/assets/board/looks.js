// Boards and piece sets. board.css has their colours.
/** @import { VariantInfo } from "../variants.js" */
import { svg } from "../ui/dom.js";
import { hasMovingPieces } from "../variants.js";

/** @type {Record<string, string>} */
export const BOARD_THEMES = { kaya: "Kaya", slate: "Slate", moss: "Moss", paper: "Paper" };

const PAWN =
  "M0-37a13.5 13.5 0 0 1 8 24.4l7 4.6v6H8c0 13 7 19 16 26q3 3 3 11h-54q0-8 3-11c9-7 16-13 16-26h-7v-6l7-4.6A13.5 13.5 0 0 1 0-37z";

const TILE = "M0-39 24-29 33 37h-66l9-66z";

/** The light on every piece. One copy serves the whole document, and a browser ignores one that is not displayed. */
const GLOSS = svg(
  "svg.unseen",
  { "aria-hidden": "true" },
  svg(
    "radialGradient",
    { id: "gloss", cx: 0.36, cy: 0.28, r: 0.8 },
    svg("stop", { offset: 0, "stop-color": "#fff", "stop-opacity": 0.36 }),
    svg("stop", { offset: 0.5, "stop-color": "#fff", "stop-opacity": 0.03 }),
    svg("stop", { offset: 0.55, "stop-opacity": 0 }),
    svg("stop", { offset: 1, "stop-color": "#201400", "stop-opacity": 0.22 }),
  ),
);

/**
 * A shape with thickness, from the bottom up.
 * @param {string} tag
 * @param {Record<string, string | number>} outline
 */
const solid = (tag, outline) => [
  ...["shadow", "side", "body"].map((layer) => svg(`${tag}.${layer}`, outline)),
  svg(tag, outline, { fill: "url(#gloss)" }),
];

/**
 * Each shape is centred in a square of 100 units.
 * @type {Record<string, { name: string, draw: () => SVGElement[] }>}
 */
export const PIECE_SETS = {
  stones: { name: "Stones", draw: () => [...solid("circle", { r: 38 }), svg("circle.detail", { r: 26 })] },
  tiles: {
    name: "Shogi tiles",
    draw: () => [
      svg("g.pointing", solid("path", { d: TILE }), svg("path.detail", { d: "M-9-17-4 3M16-9C-22 4-24 22-2 22h17" })),
    ],
  },
  pawns: { name: "Pawns", draw: () => solid("path", { d: PAWN }) },
};

/**
 * Only stones can be turned over, or have room for an emblem.
 * @param {VariantInfo} info
 * @param {string} preferred
 */
export const pieceSetFor = (info, preferred) =>
  hasMovingPieces(info) && !info.pieceKinds.some(({ emblem }) => emblem) ? preferred : "stones";

/**
 * @param {string} pieceSet
 * @param {Api.PieceKind} kind
 */
export const drawPiece = (pieceSet, { emblem }) => [
  ...PIECE_SETS[pieceSet].draw(),
  emblem && svg("path.emblem", { d: emblem, transform: "scale(2.1) translate(-12 -12)" }),
];

/** @param {string} color Such as "#2f7d4f". */
function isDark(color) {
  const [red, green, blue] = (color.match(/\w\w/g) ?? []).map((part) => Number.parseInt(part, 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
}

/**
 * Tells board.css how a game's board looks in a theme.
 * @param {SVGElement} element
 * @param {VariantInfo} info
 * @param {string} theme
 */
export function dressBoard(element, info, theme) {
  if (!GLOSS.isConnected) document.body.append(GLOSS);
  const { pattern, color } = info.looks;
  const isCheckered = pattern === "BOARD_PATTERN_CHECKERED";
  element.dataset.theme = theme;
  element.classList.toggle("checkered", isCheckered);
  element.classList.toggle("ruled", !isCheckered && (Boolean(color) || !hasMovingPieces(info)));
  element.classList.toggle("large", info.size > 10);
  if (!color) return;
  element.style.setProperty("--custom", color);
  element.classList.add("custom");
  element.classList.toggle("deep", isDark(color));
}

/**
 * Another client may have saved a name that this one lacks.
 * @param {Api.Preferences} preferences
 */
export function looksOf({ boardTheme = "", pieceSet = "", showCoordinates = true }) {
  return {
    boardTheme: Object.hasOwn(BOARD_THEMES, boardTheme) ? boardTheme : "kaya",
    pieceSet: Object.hasOwn(PIECE_SETS, pieceSet) ? pieceSet : "stones",
    showCoordinates,
  };
}
