// Where the links in mail lead. Nothing happens before a press, since mail scanners open links too.
/** @import { Page } from "../router.js" */
import { call } from "../api/call.js";
import { fill, h, link } from "../ui/dom.js";
import { form } from "../ui/form.js";
import { lead, narrowPage } from "../ui/layout.js";

/**
 * @param {"Email/VerifyEmail" | "Email/Unsubscribe"} method
 * @param {{ title: string, question: string, verb: string, done: string }} words
 * @returns {Page}
 */
const linkPage =
  (method, { title, question, verb, done }) =>
  ({ query }) => {
    const code = query.get("code");
    const text = lead(code ? question : "This link is incomplete. Copy all of it from the mail.");
    text.role = "status";
    const confirmation = form(undefined, verb, async () => {
      await call(method, { code: code ?? "" });
      fill(text, done);
      confirmation.remove();
    });
    return narrowPage(
      title,
      text,
      code && confirmation,
      h("p", "Your address and reminders are in your ", link("/settings/email", "e-mail settings"), "."),
    );
  };

export const verifyEmail = linkPage("Email/VerifyEmail", {
  title: "Verify your address",
  question: "Should reminders and password resets go to this address? If you did not ask for that, close this page.",
  verb: "Verify my address",
  done: "Your address is verified.",
});

export const unsubscribe = linkPage("Email/Unsubscribe", {
  title: "Stop reminders",
  question: "Stop the mail about games that wait on you, and about clocks that run low?",
  verb: "Unsubscribe",
  done: "You will get no more reminders.",
});
