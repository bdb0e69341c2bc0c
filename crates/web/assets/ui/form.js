/** @import { Attributes, Content } from "./dom.js" */
import { row, whileBusy } from "./controls.js";
import { fill, h, listen } from "./dom.js";
import { problemOf } from "./notices.js";

let fieldCount = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
function labelled(label, control, hint) {
  control.id = `field-${++fieldCount}`;
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h(
    "div.field",
    h("label", { for: control.id }, label),
    control,
    hint && h("small", { id: `${control.id}-hint` }, hint),
  );
}

/**
 * A line of text or, with `rows`, several. It is required unless told otherwise.
 * @param {string} label
 * @param {Attributes & { hint?: string, value?: string | number }} [options]
 */
export function field(label, { hint, value = "", ...attributes } = {}) {
  const control = h(attributes.rows ? "textarea" : "input", { required: true }, attributes);
  if (attributes.required === false) control.required = false;
  control.value = `${value}`;
  return {
    element: labelled(label, control, hint),
    control,
    get value() {
      return control.value;
    },
    set value(text) {
      control.value = text;
    },
  };
}

/**
 * @param {string} label
 * @param {Parameters<typeof field>[1]} [options]
 */
export const optionalField = (label, options) => field(label, { required: false, ...options });

/**
 * A file, which `read` gives as the API takes bytes: in Base64.
 * @param {string} label
 * @param {string[]} extensions
 * @param {string} [hint]
 */
export function fileField(label, extensions, hint) {
  const accept = extensions.map((extension) => `.${extension}`).join(",");
  const input = h("input", { type: "file", accept, required: true });
  async function read() {
    const bytes = new Uint8Array(await new Response(input.files?.[0]).arrayBuffer());
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  }
  return { element: labelled(label, input, hint), read, size: () => input.files?.[0]?.size ?? 0 };
}

/** @param {string} [label] */
export const passwordField = (label = "Password") =>
  field(label, { type: "password", autocomplete: "current-password" });

/** @param {string} label */
export const newPasswordField = (label) =>
  field(label, {
    type: "password",
    autocomplete: "new-password",
    minlength: 8,
    maxlength: 256,
    hint: "At least 8 characters.",
  });

/**
 * One of several values, each with its label.
 * @template const T
 * @param {string} label
 * @param {readonly (readonly [T, string])[]} options
 * @param {{ value?: unknown, onChange?: (value: T) => unknown }} [settings]
 */
export function choice(label, options, { value, onChange } = {}) {
  const select = h(
    "select",
    options.map(([option, text]) => h("option", { selected: option === value }, text)),
  );
  const chosen = () => options[select.selectedIndex][0];
  listen(select, "change", () => onChange?.(chosen()));
  return {
    element: labelled(label, select),
    control: select,
    get value() {
      return chosen();
    },
    set value(next) {
      select.selectedIndex = Math.max(
        options.findIndex(([option]) => option === next),
        0,
      );
    },
  };
}

/**
 * @param {string} label
 * @param {boolean} [checked]
 * @param {(checked: boolean) => unknown} [onChange]
 */
export function checkbox(label, checked = false, onChange = undefined) {
  const input = h("input", { type: "checkbox", checked });
  listen(input, "change", () => onChange?.(input.checked));
  return {
    element: h("label.check", input, label),
    get value() {
      return input.checked;
    },
    set value(on) {
      input.checked = on;
    },
  };
}

/**
 * Any number of several values, each with its box.
 * @template T
 * @param {string} label
 * @param {readonly (readonly [T, string])[]} options
 * @param {T[]} [chosen]
 */
export function checkboxes(label, options, chosen = []) {
  const boxes = options.map(([option, text]) => checkbox(text, chosen.includes(option)));
  return {
    element: h("fieldset", h("legend", label), boxes),
    get value() {
      return options.filter((_, index) => boxes[index].value).map(([option]) => option);
    },
  };
}

/** @param {Content[]} fields */
export const sideBySide = (...fields) => h("div.side-by-side", ...fields);

/**
 * Fields that apply only at times. While they are hidden, a bad value in them does not stop the form.
 * @param {Content[]} fields
 */
export function formPart(...fields) {
  const element = h("fieldset.form.part", ...fields);
  return {
    element,
    /** @param {boolean} applies */
    showIf(applies) {
      element.hidden = !applies;
      element.disabled = !applies;
    },
  };
}

/**
 * Stops the form while the first number is above the second.
 * @param {ReturnType<typeof field>} low
 * @param {ReturnType<typeof field>} high
 * @param {string} complaint
 */
export function keepInOrder(low, high, complaint) {
  const check = () =>
    low.control.setCustomValidity(high.value && Number(low.value) > Number(high.value) ? complaint : "");
  for (const { control } of [low, high]) listen(control, "input", check);
}

/**
 * A browser says nothing of a bad field that it cannot show.
 * @param {Event} event
 */
function revealInvalid({ target }) {
  for (let part = /** @type {Element | null} */ (target); part; part = part.parentElement)
    if (part instanceof HTMLDetailsElement) part.open = true;
}

/**
 * A form that shows why it was refused, or whatever `submit` returns.
 * @param {Content} fields
 * @param {string} verb
 * @param {() => Promise<Content | void>} submit
 * @param {{ look?: "primary" | "danger", beside?: Content }} [options] For its button.
 */
export function form(fields, verb, submit, { look = "primary", beside } = {}) {
  const problem = h("div.problem", { role: "alert" });
  const result = h("div.result", { role: "status" });
  const send = h(`button.${look}`, verb);
  const element = h("form.form", fields, row(send, beside), problem, result);
  listen(element, "invalid", revealInvalid, { capture: true });
  listen(element, "submit", (event) => {
    event.preventDefault();
    whileBusy(send, async () => {
      fill(problem);
      fill(result);
      try {
        fill(result, (await submit()) ?? "");
      } catch (error) {
        fill(problem, problemOf(error));
      }
    });
  });
  return element;
}

/**
 * Sends a field's text, then takes it out of the field. Whatever was typed meanwhile stays.
 * @template T
 * @param {ReturnType<typeof field>} text
 * @param {(text: string) => Promise<T>} deliver
 */
export async function sendAndClear({ control }, deliver) {
  const sent = control.value;
  // A new text may begin like the old one, so it matters where the typing happened.
  let isRewritten = false;
  function noteEdit() {
    isRewritten ||= (control.selectionStart ?? 0) < sent.length;
  }
  listen(control, "beforeinput", noteEdit);
  try {
    const reply = await deliver(sent);
    if (control.value === sent || (!isRewritten && control.value.startsWith(sent)))
      control.value = control.value.slice(sent.length).trimStart();
    return reply;
  } finally {
    control.removeEventListener("beforeinput", noteEdit);
  }
}

/**
 * Text to copy, such as a link or a secret.
 * @param {string} label
 * @param {string} value
 * @param {Parameters<typeof field>[1]} [options]
 */
export function copyable(label, value, options) {
  const text = field(label, {
    value,
    readonly: true,
    onfocus: ({ currentTarget }) => currentTarget.select(),
    ...options,
  });
  return text;
}
