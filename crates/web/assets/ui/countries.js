const names = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
/** Regions that browsers name and ISO 3166 does not assign. */
const UNASSIGNED = /^(AC|CP|CQ|DG|EA|EU|EZ|IC|QO|TA|UN|X.|ZZ)$/;

/** @param {string | undefined} code */
export const countryName = (code) => (code && names.of(code)) ?? "";

/**
 * The browser knows every country's name, so the page need not carry a list.
 * @param {string} noneLabel
 * @returns {[string, string][]}
 */
export function countryOptions(noneLabel) {
  /** @type {[string, string][]} */
  const countries = LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
    .filter((code) => names.of(code) && !UNASSIGNED.test(code) && new Intl.Locale(`und-${code}`).region === code)
    .map((code) => [code, countryName(code)]);
  return [["", noneLabel], ...countries.sort(([, a], [, b]) => a.localeCompare(b))];
}
