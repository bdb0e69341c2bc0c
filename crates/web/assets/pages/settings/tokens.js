/** @import { Page } from "../../router.js" */
import { call, newId } from "../../api/call.js";
import { ifStillHere, refresh } from "../../router.js";
import { guardedButton } from "../../ui/controls.js";
import { copyable, field, form } from "../../ui/form.js";
import { dateTime } from "../../ui/format.js";
import { lead } from "../../ui/layout.js";
import { asTable, paged } from "../../ui/paging.js";
import { settingsPage } from "./frame.js";

/** @type {Page} */
export async function tokens() {
  const draw = asTable(["Name", "Made", ""], (/** @type {Api.ApiToken} */ { id, name, createTime }) => [
    name,
    dateTime(createTime),
    guardedButton("Revoke", "Whatever uses this token will stop working.", () =>
      call("Player/RevokeApiToken", { apiTokenId: id }).then(ifStillHere(refresh)),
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
