import { call } from "./api/call.js";
import { me } from "./api/login.js";
import { createSavedStore } from "./store.js";

/** The account's preferences. The saved copy serves visitors, and the first paint. */
export const preferences = createSavedStore("preferences", /** @type {Api.Preferences} */ ({}));

/** It belongs to the device, not the account. */
export const colorScheme = createSavedStore("color-scheme", "system");

/** What was chosen with nobody logged in, until an account has taken it over. */
const visitorChoices = createSavedStore("visitor-preferences", /** @type {Api.Preferences} */ ({}));

/** @type {Record<string, unknown>} A new account's. The rest are empty or false. */
const AT_FIRST = { showCoordinates: true };

/**
 * Saves a visitor's choices to their account, wherever it has made none of its own.
 * @param {Api.Preferences} choices
 * @param {Record<string, unknown>} stored
 */
async function takeOver(choices, stored) {
  const open = Object.entries(choices).filter(([name]) => (stored[name] || undefined) === AT_FIRST[name]);
  const change = Object.fromEntries(open);
  if (open.length) await call("Profile/UpdatePreferences", { preferences: change });
  if (Object.keys(choices).length) visitorChoices.set({});
  return change;
}

export async function loadPreferences() {
  if (!me()) return preferences.get();
  // Read first, since another tab may take them over meanwhile.
  const choices = visitorChoices.get();
  const reply = await call("Profile/GetPreferences", {});
  /** @type {Api.Preferences} */
  const stored = { ...reply.preferences, ...(await takeOver(choices, { ...reply.preferences })) };
  // This browser's looks last until the account says otherwise.
  const { boardTheme, pieceSet } = preferences.get();
  preferences.set({ ...stored, boardTheme: stored.boardTheme || boardTheme, pieceSet: stored.pieceSet || pieceSet });
  return preferences.get();
}

/** @param {Api.Preferences} change */
export async function changePreferences(change) {
  if (me()) await call("Profile/UpdatePreferences", { preferences: change });
  else visitorChoices.set({ ...visitorChoices.get(), ...change });
  preferences.set({ ...preferences.get(), ...change });
}
