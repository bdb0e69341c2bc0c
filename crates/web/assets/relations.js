// Whether a player is the viewer's buddy, is ignored by them, or cannot be reached.
import { call } from "./api/call.js";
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

/** The ids of all whom the viewer ignores. */
export async function ignoredIds() {
  /** @type {Set<string | undefined>} */
  const ids = new Set();
  if (!isRegistered()) return ids;
  await findListed("Relation/ListIgnored", {}, ({ profiles = [] }) => {
    for (const { player } of profiles) ids.add(player?.id);
  });
  return ids;
}

/**
 * False if it cannot be found out. That a player ignores the viewer is a secret, so only a refusal shows it.
 * @param {Api.Player} player
 */
export const isOutOfReach = (player) =>
  Promise.all([call("Profile/GetProfile", { playerId: player.id }), isIgnored(player)]).then(
    ([{ profile }, ignored]) => ignored || Boolean(profile?.suspended),
    () => false,
  );
