// Turns this browser's notifications on and off, and keeps the server's copy of its subscription fresh.
import { callAside } from "../api/call.js";
import { isMe, login, me } from "../api/login.js";
import { callOnce } from "../api/transport.js";
import { every } from "../api/wait.js";
import { currentPage } from "../current-page.js";
import { createSavedStore } from "../store.js";
import { DAY, HOUR } from "../ui/format.js";
import { silenceDevice, subscriber } from "./device.js";

const BLOCKED =
  "This browser blocks notifications from this site. Allow them in its settings for the site, beside the address.";

/** Whether notifications were turned down or off in this browser, so that they are not offered again. */
export const hasDeclined = createSavedStore("push-declined", false);

/** Why this browser cannot have notifications, if it cannot. */
export function obstacle() {
  if (!isSecureContext) return "Notifications need a secure address, which begins with https. This one does not.";
  if (!(navigator.serviceWorker && "PushManager" in window && "Notification" in window))
    return "This browser cannot show notifications from a site. On an iPhone or iPad, add the site to the Home Screen, and open it from there.";
  return Notification.permission === "denied" ? BLOCKED : undefined;
}

export const isOn = () =>
  !obstacle() && Notification.permission === "granted" && Boolean(me()) && subscriber.get().playerId === me()?.id;

/**
 * All tabs share the subscription, and one must not end it while another tells the server of it.
 * @param {() => Promise<unknown>} change
 */
const inTurn = (change) => navigator.locks.request("turnstone.push", change);

/** @param {ArrayBuffer | null} bytes */
const base64url = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes ?? [])))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

/**
 * One that the server does not have is replaced, since it may have dropped it as dead.
 * @param {Api.GetPushSettingsResponse} settings
 */
async function browserSubscription({ serverKey, endpoint }) {
  try {
    await navigator.serviceWorker.register("/sw.js");
    const { pushManager } = await navigator.serviceWorker.ready;
    const old = await pushManager.getSubscription();
    if (old && old.endpoint === endpoint && base64url(old.options.applicationServerKey) === serverKey) return old;
    await old?.unsubscribe();
    return await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: serverKey });
  } catch {
    throw new Error(
      "This browser could not set up notifications. It may be offline, private, or have them turned off.",
    );
  }
}

/** @param {{ isAside?: boolean }} [options] */
async function subscribe({ isAside } = {}) {
  const { token, player } = login.get();
  const settings = await callOnce("Push/GetPushSettings", {}, { token, isAside });
  const { endpoint, keys } = (await browserSubscription(settings)).toJSON();
  await callOnce("Push/SubscribeToPush", { endpoint, p256dh: keys?.p256dh, auth: keys?.auth }, { token, isAside });
  // They may have logged out meanwhile.
  if (isMe(player)) subscriber.set({ playerId: player?.id, token, endpoint, renewTime: Date.now() });
  else await silenceDevice();
}

/** Call it straight from a press, or the browser will not ask for permission. */
export async function turnOn() {
  const permission = await Notification.requestPermission();
  if (permission === "denied") throw new Error(BLOCKED);
  if (permission !== "granted") throw new Error("Your browser asks whether to allow them. Try again, and allow them.");
  await inTurn(() =>
    subscribe().catch(async (error) => {
      // If only the reply was lost, pushes would come while the page says that they are off.
      await silenceDevice();
      throw error;
    }),
  );
}

export function turnOff() {
  hasDeclined.set(true);
  const { token } = login.get();
  return inTurn(async () => {
    await silenceDevice();
    // If this is lost, the browser's push service tells the server at the next push.
    await callAside("Push/UnsubscribeFromPush", {}, token);
  });
}

async function isDue() {
  const { token, endpoint, renewTime = 0 } = subscriber.get();
  if (token !== login.get().token || Math.abs(Date.now() - renewTime) > DAY * 1000) return true;
  // A browser may replace its subscription, or lose it.
  const worker = await navigator.serviceWorker.getRegistration();
  return (await worker?.pushManager.getSubscription())?.endpoint !== endpoint;
}

/**
 * A failure waits for the next try.
 * @param {() => Promise<boolean | undefined>} isNeeded
 */
const renewIf = async (isNeeded) =>
  isOn() && inTurn(async () => isOn() && (await isNeeded()) && subscribe({ isAside: true })).catch(() => {});

/** For a page that says that notifications are on. The server keeps only a player's newest subscriptions. */
export const restoreIfDropped = () =>
  renewIf(async () => {
    const settings = await callAside("Push/GetPushSettings", {}, login.get().token);
    return settings && settings.endpoint !== subscriber.get().endpoint;
  });

async function closeThoseSeen() {
  if (!isOn() || document.hidden) return;
  const worker = await navigator.serviceWorker.getRegistration();
  for (const shown of (await worker?.getNotifications()) ?? [])
    if (shown.data?.url === location.pathname) shown.close();
}

/** @param {AbortSignal} signal Aborts when the login ends. */
export function keepUp(signal) {
  renewIf(isDue);
  every(HOUR * 1000, signal, () => renewIf(isDue));
  currentPage.follow(closeThoseSeen, signal);
}
