import { createSavedStore } from "../store.js";

/** @typedef {{ token?: string, player?: Api.Player, admin?: boolean, external?: boolean }} Login */

/** Who is logged in. Empty for a visitor. */
export const login = createSavedStore("login", /** @type {Login} */ ({}));

/** A guest whose token was refused. It works again when a suspension ends, and the guest has no other way back. */
export const refusedGuest = createSavedStore("refused-guest", /** @type {Login} */ ({}));

/** The suspension that this browser was last refused for. */
export const suspension = createSavedStore("suspension", /** @type {Api.Sanction} */ ({}));

export const me = () => login.get().player;
export const isRegistered = () => Boolean(me()) && me()?.kind !== "PLAYER_KIND_GUEST";
/** @param {Api.Player | undefined} player */
export const isBot = (player) => player?.kind === "PLAYER_KIND_BOT";
/** @param {Api.Player | undefined} player */
export const isMe = (player) => player !== undefined && player.id === me()?.id;
