/** @import { Page } from "../../router.js" */
/** @import { Content } from "../../ui/dom.js" */
import { call } from "../../api/call.js";
import { send } from "../../send.js";
import { guardedButton } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { checkboxes, copyable, field, form } from "../../ui/form.js";
import { date, dateTime, enumText } from "../../ui/format.js";
import { lead, section } from "../../ui/layout.js";
import { asTable, paged } from "../../ui/paging.js";
import { adminPage } from "./frame.js";

/** @type {[Api.KeyScope, string][]} */
const SCOPES = [
  ["KEY_SCOPE_PLAYERS", "Players: sign in, list, export and close its own"],
  ["KEY_SCOPE_GAMES", "Games: start and adjudicate those between its players"],
  ["KEY_SCOPE_COMPETITIONS", "Competitions: create them, and enter its players"],
  ["KEY_SCOPE_EVENTS", "Events: read the feed, and manage webhooks"],
  ["KEY_SCOPE_MODERATION", "Moderation: sanctions, annulments and reports, on the whole site"],
];

/** @param {() => unknown} onMade */
function keyForm(onMade) {
  const name = field("Name", { maxlength: 60, hint: "Keys with one name share their players, games and webhooks." });
  const scopes = checkboxes("Scopes", SCOPES);
  return form([name, scopes], "Make a key", async () => {
    if (!scopes.value.length) throw new Error("Choose at least one scope.");
    const { secret = "" } = await send("Admin/CreateKey", { name: name.value, scopes: scopes.value });
    // Not awaited, so that no failure keeps the secret from being shown.
    onMade();
    return copyable("Copy it now. It is shown only once.", secret);
  });
}

/** @type {Page} */
export async function keys() {
  /** @type {(keys: Api.ServiceKey[]) => Content} */
  const draw = asTable(["Name", "Scopes", "Made", "Last used", ""], ({ id, name, scopes, createTime, lastUseTime }) => [
    [h("bdi", name), h("small", id)],
    scopes?.map((scope) => enumText(scope, "SCOPE")).join(", "),
    date(createTime),
    dateTime(lastUseTime) ?? "Never",
    guardedButton(
      "Revoke",
      ["This key of ", h("bdi", name), " will stop working, and so will the tokens that it has given to players."],
      () => call("Admin/RevokeKey", { keyId: id }).then(list.reload),
    ),
  ]);
  const list = await paged("Admin/ListKeys", {}, (reply) => reply.keys, draw, "There are no keys.");
  return adminPage(
    lead("A service key lets another product’s server sign its own users in and start their games."),
    list,
    section("New key", keyForm(list.reload)),
  );
}
