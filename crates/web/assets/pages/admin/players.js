/** @import { Page } from "../../router.js" */
/** @import { Content } from "../../ui/dom.js" */
import { call } from "../../api/call.js";
import { ApiError } from "../../api/transport.js";
import { adminLink } from "../../moderation/links.js";
import { membershipText } from "../../moderation/membership.js";
import { rewriteQuery } from "../../router.js";
import { fill, h } from "../../ui/dom.js";
import { field, form } from "../../ui/form.js";
import { date, dateTime } from "../../ui/format.js";
import { facts, section } from "../../ui/layout.js";
import { paged } from "../../ui/paging.js";
import { adminPage } from "./frame.js";

/** @param {Api.Sanction | undefined} sanction */
const sanctionText = ({ endTime, reason } = {}) => facts(["Until ", dateTime(endTime)], h("bdi.written", reason));

/** @type {(profile: Api.Profile | undefined, detail: Content) => HTMLElement} */
const item = (profile, detail) => h("li", h("div", adminLink(profile?.player), h("small", detail)));

/** @type {[Api.PlayerList, string, string, (overview: Api.PlayerOverview) => Content][]} */
const LISTS = [
  ["PLAYER_LIST_SUSPENDED", "Suspended", "Nobody is suspended.", ({ suspension }) => sanctionText(suspension)],
  ["PLAYER_LIST_MUTED", "Muted", "Nobody is muted.", ({ mute }) => sanctionText(mute)],
  [
    "PLAYER_LIST_MEMBERS",
    "Members",
    "Everyone is in the standard tier.",
    ({ membership }) => membershipText(membership),
  ],
  [
    "PLAYER_LIST_ADMINS",
    "Admins",
    "There are none.",
    ({ hasSecondFactor }) => (hasSecondFactor ? "Has a second factor" : "No second factor"),
  ],
];

/** @param {(typeof LISTS)[number]} kind */
const listSection = async ([list, title, whenEmpty, detailOf]) =>
  section(
    title,
    await paged(
      "Admin/ListPlayerOverviews",
      { list, pageSize: 20 },
      (reply) => reply.overviews,
      (all) =>
        h(
          "ul.items",
          all.map((overview) => item(overview.profile, detailOf(overview))),
        ),
      whenEmpty,
    ),
  );

/** @param {Api.Profile[]} profiles */
const profileItems = (profiles) =>
  h(
    "ul.items",
    profiles.map((profile) =>
      item(
        profile,
        facts(profile.suspended && "Suspended", profile.createTime && ["Joined ", date(profile.createTime)]),
      ),
    ),
  );

/**
 * The search leaves some accounts out, such as guests, so the whole name is tried too.
 * @param {string} name
 */
async function matches(name) {
  const exact = await call("Profile/GetProfile", { name }).catch((error) => {
    if (!(error instanceof ApiError && ["not_found", "invalid_argument"].includes(error.code))) throw error;
  });
  const isOther = (/** @type {Api.Profile} */ { player }) => player?.id !== exact?.profile.player?.id;
  const others = await paged(
    "Profile/SearchPlayers",
    { query: name, pageSize: 10 },
    (reply) => reply.profiles?.filter(isOther),
    profileItems,
    "Nobody matches. Try a shorter part of the name. Display names are not searched.",
  );
  if (!exact) return others;
  return [profileItems([exact.profile]), others.element.querySelector("li") && others];
}

/** @type {Page} */
export async function players({ query }) {
  const name = field("Find a player", { type: "search", autocapitalize: "none", value: query.get("name") ?? "" });
  const results = h("div", { "aria-live": "polite" }, name.value && (await matches(name.value)));
  const finder = form(name, "Find", async () => {
    rewriteQuery({ name: name.value });
    fill(results, await matches(name.value));
  });
  finder.classList.add("inline");
  return adminPage(finder, results, h("div.halves", await Promise.all(LISTS.map(listSection))));
}
