import { playerLink } from "../ui/format.js";

export const PLAYER_PAGES = "/admin/player";

/** @param {Api.Player | undefined} player */
export const adminPathOf = (player) => `${PLAYER_PAGES}/${player?.name}`;

/** @param {Api.Player | undefined} player */
export const adminLink = (player) => playerLink(player, { inFull: true, pages: PLAYER_PAGES });
