// The games, as the server describes them. The router loads them before any page.
import { call } from "./api/call.js";
import { ApiError } from "./api/transport.js";
import { enumText, timeControlText } from "./ui/format.js";

/** @typedef {Required<Api.VariantInfo>} VariantInfo */

/** @type {VariantInfo[]} The default game comes first. */
export const variants = [];

/** @param {string | null | undefined} key The enum's value or the game's code. None means the default game. */
export const findVariant = (key) =>
  variants.find(({ variant, code, isDefault }) => (key ? [variant, code].includes(key.toUpperCase()) : isDefault));

/** @param {Api.Variant} [needed] A game that the site may have gained since the list was read. */
export async function loadVariants(needed) {
  if (findVariant(needed)) return;
  const listed = /** @type {VariantInfo[]} */ ((await call("Rules/ListVariants", {})).variants);
  variants.splice(0, variants.length, ...listed.sort((a, b) => Number(!a.isDefault) - Number(!b.isDefault)));
}

/**
 * An unknown game is refused, so that no other is played in its place.
 * @param {Parameters<typeof findVariant>[0]} [key]
 */
export function variantInfo(key) {
  const info = findVariant(key);
  if (!info) throw new ApiError({ code: "not_found", message: `This site has no game called “${key}”.` });
  return info;
}

/** @param {Api.Variant | undefined} variant */
export const variantName = (variant) => findVariant(variant)?.name ?? enumText(variant, "VARIANT");

/** @returns {[Api.Variant, string][]} */
export const variantOptions = () => variants.map(({ variant, name }) => [variant, name]);

/**
 * The address of a page, with this game chosen on it.
 * @param {string} path
 * @param {Api.Variant | undefined} variant
 */
export const withGame = (path, variant) => `${path}?variant=${findVariant(variant)?.code ?? variant}`;

/** @param {VariantInfo} info */
export const hasPlacements = ({ moveKinds }) => moveKinds.includes("MOVE_KIND_PLACEMENT");

/** @param {VariantInfo} info */
export const hasMovingPieces = ({ moveKinds }) =>
  moveKinds.includes("MOVE_KIND_STEP") || moveKinds.includes("MOVE_KIND_CHAIN");

/** @param {{ variant?: Api.Variant, timeControl?: Api.TimeControl, rated?: boolean }} terms */
export const termsText = ({ variant, timeControl, rated }) =>
  `${variantName(variant)} · ${timeControlText(timeControl)} · ${rated ? "Rated" : "Unrated"}`;
