/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { isRegistered, me } from "../../api/login.js";
import { changePreferences, loadPreferences, preferences } from "../../preferences.js";
import { button, row } from "../../ui/controls.js";
import { countryOptions } from "../../ui/countries.js";
import { h } from "../../ui/dom.js";
import { variantChoice } from "../../ui/fields.js";
import { checkbox, choice, form, optionalField, sideBySide } from "../../ui/form.js";
import { section } from "../../ui/layout.js";
import { boardSettings } from "./board.js";
import { logOut, settingsPage } from "./frame.js";

/** @param {Api.Profile} profile */
function profileForm(profile) {
  const about = optionalField("About you", { rows: 4, maxlength: 2000, value: profile.about });
  const country = choice("Country", countryOptions("Not given"), { value: profile.country });
  const zones = [...new Set([profile.timeZone ?? "", "", ...Intl.supportedValuesOf("timeZone")])].sort();
  const zone = choice(
    "Time zone",
    zones.map((name) => [name, name.replaceAll("_", " ") || "Not given"]),
    { value: profile.timeZone },
  );
  return form([about, sideBySide(country, zone)], "Save", async () => {
    await call("Profile/UpdateProfile", { about: about.value, country: country.value, timeZone: zone.value });
    return "Saved.";
  });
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

/** @type {Page} */
export async function general(visit) {
  if (!isRegistered()) return boardSettings(visit);
  const [{ profile }] = await Promise.all([call("Profile/GetProfile", {}), loadPreferences()]);
  const { hideRatings, hidePresence } = preferences.get();
  return settingsPage(
    row(h("span", `Logged in as ${me()?.name}.`), button("Log out", logOut)),
    section("Profile", profileForm(profile)),
    section(
      "Privacy",
      checkbox("Hide my ratings, and keep me off leaderboards", hideRatings, (on) =>
        changePreferences({ hideRatings: on }),
      ),
      checkbox("Hide that I am here", hidePresence, (on) => changePreferences({ hidePresence: on })),
    ),
    section(
      "Starting level",
      h("p.muted", "Before your first rated game, you may say how strong you are."),
      startingLevelForm(),
    ),
  );
}
