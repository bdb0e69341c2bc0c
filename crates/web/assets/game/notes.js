import { call } from "../api/call.js";
import { listen } from "../ui/dom.js";
import { form, optionalField } from "../ui/form.js";
import { messageOf, toast } from "../ui/notices.js";
import { createEditor } from "../ui/saving.js";

/** @param {string} gameId */
export async function createNotes(gameId) {
  const read = () => call("Notebook/GetNotebook", { gameId });
  const note = optionalField("Only you can read this", { rows: 4, maxlength: 10_000, value: (await read()).note });
  const { save } = createEditor({ note }, read, (change) => call("Notebook/SetNote", { gameId, ...change }).then(read));
  // Leaving the box saves too. The page may be gone by the time that fails.
  listen(note.control, "change", () => save().catch((error) => toast("Your note: ", messageOf(error))));
  return form(note, "Save note", save);
}
