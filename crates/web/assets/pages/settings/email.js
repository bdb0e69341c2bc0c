/** @import { Page } from "../../router.js" */
import { call } from "../../api/call.js";
import { isExternal } from "../../session.js";
import { button, confirmed, row } from "../../ui/controls.js";
import { fill, h, link } from "../../ui/dom.js";
import { checkbox, form, optionalField, passwordField } from "../../ui/form.js";
import { empty, lead, section } from "../../ui/layout.js";
import { toast } from "../../ui/notices.js";
import { savedAtOnce } from "../../ui/saving.js";
import { settingsPage } from "./frame.js";

const read = async () => (await call("Email/GetEmailSettings", {})).settings;

/** @param {Api.EmailSettings} settings */
const unverifiedAddress = ({ address, verified, pendingAddress }) => pendingAddress ?? (verified ? undefined : address);

/**
 * @param {Api.EmailSettings} shown
 * @param {boolean} hasPassword
 */
function addressForm(shown, hasPassword) {
  const address = optionalField("Address", { type: "email", autocomplete: "email", value: shown.address });
  const proof = hasPassword ? passwordField() : undefined;
  const state = h("div");

  /**
   * Goes by the server's latest settings, since a link may have been followed while this page was open.
   * @param {(latest: Api.EmailSettings) => string | undefined} choose The address to set, if any.
   */
  async function setAddress(choose) {
    const [typed, password] = [address.value, proof?.value];
    const latest = await read();
    const chosen = choose(latest);
    const warning = `Without ${latest.address}, you ${hasPassword ? "cannot reset your password" : "get no reminders"}.`;
    if (chosen === "" && latest.verified && !(await confirmed(warning, "Remove it"))) return;
    shown =
      chosen === undefined ? latest : (await call("Email/UpdateEmailSettings", { address: chosen, password })).settings;
    if (address.value === typed) address.value = shown.address ?? "";
    if (proof && proof.value === password) proof.value = "";
    drawState();
    if (chosen === undefined) toast("Nothing has changed.");
    else toast(unverifiedAddress(shown) ? `A link is on its way to ${unverifiedAddress(shown)}.` : "Saved.");
  }

  /** @type {(label: string, choose: Parameters<typeof setAddress>[0]) => HTMLElement} */
  const action = (label, choose) =>
    button(label, () => (!proof || proof.control.reportValidity()) && setAddress(choose));

  function drawState() {
    const awaited = unverifiedAddress(shown);
    fill(
      state,
      shown.verified && h("p", `${shown.address} is verified.`, awaited && " It stays in use until the new one is."),
      awaited && [
        h("p", `${awaited} is not verified yet. Follow the link in the mail to it.`),
        row(
          action("Send the link again", unverifiedAddress),
          shown.pendingAddress &&
            action("Call the change off", (latest) => latest.pendingAddress && (latest.address ?? "")),
        ),
      ],
    );
  }

  drawState();
  return form([address, proof, state], "Save address", () => {
    const changed = address.value === (shown.address ?? "") ? undefined : address.value;
    return setAddress(() => changed);
  });
}

/** @type {Page} */
export async function email() {
  const [settings, external] = await Promise.all([read(), isExternal()]);
  if (!settings.available)
    return settingsPage(
      empty(
        "This site sends no mail.",
        !external && [" If you forget your password, ", link("/contact", "write to the admins"), "."],
      ),
    );
  const { digests, warnings } = savedAtOnce(
    {
      digests: checkbox("List the games that wait on me, at most every 6 hours", settings.digests),
      warnings: checkbox("Warn me before a slow game runs out of time", settings.warnings),
    },
    read,
    (change) => call("Email/UpdateEmailSettings", change),
  );
  return settingsPage(
    lead(`With a verified address, you can get reminders${external ? "" : " and reset your password"}.`),
    addressForm(settings, !external),
    section("Reminders", digests, warnings),
  );
}
