// Replies that the server put into the page, so that start-up waits for no call.

/**
 * @typedef {object} Served By the name of the `meta` element.
 * @property {Api.GetSiteSettingsResponse} site
 * @property {Api.ListVariantsResponse} variants
 * @property {Api.GetGameResponse} game
 */

export const navigation = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation")).at(
  0,
);

/**
 * Gives a reply only once, since it grows old.
 * @template {keyof Served} Name
 * @param {Name} name
 * @returns {Served[Name] | undefined}
 */
export function takeServed(name) {
  const element = document.querySelector(`meta[name=${name}]`);
  const json = element?.getAttribute("content");
  element?.remove();
  return json ? JSON.parse(json) : undefined;
}
