// Keeps what a form shows and what the server holds in step.

import { isOutage } from "../api/transport.js";
import { confirmed } from "./controls.js";
import { listen } from "./dom.js";

/** Runs tasks one at a time, so that an earlier write never lands after a later one. */
function createQueue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {<T>(task: () => Promise<T>) => Promise<T>} */
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}

/**
 * Makes boxes and choices save as they change. One whose save fails goes back, and main.js shows why.
 * @template {Record<string, { element: HTMLElement, value: unknown }>} Controls
 * @param {Controls} controls By the names of their settings.
 * @param {() => Promise<{ [Name in keyof Controls]?: unknown }>} read
 * @param {(change: { [Name in keyof Controls]?: Controls[Name]["value"] }) => Promise<unknown>} write
 */
export function savedAtOnce(controls, read, write) {
  const inTurn = createQueue();
  for (const [name, control] of Object.entries(controls)) {
    let saved = control.value;
    let changes = 0;
    listen(control.element, "change", async () => {
      const { value } = control;
      const thisChange = ++changes;
      /** @param {unknown} stored */
      function goBackTo(stored) {
        if (thisChange !== changes) return;
        control.value = stored;
        saved = control.value;
      }
      try {
        await inTurn(() => write(/** @type {{}} */ ({ [name]: value })));
        saved = value;
      } catch (error) {
        goBackTo(saved);
        // Perhaps only the reply was lost.
        if (isOutage(error)) read().then((stored) => goBackTo(stored[name]));
        throw error;
      }
    });
  }
  return controls;
}

/**
 * Saves the fields that the player has changed, and leaves the rest as the server has them by then.
 * @template {string} Name
 * @template {{ [N in Name]?: string | number }} Stored
 * @param {Record<Name, { control: HTMLElement, value: string }>} fields By the names of what they edit.
 * @param {() => Promise<Stored>} read
 * @param {(change: { [N in Name]?: string }, latest: Stored) => Promise<Stored>} write
 */
export function createEditor(fields, read, write) {
  const names = /** @type {Name[]} */ (Object.keys(fields));
  const inTurn = createQueue();
  /** What each field held when it last matched the server. */
  const known = new Map(names.map((name) => [name, fields[name].value]));
  const edits = () =>
    new Map(names.filter((name) => fields[name].value !== known.get(name)).map((name) => [name, fields[name].value]));
  /** @type {(stored: Stored, name: Name) => string} */
  const textOf = (stored, name) => `${stored[name] ?? ""}`;

  /** @param {Map<Name, string>} change */
  async function store(change) {
    const latest = await read();
    const replacesNewerText = [...change].some(
      ([name, text]) =>
        fields[name].control instanceof HTMLTextAreaElement && ![known.get(name), text].includes(textOf(latest, name)),
    );
    if (replacesNewerText && !(await confirmed("This text was changed elsewhere since you opened it.", "Replace it")))
      throw new Error("Not saved. Copy your text, then reload the page to see the other.");
    return change.size ? write(/** @type {{}} */ (Object.fromEntries(change)), latest) : latest;
  }

  async function save() {
    const change = edits();
    const stored = await store(change);
    for (const name of names) {
      const isAsSent = fields[name].value === (change.get(name) ?? known.get(name));
      if (isAsSent) fields[name].value = textOf(stored, name);
      if (isAsSent || change.has(name)) known.set(name, isAsSent ? fields[name].value : textOf(stored, name));
    }
    return edits().size ? "What you changed meanwhile is not saved yet." : "Saved.";
  }

  return { save: () => inTurn(save), isSaved: () => !edits().size };
}
