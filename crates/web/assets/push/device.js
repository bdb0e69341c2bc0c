// Whose notifications this browser shows. Every page loads this, so that logging out can end them offline.
import { login } from "../api/login.js";
import { createSavedStore } from "../store.js";

/** @typedef {{ playerId?: string, token?: string, endpoint?: string, renewTime?: number }} Subscriber */

/** As the server was last told. Empty while notifications are off. */
export const subscriber = createSavedStore("push", /** @type {Subscriber} */ ({}));

/** Ends the browser's own subscription, so that nothing arrives even if the server is never told. */
export async function silenceDevice() {
  subscriber.set({});
  try {
    const worker = await navigator.serviceWorker?.getRegistration();
    await (await worker?.pushManager.getSubscription())?.unsubscribe();
    for (const notification of (await worker?.getNotifications()) ?? []) notification.close();
  } catch {
    // The browser allows this site no worker or no push, so it has none to end.
  }
}

/**
 * For each login. Only a browser that has notifications on loads the rest.
 * @param {Promise<unknown>} firstPage Nothing is loaded before it shows.
 * @param {AbortSignal} signal
 */
export async function keepNotifications(firstPage, signal) {
  const { playerId } = subscriber.get();
  if (!playerId) return;
  // A guest who was replaced by another login still has a token that works.
  if (playerId !== login.get().player?.id) return silenceDevice();
  await firstPage;
  const subscription = await import("./subscription.js").catch(() => undefined);
  subscription?.keepUp(signal);
}
