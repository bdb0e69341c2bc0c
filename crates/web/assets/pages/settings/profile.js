/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { isRegistered, me } from "../../api/login.js";
import { logOutButton } from "../../logout.js";
import { changePreferences, loadPreferences } from "../../preferences.js";
import { row } from "../../ui/controls.js";
import { countryOptions } from "../../ui/countries.js";
import { fill, h } from "../../ui/dom.js";
import { variantChoice } from "../../ui/fields.js";
import { checkbox, choice, form, optionalField, sideBySide } from "../../ui/form.js";
import { loading, section } from "../../ui/layout.js";
import { messageOf } from "../../ui/notices.js";
import { createEditor, savedAtOnce } from "../../ui/saving.js";
import { boardSettings } from "./board.js";
import { leaveBy, settingsPage } from "./frame.js";

const readProfile = async () => (await call("Profile/GetProfile", {})).profile;

/** @param {Api.Profile} profile */
function profileForm(profile) {
  const about = optionalField("About you", { rows: 4, maxlength: 2000, value: profile.about });
  const country = choice("Country", countryOptions("Not given"), { value: profile.country });
  const zones = [...new Set([profile.timeZone ?? "", "", ...Intl.supportedValuesOf("timeZone")])].sort();
  const timeZone = choice(
    "Time zone",
    zones.map((name) => [name, name.replaceAll("_", " ") || "Not given"]),
    { value: profile.timeZone },
  );
  const { save } = createEditor(
    { about, country, timeZone },
    readProfile,
    async (change) => (await call("Profile/UpdateProfile", change)).profile,
  );
  return form([about, sideBySide(country, timeZone)], "Save", save);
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

async function sections() {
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
    section("Profile", profileForm(profile)),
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
  sections().then(
    (content) => fill(rest, content),
    (error) => fill(rest, h("p.problem", { role: "alert" }, messageOf(error))),
  );
  return settingsPage(row(h("span", `Logged in as ${me()?.name}.`), logOutButton(leaveBy)), rest);
}
