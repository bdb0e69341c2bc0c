/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { form, newPasswordField, passwordField } from "../../ui/form.js";
import { settingsPage } from "./frame.js";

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
