/**
 * A value that others can follow.
 * @template T
 * @param {T} value
 */
export function createStore(value) {
  const changes = new EventTarget();
  return {
    get: () => value,
    /** @param {T} next */
    set(next) {
      if (next === value) return;
      value = next;
      changes.dispatchEvent(new Event("change"));
    },
    /**
     * Calls the listener now and after each change.
     * @param {(value: T) => void} listener
     * @param {AbortSignal} [signal]
     */
    follow(listener, signal) {
      changes.addEventListener("change", () => listener(value), { signal });
      listener(value);
    },
  };
}

/**
 * A store that survives a reload, and that every tab shares.
 * @template T
 * @param {string} name
 * @param {T} initial
 */
export function createSavedStore(name, initial) {
  // A board in another site's page must get none of this site's login, or that page could steer its clicks.
  if ("embedded" in document.documentElement.dataset) return createStore(initial);
  const key = `turnstone.${name}`;
  /** @returns {T} */
  function read() {
    try {
      return JSON.parse(localStorage.getItem(key) ?? "null") ?? initial;
    } catch {
      return initial;
    }
  }
  const store = createStore(read());
  addEventListener("storage", (event) => event.key === key && store.set(read()));
  return {
    ...store,
    /** @param {T} value */
    set(value) {
      try {
        localStorage.setItem(key, JSON.stringify(value));
      } catch {
        // Storage is off or full, so the value lasts as long as the tab.
      }
      store.set(value);
    },
  };
}
