/** @import { Page } from "../../router.js" */
/** @import { Content } from "../../ui/dom.js" */
import { call } from "../../api/call.js";
import { send } from "../../send.js";
import { guardedButton } from "../../ui/controls.js";
import { choice, copyable, field, form } from "../../ui/form.js";
import { DAY, dateTime } from "../../ui/format.js";
import { lead } from "../../ui/layout.js";
import { asTable, paged } from "../../ui/paging.js";
import { settingsPage } from "./frame.js";

/** @type {[Api.TokenScope[], string][]} Playing and talking both include reading, so this is every combination. */
const SCOPES = [
  [["TOKEN_SCOPE_PLAY"], "Play games"],
  [["TOKEN_SCOPE_READ"], "Only read my games and settings"],
  [["TOKEN_SCOPE_SOCIAL"], "Talk: chat, messages, buddies and profile"],
  [["TOKEN_SCOPE_PLAY", "TOKEN_SCOPE_SOCIAL"], "Play and talk"],
  [[], "No limits"],
];

/** @type {Partial<Record<Api.TokenScope, string>>} */
const SCOPE_NAMES = { TOKEN_SCOPE_READ: "Read", TOKEN_SCOPE_PLAY: "Play", TOKEN_SCOPE_SOCIAL: "Talk" };

/** @type {[string | undefined, string][]} */
const LIFETIMES = [
  [undefined, "Until I revoke it"],
  [`${DAY}s`, "1 day"],
  [`${7 * DAY}s`, "7 days"],
  [`${30 * DAY}s`, "30 days"],
  [`${90 * DAY}s`, "90 days"],
  [`${365 * DAY}s`, "1 year"],
];

/** @type {Page} */
export async function tokens() {
  /** @type {(tokens: Api.ApiToken[]) => Content} */
  const draw = asTable(["Name", "Scopes", "Made", "Expires", ""], ({ id, name, scopes, createTime, expireTime }) => [
    name,
    scopes?.map((scope) => SCOPE_NAMES[scope]).join(", ") ?? "No limits",
    dateTime(createTime),
    dateTime(expireTime) ?? "Never",
    guardedButton("Revoke", "Whatever uses this token will stop working.", () =>
      call("Player/RevokeApiToken", { apiTokenId: id }).then(list.reload),
    ),
  ]);
  const list = await paged("Player/ListApiTokens", {}, (reply) => reply.apiTokens, draw, "You have no tokens.");
  const name = field("What it is for", { maxlength: 60 });
  const [scopes, lifetime] = [choice("What it may do", SCOPES), choice("How long it lasts", LIFETIMES)];
  const maker = form([name, scopes, lifetime], "Make a token", async () => {
    const { token = "" } = await send("Player/CreateApiToken", {
      name: name.value,
      scopes: scopes.value,
      lifetime: lifetime.value,
    });
    // Not awaited, so that no failure keeps the token from being shown.
    list.reload();
    return copyable("Copy it now. It is shown only once.", token);
  });
  return settingsPage(
    lead(
      "A token lets a script act as you. One that may talk, or has no limits, can read and send your private messages. None can change your password or make tokens.",
    ),
    maker,
    list,
  );
}
