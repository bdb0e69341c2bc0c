/** @import { Page } from "../../router.js" */
/** @import { Content } from "../../ui/dom.js" */
import { call } from "../../api/call.js";
import { me } from "../../api/login.js";
import { ifStillHere, navigate, refresh, wayBack } from "../../router.js";
import { send } from "../../send.js";
import { isExternal } from "../../session.js";
import { siteName } from "../../site.js";
import { codeField } from "../../ui/code-step.js";
import { button, copyButton, download, row } from "../../ui/controls.js";
import { formDialog } from "../../ui/dialog.js";
import { fill, h, link } from "../../ui/dom.js";
import { copyable, form, passwordField } from "../../ui/form.js";
import { plural } from "../../ui/format.js";
import { lead, section } from "../../ui/layout.js";
import { qrCode } from "../../ui/qr-code.js";
import { holdPageWhile } from "../../ui/unsaved.js";
import { settingsPage } from "./frame.js";

const FEW_CODES = 3;

/** @typedef {(content: Content) => void} Show Puts the next step in place of this one. */

/** @param {{ recoveryCodes?: string[] }} reply */
function recoveryCodesStep({ recoveryCodes = [] }) {
  const codes = copyable("Recovery codes", recoveryCodes.join("\n"), { rows: recoveryCodes.length });
  const file = `Recovery codes of ${me()?.name} at ${siteName()} (${location.host}). Each works once.\n\n${codes.value}\n`;
  const next = wayBack("");
  return section(
    "Save your recovery codes",
    h("p", "They are shown only this once. Each logs you in one time without your app, so keep them apart from it."),
    h(
      "div.form.secret",
      codes,
      row(
        copyButton(codes.control),
        button("Download", () => download("recovery-codes.txt", [file])),
        button("I have saved them", () => (next ? navigate(next) : refresh()), "primary"),
      ),
    ),
  );
}

/**
 * @param {Api.StartSecondFactorResponse} reply
 * @param {Show} show
 */
function scanStep({ secret = "", url = "", qrRows = [] }, show) {
  const code = codeField("The six digits that the app now shows.");
  code.control.inputMode = "numeric";
  const confirmation = form(code, "Turn it on", async () =>
    show(recoveryCodesStep(await send("Login/ConfirmSecondFactor", { code: code.value.trim() }))),
  );
  return h(
    "div.halves",
    section(
      "1. Scan this with your app",
      qrCode(qrRows, "The secret, as a QR code"),
      h("div.form.secret", copyable("Or type this secret into it", secret)),
      h("p", link(url, "Open it in an app on this device")),
    ),
    section("2. Enter its code", h("p.muted", "This also logs your other devices out."), confirmation),
  );
}

/** @param {Show} show */
async function startStep(show) {
  const password = (await isExternal()) ? undefined : passwordField();
  return [
    lead("With a second factor, logging in also takes a code from an authenticator app on your phone."),
    form(password, "Set it up", async () =>
      show(scanStep(await call("Login/StartSecondFactor", { password: password?.value }), show)),
    ),
  ];
}

/**
 * @param {Api.GetSecondFactorResponse} state
 * @param {Show} show
 */
function enabledStep({ recoveryCodeCount = 0, required }, show) {
  async function replaceCodes() {
    const code = codeField();
    const fields = [h("p", "You get ten new ones, and the old ones stop working."), code];
    const reply = await formDialog({ title: "Replace the recovery codes", fields, verb: "Replace them" }, () =>
      send("Login/ReplaceRecoveryCodes", { code: code.value.trim() }),
    );
    if (reply) show(recoveryCodesStep(reply));
  }
  function remove() {
    const code = codeField();
    const cost = required ? "You cannot act as an admin without one." : "Logging in will no longer take a code.";
    return formDialog(
      { title: "Remove the second factor", fields: [h("p", cost), code], verb: "Remove it", look: "danger" },
      () => call("Login/RemoveSecondFactor", { code: code.value.trim() }),
    ).then(ifStillHere((reply) => reply && refresh()));
  }
  const isShort = recoveryCodeCount <= FEW_CODES;
  return [
    lead("Your second factor is on. Logging in takes a code from your app."),
    h(
      isShort ? "p.warning" : "p",
      `You have ${plural(recoveryCodeCount, "recovery code")} left.`,
      isShort && " Replace them before they run out.",
    ),
    row(button("Replace the recovery codes", replaceCodes), button("Remove the second factor", remove)),
  ];
}

/** @type {Page} */
export async function secondFactor({ signal }) {
  const state = await call("Login/GetSecondFactor", {});
  const step = h("div.page", { tabindex: -1 });
  /** @type {Show} */
  function show(content) {
    fill(step, content);
    step.focus();
  }
  holdPageWhile(() => step.querySelector(".secret"), signal);
  fill(
    step,
    state.required &&
      !state.enabled &&
      h("p.warning", "This site’s admins need a second factor. Set yours up to go on."),
    state.enabled ? enabledStep(state, show) : await startStep(show),
  );
  return settingsPage(step);
}
