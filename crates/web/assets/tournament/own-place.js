// Where the viewer stands in a tournament that has started.
import { isMe } from "../api/login.js";
import { findListed } from "../ui/paging.js";

/** @param {Api.Tournament} tournament */
export const ownStanding = async ({ id: tournamentId, myEntryStatus }) =>
  myEntryStatus &&
  findListed("Tournament/ListStandings", { tournamentId }, ({ standings }) =>
    standings?.find(({ player }) => isMe(player)),
  );

/**
 * @param {Api.Tournament} tournament
 * @param {Api.Standing | undefined} standing The viewer's.
 * @param {number} round
 */
export async function ownSection({ id: tournamentId }, standing, round) {
  if (!standing?.round || standing.round < round) return undefined;
  if (standing.round === round) return standing.section;
  const pairing = await findListed("Tournament/ListPairings", { tournamentId, round }, ({ pairings }) =>
    pairings?.find(({ black, white }) => isMe(black) || isMe(white)),
  );
  return pairing?.group;
}

/** @param {Api.BracketMatch[]} matches */
export const roundLost = (matches) =>
  matches.find(({ first, second, winner }) => winner && !isMe(winner) && (isMe(first) || isMe(second)))?.round;
