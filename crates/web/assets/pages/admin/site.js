/** @import { Page } from "../../router.js" */
/** @import { Content } from "../../ui/dom.js" */
import { call } from "../../api/call.js";
import { logoPath } from "../../branding.js";
import { site } from "../../site.js";
import { guardedButton, row } from "../../ui/controls.js";
import { h, link, patch } from "../../ui/dom.js";
import { checkbox, choice, field, fileField, form, optionalField } from "../../ui/form.js";
import { section } from "../../ui/layout.js";
import { adminPage } from "./frame.js";
import { accentField, clocksField, gamesField } from "./site-fields.js";

const LARGEST_LOGO = 500_000;

/** @param {{ settings: Api.SiteSettings }} reply */
const adopt = ({ settings }) => site.set({ settings });

/**
 * Sends only what was changed here, so that another admin's changes to the rest stay.
 * @param {{ [Name in keyof Api.SiteSettings]: { value: Api.SiteSettings[Name] } }} controls
 * @param {Content} layout
 */
function settingsForm(controls, layout) {
  const read = () =>
    Object.entries(controls).map(([name, { value }]) => ({ name, value, json: JSON.stringify(value) }));
  let saved = read();
  return form(layout, "Save", async () => {
    const shown = read();
    const changed = shown.filter(({ json }, index) => json !== saved[index].json);
    // An empty mask would mean something else.
    if (!changed.length) return "Nothing has changed.";
    const settings = Object.fromEntries(changed.map(({ name, value }) => [name, value]));
    adopt(await call("Admin/UpdateSiteSettings", { settings, updateMask: Object.keys(settings).join(",") }));
    saved = shown;
    return "Saved.";
  });
}

/** @param {Api.SiteSettings} stored */
function looksForm(stored) {
  const controls = {
    name: field("Name", { maxlength: 40, dir: "auto", value: stored.name, hint: "In pages, mail and feeds." }),
    welcome: optionalField("Welcome", {
      maxlength: 200,
      dir: "auto",
      value: stored.welcome,
      hint: "A line for the first page.",
    }),
    accentColor: accentField(stored.accentColor),
  };
  return settingsForm(controls, Object.values(controls));
}

/** @param {AbortSignal} signal */
function logoForm(signal) {
  const file = fileField(
    "Picture",
    ["png", "jpg", "jpeg", "gif", "webp", "svg"],
    "PNG, JPEG, GIF, WebP or SVG, up to 500 KB. A square one also makes a good icon.",
  );
  const present = row();
  const remove = () => call("Admin/SetSiteLogo", {}).then(adopt);
  site.follow(
    (latest) =>
      patch(
        present,
        h("img.logo-sample", { src: logoPath(), alt: "The present logo" }),
        latest?.settings.logoPath && guardedButton("Remove the logo", "Go back to the usual logo?", remove),
      ),
    signal,
  );
  return form([present, file], "Upload", async () => {
    // An empty file would remove the logo.
    if (!file.size() || file.size() > LARGEST_LOGO) throw new Error("Choose a picture of up to 500 KB.");
    adopt(await call("Admin/SetSiteLogo", { image: await file.read() }));
    return "The logo is replaced.";
  });
}

/** @param {Api.SiteSettings} stored */
function accessForm(stored) {
  const registration = choice(
    "Who may register",
    [
      ["REGISTRATION_OPEN", "Anyone"],
      ["REGISTRATION_INVITATION", "Those with a player’s invitation"],
      ["REGISTRATION_CLOSED", "Nobody"],
    ],
    { value: stored.registration },
  );
  const guests = checkbox("Visitors may play as guests", !stored.guestsOff);
  const isPrivate = checkbox("Private: only those who are logged in may read anything", stored.isPrivate);
  const adminsNeedSecondFactor = checkbox("Admins need a second factor", stored.adminsNeedSecondFactor);
  const guestsOff = {
    get value() {
      return !guests.value;
    },
  };
  return settingsForm({ registration, guestsOff, isPrivate, adminsNeedSecondFactor }, [
    registration,
    guests,
    h("div", isPrivate, h("small", "A private site takes no guests. Close registration too, to keep strangers out.")),
    h("div", adminsNeedSecondFactor, h("small", link("/settings/second-factor", "Set up your own"), " first.")),
  ]);
}

/** @param {Api.SiteSettings} stored */
async function gamesForm(stored) {
  const controls = { variants: gamesField(stored.variants), timeControls: await clocksField(stored.timeControls) };
  return settingsForm(controls, Object.values(controls));
}

/** @type {Page} */
export async function siteSettings({ signal }) {
  site.set(await call("Site/GetSiteSettings", {}));
  const stored = site.get()?.settings ?? {};
  return adminPage(
    h(
      "div.halves",
      h("div", section("Name and colour", looksForm(stored)), section("Logo", logoForm(signal))),
      h("div", section("Who may come", accessForm(stored)), section("Games and clocks", await gamesForm(stored))),
    ),
  );
}
