// What every admin's action shares: a dialog that asks why, and says who will read the answer.
/** @import { Content } from "../ui/dom.js" */
import { ifStillHere, refresh } from "../router.js";
import { formDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field } from "../ui/form.js";
import { toast } from "../ui/notices.js";

/** @param {string} [reader] Who is shown it, besides the admins. */
export const reasonField = (reader) =>
  field("Reason", {
    maxlength: 1000,
    autocomplete: "off",
    hint: reader ? `${reader} will be shown this. It also goes into the audit log.` : "Only for the audit log.",
  });

/**
 * @typedef {object} Action
 * @property {Content} title
 * @property {Content} [effect] What will happen.
 * @property {Content} [fields]
 * @property {string} [reader] As in `reasonField`.
 * @property {string} verb
 * @property {"primary" | "danger"} [look]
 * @property {Content} done
 */

/**
 * Asks, acts, and draws the page again.
 * @template T
 * @param {Action} action
 * @param {(reason: string) => Promise<T | undefined>} perform
 * @param {(reply: T) => unknown} [redraw]
 */
export async function act(
  { title, effect, fields, reader, verb, look = "danger", done },
  perform,
  redraw = () => refresh(),
) {
  const reason = reasonField(reader);
  const redrawIfHere = ifStillHere(redraw);
  const reply = await formDialog(
    { title, verb, look, fields: [h("p", effect), fields ? h("div.form", fields) : undefined, reason] },
    () => perform(reason.value),
  );
  if (reply === undefined) return;
  await redrawIfHere(reply);
  toast(done);
}
