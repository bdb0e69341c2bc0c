// Where the provider sends the player back to.
/** @import { Attempt } from "../provider.js" */
/** @import { Page } from "../router.js" */

import { me } from "../api/login.js";
import { ApiError, callOnce } from "../api/transport.js";
import { mayReplaceLogin } from "../guest-loss.js";
import { forgetInvitation } from "../invitation.js";
import { goToProvider, takeAttempt } from "../provider.js";
import { navigate, refresh, rewriteAddress } from "../router.js";
import { logIn } from "../session.js";
import { codeField, needsCode } from "../ui/code-step.js";
import { button, linkButton, row } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { form } from "../ui/form.js";
import { loading, narrowPage } from "../ui/layout.js";
import { problemOf } from "../ui/notices.js";

/**
 * Anyone can write an address, so its `error_description` is not shown.
 * @param {string} error
 */
function refusalText(error) {
  if (error === "access_denied") return "The login was cancelled, or the provider did not allow it.";
  return `The provider could not log you in${/^[a-z_]{1,40}$/.test(error) ? ` (${error})` : ""}.`;
}

/**
 * Without the token of whoever was logged in: if that has died, it would get the call refused.
 * @param {Api.FinishProviderLoginRequest} request
 */
const askToFinish = (request) => callOnce("Provider/FinishProviderLogin", request, {});

/**
 * @param {Api.FinishProviderLoginResponse} reply
 * @param {Attempt} attempt
 */
async function enter(reply, { warnedId }) {
  // Another tab may have started a game as a guest while this one was away.
  const isWarned = warnedId && warnedId === me()?.id;
  if (!isWarned && !(await mayReplaceLogin())) throw new Error("You are still a guest, and keep your games.");
  forgetInvitation();
  // The login stands even if the rest of the account cannot be read just now.
  await logIn(reply).catch(() => {});
}

/**
 * @param {URLSearchParams} query
 * @param {Attempt} attempt
 */
async function finish(query, attempt) {
  const { verifier, invitationCode } = attempt;
  const [error, code, state] = ["error", "code", "state"].map((name) => query.get(name) ?? "");
  if (error) throw new Error(refusalText(error));
  if (!code) throw new Error("This login was not finished.");
  if (!verifier) throw new Error("This login was not started in this tab, or has been used already.");
  await enter(await askToFinish({ verifier, code, state, invitationCode }), attempt);
}

/**
 * A code works once, but a change of login draws the page again.
 * @type {{ attempt: Attempt, finished: Promise<void> } | undefined}
 */
let arrival;

/**
 * @param {string | undefined} ticket
 * @param {Attempt} attempt
 */
function codeForm(ticket, attempt) {
  const code = codeField();
  requestAnimationFrame(() => code.control.focus());
  return form([h("p", "This account has a second factor. Enter its code to go on."), code], "Log in", async () => {
    const reply = await askToFinish({ ticket, secondFactorCode: code.value.trim() });
    arrival = { attempt, finished: enter(reply, attempt) };
    await refresh();
  });
}

/**
 * @param {unknown} error
 * @param {Attempt} attempt
 */
function setback(error, attempt) {
  const { next, invitationCode } = attempt;
  const ticket = error instanceof ApiError && needsCode(error) && error.metadata.ticket;
  return [
    ticket ? codeForm(ticket, attempt) : h("p.problem", { role: "alert" }, problemOf(error)),
    row(
      button("Start again", () => goToProvider(next, invitationCode), ticket ? "" : "primary"),
      linkButton(`/login?next=${encodeURIComponent(next)}`, "Log in with a password"),
    ),
  ];
}

/** @type {Page} */
export function loginCallback({ query, signal }) {
  rewriteAddress(location.pathname);
  if (!arrival) {
    const attempt = takeAttempt();
    arrival = { attempt, finished: finish(query, attempt) };
  }
  const { attempt, finished } = arrival;
  const body = h("div.stack", loading());
  finished.then(
    () => (signal.aborted ? undefined : navigate(attempt.next, { replace: true })),
    (error) => fill(body, setback(error, attempt)),
  );
  return narrowPage("Log in", body);
}
