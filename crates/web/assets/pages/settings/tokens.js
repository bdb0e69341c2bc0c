/** @import { Page } from "../../router.js" */
/** @import { Content } from "../../ui/dom.js" */
import { call } from "../../api/call.js";
import { send } from "../../send.js";
import { guardedButton } from "../../ui/controls.js";
import { copyable, field, form } from "../../ui/form.js";
import { dateTime } from "../../ui/format.js";
import { lead } from "../../ui/layout.js";
import { asTable, paged } from "../../ui/paging.js";
import { settingsPage } from "./frame.js";

/** @type {Page} */
export async function tokens() {
  /** @type {(tokens: Api.ApiToken[]) => Content} */
  const draw = asTable(["Name", "Made", ""], ({ id, name, createTime }) => [
    name,
    dateTime(createTime),
    guardedButton("Revoke", "Whatever uses this token will stop working.", () =>
      call("Player/RevokeApiToken", { apiTokenId: id }).then(list.reload),
    ),
  ]);
  const list = await paged("Player/ListApiTokens", {}, (reply) => reply.apiTokens, draw, "You have no tokens.");
  const name = field("What it is for", { maxlength: 60 });
  const maker = form(name, "Make a token", async () => {
    const { token = "" } = await send("Player/CreateApiToken", { name: name.value });
    // Not awaited, so that no failure keeps the token from being shown.
    list.reload();
    return copyable("Copy it now. It is shown only once.", token);
  });
  return settingsPage(lead("A token lets a script play as you. It cannot change your password."), maker, list);
}
