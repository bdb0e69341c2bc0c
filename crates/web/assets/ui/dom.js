// The element builder. A string only ever becomes a text node or an attribute, never markup.

/** @typedef {Node | string | number | false | null | undefined | { element: Node }} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Content */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */
/**
 * @template {string} S
 * @typedef {S extends `${infer Tag}.${string}` ? Tag : S} TagOf
 */

/**
 * @param {Content[]} content
 * @returns {(Node | string)[]}
 */
function toNodes(content) {
  return content.flat(2).flatMap((leaf) => {
    if (typeof leaf === "number") return `${leaf}`;
    if (!leaf) return [];
    return typeof leaf === "string" || leaf instanceof Node ? leaf : leaf.element;
  });
}

/**
 * @param {Content | Attributes} part
 * @returns {part is Attributes}
 */
const isAttributes = (part) => part?.constructor === Object && !("element" in Object(part));

/**
 * @param {string} namespace
 * @param {string} selector
 * @param {(Content | Attributes)[]} parts
 */
function build(namespace, selector, parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(namespace, tag);
  if (classes.length) element.classList.add(...classes.filter(Boolean));
  for (const part of parts) {
    if (!isAttributes(part)) {
      element.append(...toNodes([part]));
      continue;
    }
    for (const [name, value] of Object.entries(part)) {
      if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
      else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : `${value}`);
    }
  }
  return element;
}

/**
 * `h("a.button", { href: "/" }, "Home")`
 * @template {string} S
 * @param {S} selector A tag, and classes after dots.
 * @param {(Content | Attributes)[]} parts
 * @returns {TagOf<S> extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[TagOf<S>] : HTMLElement}
 */
export const h = (selector, ...parts) => /** @type {any} */ (build("http://www.w3.org/1999/xhtml", selector, parts));

/**
 * @param {string} selector
 * @param {(Content | Attributes)[]} parts
 */
export const svg = (selector, ...parts) =>
  /** @type {SVGElement} */ (build("http://www.w3.org/2000/svg", selector, parts));

const CONTROLS = "a, button, input, select";

/**
 * Replaces an element's content. The keyboard's focus stays on the control with the same text, if there is one.
 * @param {Element} parent
 * @param {Content[]} content
 */
export function fill(parent, ...content) {
  const focused = document.activeElement;
  const hadFocus = parent.contains(focused);
  parent.replaceChildren(...toNodes(content));
  if (!hadFocus || focused === document.activeElement) return;
  const controls = /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(CONTROLS)]);
  controls.find((control) => control.textContent === focused?.textContent)?.focus({ preventScroll: true });
}

/**
 * Like `fill`, but leaves the elements alone if they would look the same, so that no click or announcement is lost.
 * Their listeners stay too, so those must not capture state that the markup does not show.
 * @param {Element} parent
 * @param {Content[]} content
 */
export function patch(parent, ...content) {
  const draft = parent.cloneNode();
  for (const node of toNodes(content)) draft.appendChild(typeof node === "string" ? new Text(node) : node);
  if (!draft.isEqualNode(parent)) fill(parent, [...draft.childNodes]);
}

/** @param {string} id Of an element in index.html. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} href
 * @param {Content[]} content
 */
export const link = (href, ...content) => h("a", { href }, ...content);
