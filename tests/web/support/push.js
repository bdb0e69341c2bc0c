// A headless browser has no push service and shows no notifications, so this stands in for both. The service worker is
// the real one.
import { createECDH, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

/** Takes the server's pushes, and keeps the path of each. */
export async function startPushService() {
  const paths = [];
  const listener = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(201).end();
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${listener.address().port}`,
    paths,
    close() {
      listener.close();
      listener.closeAllConnections();
    },
  };
}

/** Runs in the page. The permission and the subscription are kept in its storage, so that they outlast a reload. */
function replacePushManager({ url, keys }) {
  Object.defineProperty(Notification, "permission", { get: () => localStorage.getItem("permission") ?? "default" });
  Notification.requestPermission = async () => {
    localStorage.setItem("permission", "granted");
    return "granted";
  };
  const read = () => JSON.parse(localStorage.getItem("subscription"));
  PushManager.prototype.getSubscription = async () =>
    read() && {
      endpoint: read().endpoint,
      options: { applicationServerKey: Uint8Array.fromBase64(read().serverKey, { alphabet: "base64url" }).buffer },
      toJSON: () => ({ endpoint: read().endpoint, keys }),
      unsubscribe: async () => localStorage.removeItem("subscription"),
    };
  PushManager.prototype.subscribe = function ({ applicationServerKey: serverKey }) {
    if (!read())
      localStorage.setItem("subscription", JSON.stringify({ endpoint: `${url}/${Math.random()}`, serverKey }));
    return this.getSubscription();
  };
}

/** Lets the page's browser subscribe at the service, from its next load on. */
export async function connectToPushService(page, { url }) {
  const keys = {
    p256dh: createECDH("prime256v1").generateKeys("base64url"),
    auth: randomBytes(16).toString("base64url"),
  };
  await page.context().addInitScript(replacePushManager, { url, keys });
}

export const browserEndpoint = (page) =>
  page.evaluate(() => JSON.parse(localStorage.getItem("subscription"))?.endpoint);

/** Gives a function that hands a message to the site's worker, as a push service would. Chromium only. */
export async function pushesTo(page) {
  const { origin } = new URL(page.url());
  const session = await page.context().newCDPSession(page);
  const registered = new Promise((resolve) => {
    session.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [first] }) => first && resolve(first));
  });
  await session.send("ServiceWorker.enable");
  const { registrationId } = await registered;
  return (message) =>
    session.send("ServiceWorker.deliverPushMessage", { origin, registrationId, data: JSON.stringify(message) });
}

/** Notes what the site's worker shows from now on. Gives the titles, and a click on the latest with the address that it opens. */
export async function watchNotifications(page) {
  const [worker] = page.context().serviceWorkers();
  await worker.evaluate(() => {
    self.shown = [];
    registration.showNotification = async (title, options) => shown.push({ title, ...options, close() {} });
  });
  const click = () =>
    new Promise((resolve) => {
      // Only a real click may open a window.
      clients.openWindow = resolve;
      dispatchEvent(Object.assign(new Event("notificationclick"), { notification: shown.at(-1), waitUntil() {} }));
    });
  return {
    worker,
    titles: () => worker.evaluate(() => shown.map(({ title }) => title)),
    click: () => worker.evaluate(click),
  };
}
