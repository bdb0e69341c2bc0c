// The games, as the server describes them. The router loads them before any page.
import { call } from "./api/call.js";
import { timeControlText } from "./ui/format.js";

/** @typedef {Required<Api.VariantInfo>} VariantInfo */

/** @type {VariantInfo[]} */
export const variants = [];

export async function loadVariants() {
  if (variants.length) return;
  const reply = await call("Rules/ListVariants", {});
  variants.splice(0, variants.length, .../** @type {VariantInfo[]} */ (reply.variants));
}

/** @param {string | null | undefined} key The enum's value, or a code such as "KB". Anything else gives the first. */
export const variantInfo = (key) =>
  variants.find(({ variant, code }) => key === variant || key === code) ?? variants[0];

/** @param {Api.Variant | undefined} variant */
export const variantName = (variant) => variantInfo(variant).name;

/** @returns {[Api.Variant, string][]} */
export const variantOptions = () => variants.map(({ variant, name }) => [variant, name]);

/** @param {{ variant?: Api.Variant, timeControl?: Api.TimeControl, rated?: boolean }} terms */
export const termsText = ({ variant, timeControl, rated }) =>
  `${variantName(variant)} · ${timeControlText(timeControl)} · ${rated ? "Rated" : "Unrated"}`;
