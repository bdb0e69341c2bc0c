/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { isExternal } from "../../session.js";
import { link } from "../../ui/dom.js";
import { checkbox, form, newPasswordField, passwordField } from "../../ui/form.js";
import { empty, lead } from "../../ui/layout.js";
import { settingsPage } from "./frame.js";

/** @type {Page} */
export async function password() {
  if (await isExternal()) return settingsPage(empty("You log in through another site, so you have no password here."));
  const [current, next] = [passwordField("Current password"), newPasswordField("New password")];
  const keep = checkbox("Keep my API tokens");
  return settingsPage(
    lead(
      "A new password logs your other devices out, and ends your ",
      link("/settings/tokens", "tokens"),
      " for the API. Keep those only if you made each of them yourself.",
    ),
    form([current, next, keep], "Change password", async () => {
      const request = { currentPassword: current.value, newPassword: next.value, keepApiTokens: keep.value };
      await call("Player/ChangePassword", request);
      if (current.value === request.currentPassword) current.value = "";
      if (next.value === request.newPassword) next.value = "";
      return `Changed. Your other devices are logged out. Your API tokens ${request.keepApiTokens ? "still work" : "are ended"}.`;
    }),
  );
}
