// The service worker. It only shows pushes: with no fetch handler, it never stands between a page and the server.

// The types are a window's, and those of a worker cannot be loaded beside them.
const worker = /** @type {any} */ (self);

/** Safari ends a subscription whose pushes show nothing, even while the site is in front. */
const MUST_ALWAYS_SHOW = /AppleWebKit/.test(navigator.userAgent) && !/Chrome\//.test(navigator.userAgent);

/** @returns {Promise<{ url: string, focused: boolean, focus: () => Promise<unknown> }[]>} Without boards in frames. */
async function windows() {
  /** @type {any[]} */
  const all = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  return all.filter(({ frameType }) => frameType !== "nested");
}

/** @param {{ title: string, body: string, url: string, tag: string }} message */
async function show({ title, body, url, tag }) {
  if (!MUST_ALWAYS_SHOW && (await windows()).some(({ focused }) => focused)) return;
  // Without `renotify`, a game's next turn would replace its last one in silence.
  const options = { body, tag, renotify: Boolean(tag), icon: "/assets/icon-192.png", data: { url } };
  await worker.registration.showNotification(title, options);
}

/**
 * A window that shows another page is left alone, since that may be a live game or a form.
 * @param {string} path
 */
async function visit(path) {
  const target = new URL(path, location.origin);
  const shown = (await windows()).find(({ url }) => new URL(url).pathname === target.pathname);
  await (shown ? shown.focus() : worker.clients.openWindow(target.href));
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("push", (/** @type {any} */ event) => event.waitUntil(show(event.data.json())));
worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(visit(event.notification.data.url));
});
