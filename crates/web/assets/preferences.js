import { call } from "./api/call.js";
import { me } from "./api/login.js";
import { createSavedStore } from "./store.js";

/** The account's preferences. The saved copy serves visitors, and the first paint. */
export const preferences = createSavedStore("preferences", /** @type {Api.Preferences} */ ({}));

/** It belongs to the device, not the account. */
export const colorScheme = createSavedStore("color-scheme", "system");

export async function loadPreferences() {
  if (!me()) return preferences.get();
  const { preferences: stored } = await call("Profile/GetPreferences", {});
  // What a visitor chose lasts until their account says otherwise.
  const { boardTheme, pieceSet } = preferences.get();
  preferences.set({ ...stored, boardTheme: stored.boardTheme || boardTheme, pieceSet: stored.pieceSet || pieceSet });
  return preferences.get();
}

/** @param {Api.Preferences} change */
export async function changePreferences(change) {
  if (me()) await call("Profile/UpdatePreferences", { preferences: change });
  preferences.set({ ...preferences.get(), ...change });
}
