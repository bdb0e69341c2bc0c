// Where the provider sends the player back to.
/** @import { Page } from "../router.js" */
import { me } from "../api/login.js";
import { callOnce } from "../api/transport.js";
import { mayReplaceLogin } from "../guest-loss.js";
import { goToProvider, takeAttempt } from "../provider.js";
import { navigate, rewriteAddress } from "../router.js";
import { logIn } from "../session.js";
import { button, linkButton, row } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loading, narrowPage } from "../ui/layout.js";
import { messageOf } from "../ui/notices.js";

/**
 * Anyone can write an address, so its `error_description` is not shown.
 * @param {string} error
 */
function refusalText(error) {
  if (error === "access_denied") return "The login was cancelled, or the provider did not allow it.";
  return `The provider could not log you in${/^[a-z_]{1,40}$/.test(error) ? ` (${error})` : ""}.`;
}

/**
 * @param {URLSearchParams} query
 * @param {import("../provider.js").Attempt} attempt
 */
async function finish(query, { verifier, warnedId }) {
  const [error, code, state] = ["error", "code", "state"].map((name) => query.get(name) ?? "");
  if (error) throw new Error(refusalText(error));
  if (!code) throw new Error("This login was not finished.");
  if (!verifier) throw new Error("This login was not started in this tab, or has been used already.");
  // Without the token of whoever was logged in: if that has died, it would get the call refused.
  const reply = await callOnce("Provider/FinishProviderLogin", { verifier, code, state }, {});
  // Another tab may have started a game as a guest while this one was away.
  const isWarned = warnedId && warnedId === me()?.id;
  if (!isWarned && !(await mayReplaceLogin())) throw new Error("You are still a guest, and keep your games.");
  // The login stands even if the rest of the account cannot be read just now.
  await logIn(reply).catch(() => {});
}

/**
 * A code works once, but a change of login draws the page again.
 * @type {{ next: string, finished: Promise<void> } | undefined}
 */
let arrival;

/** @type {Page} */
export function loginCallback({ query, signal }) {
  rewriteAddress(location.pathname);
  if (!arrival) {
    const attempt = takeAttempt();
    arrival = { next: attempt.next, finished: finish(query, attempt) };
  }
  const { next, finished } = arrival;
  const body = h("div", loading());
  finished.then(
    () => (signal.aborted ? undefined : navigate(next, { replace: true })),
    (error) =>
      fill(
        body,
        h("p.problem", { role: "alert" }, messageOf(error)),
        row(
          button("Start again", () => goToProvider(next), "primary"),
          linkButton(`/login?next=${encodeURIComponent(next)}`, "Log in with a password"),
        ),
      ),
  );
  return narrowPage("Log in", body);
}
