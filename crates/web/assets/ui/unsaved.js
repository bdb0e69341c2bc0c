// Whether the player would lose something if they were taken off the page.

/** @type {WeakSet<EventTarget>} */
const edited = new WeakSet();
addEventListener("input", ({ target }) => target && edited.add(target), { capture: true });

/** @type {Set<() => unknown>} */
const holds = new Set();

/**
 * For work that no form holds.
 * @param {() => unknown} isUnsaved
 * @param {AbortSignal} signal
 */
export function holdPageWhile(isUnsaved, signal) {
  if (signal.aborted) return;
  holds.add(isUnsaved);
  signal.addEventListener("abort", () => holds.delete(isUnsaved));
}

const hasFilledForm = () =>
  [...document.forms].some((form) =>
    [...form.elements].some((control) => edited.has(control) && "value" in control && control.value),
  );

export const hasUnsavedWork = () =>
  hasFilledForm() ||
  // An open question, a piece in hand, or a secret that is shown only once.
  document.querySelector("dialog[open], .board .selected, .result input") !== null ||
  [...holds].some((isUnsaved) => isUnsaved());
