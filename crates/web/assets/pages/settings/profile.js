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
import { messageOf } from "../../ui/notices.js";
import { createEditor, savedAtOnce } from "../../ui/saving.js";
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
  const zones = [...new Set([profile.timeZone ?? "", "", ...Intl.supportedValuesOf("timeZone")])].sort();
  const timeZone = choice(
    "Time zone",
    zones.map((name) => [name, name.replaceAll("_", " ") || "Not given"]),
    { value: profile.timeZone },
  );
  const { save } = createEditor({ displayName, about, country, timeZone }, readProfile, writeProfile);
  return form([displayName, about, sideBySide(country, timeZone)], "Save", save);
}

function startingLevelForm() {
  const variant = variantChoice();
  const level = choice(
    "Level",
    [
      ["STARTING_LEVEL_BEGINNER", "Beginner, 1100"],
      ["STARTING_LEVEL_INTERMEDIATE", "Intermediate, 1500"],
      ["STARTING_LEVEL_STRONG", "Strong, 1900"],
    ],
    { value: "STARTING_LEVEL_INTERMEDIATE" },
  );
  return form(sideBySide(variant, level), "Set level", async () => {
    await call("Rating/SetStartingLevel", { variant: variant.value, level: level.value });
    return "Your rating starts there.";
  });
}

/** @param {AbortSignal} signal */
async function sections(signal) {
  const [profile, shown] = await Promise.all([readProfile(), loadPreferences()]);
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
      startingLevelForm(),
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
    (error) => fill(rest, h("p.problem", { role: "alert" }, messageOf(error))),
  );
  const who = h("span");
  login.follow(({ player }) => player && patch(who, "Logged in as ", fullName(player), "."), visit.signal);
  return settingsPage(row(who, logOutButton(leaveBy)), rest);
}
