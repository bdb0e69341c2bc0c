/** @import { Page } from "../router.js" */

import { call } from "../api/call.js";
import { isRegistered, login, me } from "../api/login.js";
import { mayPass } from "../api/transport.js";
import { registrationText } from "../gate.js";
import { mayReplaceLogin } from "../guest-loss.js";
import { forgetInvitation, keepInvitation, keptInvitation } from "../invitation.js";
import { goToProvider } from "../provider.js";
import { ifStillHere, navigate, wayBack } from "../router.js";
import { send } from "../send.js";
import { logIn } from "../session.js";
import { isClosed, mayRegister, needsInvitation, siteName } from "../site.js";
import { createCodeStep } from "../ui/code-step.js";
import { button, linkButton, row } from "../ui/controls.js";
import { h, link } from "../ui/dom.js";
import { field, form, newPasswordField, passwordField } from "../ui/form.js";
import { nameText, playerName } from "../ui/format.js";
import { lead, narrowPage } from "../ui/layout.js";
import { variantName } from "../variants.js";

const NAME = { autocomplete: "username", autocapitalize: "none", spellcheck: "false" };

/**
 * Logs in, and goes on to the page that sent the player here, if it is one of this site's.
 * @param {() => Promise<Parameters<typeof logIn>[0]>} signIn
 * @param {string} otherwise
 */
async function enterBy(signIn, otherwise) {
  const next = wayBack(otherwise);
  const goOn = ifStillHere(() => navigate(next, { replace: true }));
  const { token } = login.get();
  const reply = await signIn();
  // A visitor may have started a game as a guest while the reply was on its way.
  if (login.get().token !== token && !(await mayReplaceLogin())) return;
  forgetInvitation();
  await logIn(reply).then(goOn);
}

/**
 * Enters an account that exists already, and so cannot take over a guest's games.
 * @param {import("../ui/dom.js").Leaf[]} fields
 * @param {string} verb
 * @param {(secondFactorCode: string) => Promise<Parameters<typeof logIn>[0]>} signIn
 */
function switchForm(fields, verb, signIn) {
  const code = createCodeStep();
  return form([...fields, code], verb, async () => {
    // A guest who is asked for a code has agreed already.
    if (!code.isShown() && !(await mayReplaceLogin())) return undefined;
    return enterBy(() => signIn(code.value()), "/games").catch(code.askIfNeeded);
  });
}

/**
 * Nothing, if the site has no provider.
 * @param {string} [invitationCode]
 */
async function providerButton(invitationCode) {
  const { name } = await call("Provider/GetProvider", {});
  return name && row(button(`Log in with ${name}`, () => goToProvider(wayBack("/games"), invitationCode)));
}

/** @type {Page} */
export async function logInPage() {
  const name = field("Name", NAME);
  const password = passwordField();
  return narrowPage(
    "Log in",
    await providerButton(keptInvitation()),
    switchForm([name, password], "Log in", (secondFactorCode) =>
      send("Player/Login", { name: name.value, password: password.value, secondFactorCode }),
    ),
    h("p", link("/reset-password", "Forgot your password?")),
    (mayRegister() || (keptInvitation() && !isClosed())) &&
      h("p", "New here? ", link(`/register${location.search}`, "Register"), "."),
  );
}

/** @param {string} code */
async function findInvitation(code) {
  try {
    const { inviter, variant } = (await call("Relation/GetInvitation", { code })).invitation;
    keepInvitation(code);
    return {
      code,
      text: `${nameText(inviter)} invites you to a game of ${variantName(variant)}. Register, and the challenge will be waiting.`,
    };
  } catch (error) {
    if (mayPass(error)) throw error;
    if (code === keptInvitation()) forgetInvitation();
    return { text: "This invitation is no longer valid, but you are welcome all the same." };
  }
}

/** @param {boolean} hasInvitation */
const noEntryPage = (hasInvitation) =>
  narrowPage(
    isClosed() ? "Registration is closed" : "By invitation only",
    lead(
      hasInvitation && !isClosed() && "This invitation is no longer valid. ",
      isClosed() ? [h("bdi", siteName()), " takes no new players at the moment."] : registrationText(),
    ),
    row(linkButton(`/login${location.search}`, "Log in", "primary"), linkButton("/contact", "Write to the admins")),
  );

/** @type {Page} */
export async function register({ query }) {
  if (isRegistered())
    return narrowPage(
      "You are registered",
      h("p", "You are logged in as ", playerName(me()), "."),
      linkButton("/play", "Play", "primary"),
    );
  const code = query.get("invitation") ?? keptInvitation();
  const invitation = code ? await findInvitation(code) : undefined;
  if (isClosed() || (needsInvitation() && !invitation?.code)) return noEntryPage(Boolean(code));
  const provider = await providerButton(invitation?.code);
  const keepsGuest = me() && !invitation?.code;
  const name = field("Name", { ...NAME, minlength: 3, maxlength: 20, hint: "3 to 20 letters, digits, _ or -." });
  const password = newPasswordField("Password");

  function submit() {
    const request = { name: name.value, password: password.value, invitationCode: invitation?.code };
    // Read now, since another tab may have made the visitor a guest.
    const { token } = login.get();
    const signIn = () =>
      token
        ? call("Player/KeepGuestAccount", request).then(({ player }) => ({ token, player }))
        : send("Player/Register", request);
    return enterBy(signIn, token || invitation?.code ? "/games" : "/play");
  }

  return narrowPage(
    keepsGuest ? "Keep your account" : "Register",
    lead(
      invitation?.text ??
        (keepsGuest
          ? "Choose a name and a password."
          : "For ratings, ladders, tournaments and chat. No e-mail address is needed."),
      me() && " Your games stay yours.",
    ),
    form([name, password], keepsGuest ? "Keep account" : "Register", submit),
    provider,
    h("p", "Already registered? ", link(`/login${location.search}`, "Log in"), "."),
    h("p.muted", "See the site’s ", link("/terms", "terms"), "."),
  );
}

function askForCode() {
  const name = field("Name or e-mail address", NAME);
  return [
    form(name, "Send me a link", async () => {
      await call("Email/RequestPasswordReset", { name: name.value.trim() });
      return "If that account has a verified address, a link is on its way. It lasts an hour.";
    }),
    h("p", "No address on your account? ", link("/contact", "Write to the admins"), "."),
  ];
}

/** @param {string} code */
function chooseNewPassword(code) {
  const password = newPasswordField("New password");
  return [
    switchForm([password], "Set password", (secondFactorCode) =>
      call("Email/ResetPassword", { code, newPassword: password.value, secondFactorCode }),
    ),
    h("p", "Has the link expired? ", link("/reset-password", "Ask for another"), "."),
  ];
}

/** @type {Page} */
export function resetPassword({ query }) {
  const code = query.get("code");
  return narrowPage("Reset your password", code ? chooseNewPassword(code) : askForCode());
}
