/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { ifStillHere, refresh } from "../../router.js";
import { link } from "../../ui/dom.js";
import { checkbox, form, optionalField, passwordField } from "../../ui/form.js";
import { empty, lead, section } from "../../ui/layout.js";
import { toast } from "../../ui/notices.js";
import { settingsPage } from "./frame.js";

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
    form([address, proof], "Save address", () =>
      call("Email/UpdateEmailSettings", { address: address.value, password: proof.value })
        .then(({ settings: saved }) =>
          toast(saved.address && !saved.verified ? "A link is on its way to that address." : "Saved."),
        )
        .then(ifStillHere(refresh)),
    ),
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
