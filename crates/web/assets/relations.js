// Whether a player is the viewer's buddy, or ignored by them.
import { isMe, isRegistered } from "./api/login.js";
import { findListed } from "./ui/paging.js";

/**
 * @param {"Relation/ListBuddies" | "Relation/ListIgnored"} list
 * @param {Api.Player} player
 */
const isOn = async (list, player) =>
  isRegistered() &&
  !isMe(player) &&
  Boolean(await findListed(list, {}, ({ profiles }) => profiles?.find((profile) => profile.player?.id === player.id)));

/** @param {Api.Player} player */
export const isBuddy = (player) => isOn("Relation/ListBuddies", player);

/** @param {Api.Player} player */
export const isIgnored = (player) => isOn("Relation/ListIgnored", player);
