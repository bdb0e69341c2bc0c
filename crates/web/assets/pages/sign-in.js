/** @import { Page } from "../router.js" */
import { call, newId } from "../api/call.js";
import { isRegistered, login, me } from "../api/login.js";
import { ifStillHere, navigate } from "../router.js";
import { logIn } from "../session.js";
import { linkButton } from "../ui/controls.js";
import { h, link } from "../ui/dom.js";
import { field, form, newPasswordField, passwordField } from "../ui/form.js";
import { lead, narrowPage } from "../ui/layout.js";
import { variantName } from "../variants.js";

const NAME = { autocomplete: "username", autocapitalize: "none", spellcheck: "false" };

/**
 * Logs in, and goes on to the page that sent the player here, if it is one of this site's.
 * @param {Promise<Parameters<typeof logIn>[0]>} reply
 * @param {string} otherwise
 */
function enterBy(reply, otherwise) {
  const next = new URLSearchParams(location.search).get("next") ?? "";
  return reply.then(logIn).then(ifStillHere(() => navigate(/^\/\w/.test(next) ? next : otherwise, { replace: true })));
}

/** @type {Page} */
export function logInPage() {
  const name = field("Name", NAME);
  const password = passwordField();
  return narrowPage(
    "Log in",
    form([name, password], "Log in", () =>
      enterBy(call("Player/Login", { name: name.value, password: password.value }), "/games"),
    ),
    h("p", link("/reset-password", "Forgot your password?")),
    h("p", "New here? ", link(`/register${location.search}`, "Register"), "."),
  );
}

/** @param {string} code */
async function findInvitation(code) {
  try {
    const { inviter, variant } = (await call("Relation/GetInvitation", { code })).invitation;
    return {
      code,
      text: `${inviter?.name} invites you to a game of ${variantName(variant)}. Register, and the challenge will be waiting.`,
    };
  } catch {
    return { text: "This invitation is no longer valid, but you are welcome all the same." };
  }
}

/** @type {Page} */
export async function register({ query }) {
  if (isRegistered())
    return narrowPage(
      "You are registered",
      h("p", `You are logged in as ${me()?.name}.`),
      linkButton("/play", "Play", "primary"),
    );
  const code = query.get("invitation");
  const invitation = code ? await findInvitation(code) : undefined;
  // Only a new account can take up an invitation.
  const keepsGuest = me() && !invitation?.code;
  const name = field("Name", { ...NAME, minlength: 3, maxlength: 20, hint: "3 to 20 letters, digits, _ or -." });
  const password = newPasswordField("Password");

  function submit() {
    const credentials = { name: name.value, password: password.value };
    const reply = keepsGuest
      ? call("Player/KeepGuestAccount", credentials).then((kept) => ({ ...login.get(), ...kept }))
      : call("Player/Register", { ...credentials, invitationCode: invitation?.code, requestId: newId() });
    return enterBy(reply, keepsGuest || invitation?.code ? "/games" : "/play");
  }

  return narrowPage(
    keepsGuest ? "Keep your account" : "Register",
    lead(
      invitation?.text ??
        (keepsGuest
          ? "Choose a name and a password. Your games stay yours."
          : "For ratings, ladders, tournaments and chat. No e-mail address is needed."),
    ),
    form([name, password], keepsGuest ? "Keep account" : "Register", submit),
    h("p", "Already registered? ", link(`/login${location.search}`, "Log in"), "."),
    h("p.muted", "See the site’s ", link("/terms", "terms"), "."),
  );
}

function askForCode() {
  const name = field("Name", NAME);
  return [
    form(name, "Send me a link", async () => {
      await call("Email/RequestPasswordReset", { name: name.value });
      return "If that account has a verified address, a link is on its way. It lasts an hour.";
    }),
    h("p", "No address on your account? ", link("/contact", "Write to the admins"), "."),
  ];
}

/** @param {string} code */
function chooseNewPassword(code) {
  const password = newPasswordField("New password");
  return [
    form(password, "Set password", () =>
      enterBy(call("Email/ResetPassword", { code, newPassword: password.value }), "/games"),
    ),
    h("p", "Has the link expired? ", link("/reset-password", "Ask for another"), "."),
  ];
}

/** @type {Page} */
export function resetPassword({ query }) {
  const code = query.get("code");
  return narrowPage("Reset your password", code ? chooseNewPassword(code) : askForCode());
}
