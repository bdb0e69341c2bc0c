import { call } from "../api/call.js";
import { form, optionalField } from "../ui/form.js";

/** @param {string} gameId */
export async function createNotes(gameId) {
  const { note } = await call("Notebook/GetNotebook", { gameId });
  const text = optionalField("Only you can read this", { rows: 4, maxlength: 10_000, value: note, onchange: save });
  async function save() {
    await call("Notebook/SetNote", { gameId, note: text.value });
    return "Saved.";
  }
  return form(text, "Save note", save);
}
