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
 * The handlers that `h` was given, by event. `patch` hands them on to the element that it keeps, so they reach their
 * own element through `event.currentTarget`.
 * @type {WeakMap<Node, Record<string, (event: Event) => unknown>>}
 */
const handlers = new WeakMap();
/**
 * The elements that `listen` was given. Nothing can take their place, so `patch` keeps none.
 * @type {WeakSet<Node>}
 */
const listened = new WeakSet();

/** @param {Event} event */
function dispatch(event) {
  handlers.get(/** @type {Node} */ (event.currentTarget))?.[event.type]?.(event);
}

/**
 * @param {Node} node
 * @param {Record<string, (event: Event) => unknown>} byEvent
 */
function setHandlers(node, byEvent) {
  handlers.set(node, byEvent);
  for (const type of Object.keys(byEvent)) node.addEventListener(type, dispatch);
}

/**
 * Adds a listener that belongs to this very element, such as one that reads a field's value.
 * @template {keyof HTMLElementEventMap} Type
 * @param {Element} element
 * @param {Type} type
 * @param {(event: HTMLElementEventMap[Type]) => unknown} listener
 * @param {AddEventListenerOptions} [options]
 */
export function listen(element, type, listener, options) {
  listened.add(element);
  element.addEventListener(type, /** @type {EventListener} */ (listener), options);
}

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
      if (typeof value === "function")
        setHandlers(element, { ...handlers.get(element), [name.slice("on".length)]: value });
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
 * Either way, only the new content's handlers run from then on.
 * @param {Element} parent
 * @param {Content[]} content
 */
export function patch(parent, ...content) {
  const draft = /** @type {Element} */ (parent.cloneNode());
  draft.append(...toNodes(content));
  const drafted = [...draft.querySelectorAll("*")];
  const shown = [...parent.querySelectorAll("*")];
  if (!draft.isEqualNode(parent) || [...drafted, ...shown].some((element) => listened.has(element)))
    return fill(parent, [...draft.childNodes]);
  for (const [index, element] of shown.entries()) setHandlers(element, handlers.get(drafted[index]) ?? {});
}

/** @param {string} id Of an element in index.html. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} href
 * @param {Content[]} content
 */
export const link = (href, ...content) => h("a", { href }, ...content);
