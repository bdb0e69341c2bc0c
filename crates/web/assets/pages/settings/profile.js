/** @import { Page } from "../../router.js" */

import { call } from "../../api/call.js";
import { isMe, isRegistered, login } from "../../api/login.js";
import { logOutButton } from "../../logout.js";
import { changePreferences, loadPreferences } from "../../preferences.js";
import { muteNote } from "../../sanctions.js";
import { row } from "../../ui/controls.js";
import { countryOptions } from "../../ui/countries.js";
import { fill, h, patch } from "../../ui/dom.js";
import { variantChoice } from "../../ui/fields.js";
import { checkbox, choice, form, optionalField, sideBySide } from "../../ui/form.js";
import { fullName } from "../../ui/format.js";
import { loading, section } from "../../ui/layout.js";
import { problemOf } from "../../ui/notices.js";
import { createEditor, savedAtOnce } from "../../ui/saving.js";
import { timeZoneOptions } from "../../ui/time-zones.js";
import { variantName } from "../../variants.js";
import { boardSettings } from "./board.js";
import { leaveBy, settingsPage } from "./frame.js";

/** @param {{ profile: Api.Profile }} reply */
const fieldsOf = ({ profile }) => ({ ...profile, displayName: profile.player?.displayName });
const readProfile = () => call("Profile/GetProfile", {}).then(fieldsOf);

/** @param {Api.UpdateProfileRequest} change */
async function writeProfile(change) {
  const reply = await call("Profile/UpdateProfile", change);
  if (isMe(reply.profile.player)) login.set({ ...login.get(), player: reply.profile.player });
  return fieldsOf(reply);
}

/** @param {ReturnType<typeof fieldsOf>} profile */
function profileForm(profile) {
  // No `maxlength`, which counts some characters twice.
  const displayName = optionalField("Display name", {
    dir: "auto",
    value: profile.displayName,
    hint: `Up to 40 characters in any script, shown in place of ${profile.player?.name}.`,
  });
  const about = optionalField("About you", { rows: 4, maxlength: 2000, value: profile.about });
  const country = choice("Country", countryOptions("Not given"), { value: profile.country });
  const timeZone = choice("Time zone", timeZoneOptions(profile.timeZone), { value: profile.timeZone });
  const { save } = createEditor({ displayName, about, country, timeZone }, readProfile, writeProfile);
  return form([displayName, about, sideBySide(country, timeZone)], "Save", save);
}

/** @type {Record<number, [Api.StartingLevel, string]>} By the rating that each starts at. */
const LEVELS = {
  1100: ["STARTING_LEVEL_BEGINNER", "Beginner, 1100"],
  1500: ["STARTING_LEVEL_INTERMEDIATE", "Intermediate, 1500"],
  1900: ["STARTING_LEVEL_STRONG", "Strong, 1900"],
};

/** @param {Api.Rating[]} ratings */
function startingLevelForm(ratings) {
  const variant = variantChoice(undefined, showLevel);
  const level = choice("Level", Object.values(LEVELS));
  const note = h("p.muted");
  const element = form([sideBySide(variant, level), note], "Set level", async () => {
    ratings = (await call("Rating/SetStartingLevel", { variant: variant.value, level: level.value })).ratings ?? [];
    return "Your rating starts there.";
  });
  function showLevel() {
    const own = ratings.filter((rating) => rating.variant === variant.value);
    const isFixed = own.some(({ games }) => games);
    [level.value] = LEVELS[own[0]?.rating ?? 0] ?? LEVELS[1500];
    for (const part of [level.element, ...element.querySelectorAll("button")]) part.hidden = isFixed;
    fill(
      note,
      isFixed && `You have played rated games of ${variantName(variant.value)}, so your results set your rating.`,
    );
    element.querySelector(".result")?.replaceChildren();
  }
  showLevel();
  return element;
}

/** @param {AbortSignal} signal */
async function sections(signal) {
  const [profile, shown, { ratings = [] }] = await Promise.all([
    readProfile(),
    loadPreferences(),
    call("Rating/ListRatings", {}),
  ]);
  const { hideRatings, hidePresence } = savedAtOnce(
    {
      hideRatings: checkbox("Hide my ratings, and keep me off leaderboards", shown.hideRatings),
      hidePresence: checkbox("Hide that I am here", shown.hidePresence),
    },
    loadPreferences,
    changePreferences,
  );
  return [
    section("Profile", muteNote(signal), profileForm(profile)),
    section("Privacy", hideRatings, hidePresence),
    section(
      "Starting level",
      h("p.muted", "Before your first rated game, you may say how strong you are."),
      startingLevelForm(ratings),
    ),
  ];
}

/** @type {Page} */
export function general(visit) {
  if (!isRegistered()) return boardSettings(visit);
  // Drawn later, so that "Log out" does not wait for the server.
  const rest = h("div", loading());
  sections(visit.signal).then(
    (content) => fill(rest, content),
    (error) => fill(rest, h("p.problem", { role: "alert" }, problemOf(error))),
  );
  const who = h("span");
  login.follow(({ player }) => player && patch(who, "Logged in as ", fullName(player), "."), visit.signal);
  return settingsPage(row(who, logOutButton(leaveBy)), rest);
}
