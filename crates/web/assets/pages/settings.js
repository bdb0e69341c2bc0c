/** @import { Page } from "../router.js" */
import { call, newId } from "../api/call.js";
import { isRegistered, login, me } from "../api/login.js";
import { stream } from "../api/transport.js";
import { changePreferences, loadPreferences, preferences } from "../preferences.js";
import { navigate, refresh } from "../router.js";
import { logOut } from "../session.js";
import { button, confirmed, download, guardedButton, row } from "../ui/controls.js";
import { countryOptions } from "../ui/countries.js";
import { h, link } from "../ui/dom.js";
import { variantChoice } from "../ui/fields.js";
import {
  checkbox,
  choice,
  copyable,
  field,
  form,
  newPasswordField,
  optionalField,
  passwordField,
  sideBySide,
} from "../ui/form.js";
import { date, dateTime, secondsOf, span } from "../ui/format.js";
import { empty, facts, lead, section } from "../ui/layout.js";
import { toast } from "../ui/notices.js";
import { asTable, paged } from "../ui/paging.js";
import { boardSettings } from "./board-settings.js";
import { settingsPage } from "./settings-frame.js";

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

async function leave() {
  await logOut();
  await navigate("/");
}

/** @type {Page} */
export async function general(visit) {
  if (!isRegistered()) return boardSettings(visit);
  const [{ profile }] = await Promise.all([call("Profile/GetProfile", {}), loadPreferences()]);
  const { hideRatings, hidePresence } = preferences.get();
  return settingsPage(
    row(h("span", `Logged in as ${me()?.name}.`), button("Log out", leave)),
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

/** @type {Page} */
export function password() {
  const [current, next] = [passwordField("Current password"), newPasswordField("New password")];
  return settingsPage(
    form([current, next], "Change password", async () => {
      await call("Player/ChangePassword", { currentPassword: current.value, newPassword: next.value });
      current.value = "";
      next.value = "";
      return "Changed. Your other devices are logged out.";
    }),
  );
}

/** @type {Page} */
export async function tokens() {
  const draw = asTable(["Name", "Made", ""], (/** @type {Api.ApiToken} */ { id, name, createTime }) => [
    name,
    dateTime(createTime),
    guardedButton("Revoke", "Whatever uses this token will stop working.", () =>
      call("Player/RevokeApiToken", { apiTokenId: id }).then(refresh),
    ),
  ]);
  const list = await paged("Player/ListApiTokens", {}, (reply) => reply.apiTokens, draw, "You have no tokens.");
  const name = field("What it is for", { maxlength: 60 });
  const maker = form(name, "Make a token", async () => {
    const { token = "" } = await call("Player/CreateApiToken", { name: name.value, requestId: newId() });
    await list.reload();
    return copyable("Copy it now. It is shown only once.", token);
  });
  return settingsPage(lead("A token lets a script play as you. It cannot change your password."), maker, list);
}

/** @type {Page} */
export async function vacation() {
  const { active, endTime, remaining, allowance, startAutomatically } = (await call("Vacation/GetVacation", {}))
    .vacation;
  return settingsPage(
    lead("A vacation stops your clocks in all slow games. You may still move."),
    h("p", `You have ${span(secondsOf(remaining))} left of this year’s ${span(secondsOf(allowance))}.`),
    active && h("p", h("b", "You are on vacation"), ", at the latest until ", dateTime(endTime), "."),
    row(
      button(
        active ? "Come back" : "Start a vacation",
        () => call(active ? "Vacation/StopVacation" : "Vacation/StartVacation", {}).then(refresh),
        "primary",
      ),
    ),
    checkbox("Start one by itself when a clock would run out", startAutomatically, (on) =>
      call("Vacation/UpdateVacation", { startAutomatically: on }),
    ),
  );
}

/** @type {Page} */
export async function email() {
  const { settings } = await call("Email/GetEmailSettings", {});
  if (!settings.available)
    return settingsPage(
      empty("This site sends no mail. If you forget your password, ", link("/contact", "write to the admins"), "."),
    );
  const state = settings.verified
    ? "Verified."
    : "Not verified yet. Follow the link in the mail, or save again for another.";
  const address = optionalField("Address", {
    type: "email",
    autocomplete: "email",
    value: settings.address,
    hint: settings.address && state,
  });
  const proof = passwordField();
  return settingsPage(
    lead("With a verified address, you can get reminders and reset your password."),
    form([address, proof], "Save address", async () => {
      const saved = await call("Email/UpdateEmailSettings", { address: address.value, password: proof.value });
      toast(saved.settings.address && !saved.settings.verified ? "A link is on its way to that address." : "Saved.");
      await refresh();
    }),
    section(
      "Reminders",
      checkbox("List the games that wait on me, at most every 6 hours", settings.digests, (digests) =>
        call("Email/UpdateEmailSettings", { digests }),
      ),
      checkbox("Warn me before a slow game runs out of time", settings.warnings, (warnings) =>
        call("Email/UpdateEmailSettings", { warnings }),
      ),
    ),
  );
}

/** @param {Api.Tier[]} tiers */
function membershipRequestForm(tiers) {
  const tier = choice(
    "Tier",
    tiers.map(({ id, name = id }) => [id, name]),
  );
  const message = optionalField("A word to the admins", { rows: 3, maxlength: 4000 });
  return form([tier, message], "Ask for it", () =>
    call("Account/RequestMembership", { tierId: tier.value, text: message.value, requestId: newId() }).then(refresh),
  );
}

/** @param {Api.Tier} tier */
const tierItem = ({ name, description, maxRunningGames, maxTournaments, vacationDays }) =>
  h(
    "li",
    h(
      "div",
      h("b", name),
      h("div", description),
      h(
        "small",
        facts(
          `${maxRunningGames} games at once`,
          `${maxTournaments} tournaments`,
          vacationDays !== undefined && `${vacationDays} days of vacation`,
        ),
      ),
    ),
  );

/** @type {Page} */
export async function membership() {
  const [{ membership: mine }, { tiers = [] }] = await Promise.all([
    call("Account/GetMembership", {}),
    call("Account/ListTiers", {}),
  ]);
  const others = tiers.filter(({ id }) => id !== mine.tier?.id && id !== "standard");
  return settingsPage(
    lead(
      `Your membership is ${mine.tier?.name}`,
      mine.endTime && [", until ", date(mine.endTime)],
      ". The admins grant tiers, and there are no payments.",
    ),
    h("ul.items", tiers.map(tierItem)),
    mine.requestedTierId
      ? h("p", "Your request is with the admins.")
      : others.length > 0 && section("Ask for another tier", membershipRequestForm(others)),
  );
}

async function exportGames() {
  const texts = [];
  for await (const { text = "" } of stream("Record/ExportGames", {})) texts.push(text);
  download("turnstone-games.pgn", texts);
}

async function exportAccount() {
  const lines = [];
  for await (const { json } of stream("Account/ExportAccount", {})) lines.push(`${json}\n`);
  download("turnstone-account.jsonl", lines);
}

/** @type {Page} */
export function account() {
  const proof = isRegistered() ? passwordField() : undefined;
  async function close() {
    if (!(await confirmed("This cannot be undone.", "Close for good"))) return;
    await call("Account/CloseAccount", { password: proof?.value });
    login.set({});
    await navigate("/");
  }
  return settingsPage(
    section(
      "Your data",
      row(button("Export games", exportGames), isRegistered() && button("Export account", exportAccount)),
    ),
    section(
      "This device",
      row(
        isRegistered()
          ? button("Log out", leave)
          : guardedButton("Log out", "A guest cannot log in again, so you will lose your games.", leave),
      ),
    ),
    section(
      "Close your account",
      h(
        "p",
        "Your name, profile, address, lists and messages are erased, and your running games are resigned. Opponents keep their games.",
      ),
      form(proof, "Close account", close),
    ),
  );
}
