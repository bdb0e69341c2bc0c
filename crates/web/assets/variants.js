// The games, as the server describes them. The router loads them before any page.

import { call } from "./api/call.js";
import { takeServed } from "./api/served.js";
import { ApiError } from "./api/transport.js";
import { isOffered } from "./site.js";
import { enumText, timeControlText } from "./ui/format.js";

/** @typedef {Required<Api.VariantInfo>} VariantInfo */

/** @type {VariantInfo[]} The default game comes first. */
export const variants = [];

/**
 * The games that can be started here.
 * @param {Api.Variant} [also] One to list even if it cannot.
 */
export const offeredVariants = (also) => variants.filter(({ variant }) => isOffered(variant) || variant === also);

/** @param {string | null | undefined} key The enum's value or the game's code. None means the first that is offered. */
export const findVariant = (key) =>
  key
    ? variants.find(({ variant, code }) => [variant, code].includes(key.toUpperCase()))
    : (offeredVariants().at(0) ?? variants.at(0));

/** @param {Api.Variant} [needed] A game that the site may have gained since the list was read. */
export async function loadVariants(needed) {
  if (findVariant(needed)) return;
  const reply = takeServed("variants") ?? (await call("Rules/ListVariants", {}));
  const listed = /** @type {VariantInfo[]} */ (reply.variants);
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

/**
 * For a page that starts a game.
 * @param {Parameters<typeof findVariant>[0]} key
 */
export function offeredInfo(key) {
  const info = variantInfo(key);
  if (!isOffered(info.variant))
    throw new ApiError({ code: "not_found", message: `This site does not offer ${info.name}.` });
  return info;
}

/** @param {Api.Variant | undefined} variant */
export const variantName = (variant) => findVariant(variant)?.name ?? enumText(variant, "VARIANT");

/**
 * @param {Api.Variant} [also] As in `offeredVariants`.
 * @returns {[Api.Variant, string][]}
 */
export const variantOptions = (also) => offeredVariants(also).map(({ variant, name }) => [variant, name]);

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
