// The second factor's part in logging in.
import { ApiError } from "../api/transport.js";
import { h } from "./dom.js";
import { field } from "./form.js";

/** @param {string} [hint] */
export const codeField = (hint = "The six digits from your authenticator app, or one of your recovery codes.") =>
  field("Code", { autocomplete: "one-time-code", autocapitalize: "none", spellcheck: "false", hint });

/** @param {unknown} error */
export const needsCode = (error) => error instanceof ApiError && error.reason === "SECOND_FACTOR_REQUIRED";

/** A field that appears once the server has asked for a code. */
export function createCodeStep() {
  const code = codeField();
  // An account without a second factor may be tried next.
  code.control.required = false;
  const element = h("div", { hidden: true }, code);
  return {
    element,
    isShown: () => !element.hidden,
    value: () => code.value.trim(),
    /** @param {unknown} error */
    askIfNeeded(error) {
      if (!needsCode(error)) throw error;
      element.hidden = false;
      code.control.focus();
      return "This account has a second factor. Enter its code to go on.";
    },
  };
}
