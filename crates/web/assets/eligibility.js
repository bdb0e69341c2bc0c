// Whether the viewer may take up a challenge or enter a tournament, so that no button offers what would be refused.
import { call } from "./api/call.js";
import { isBot, isMe, isRegistered, me } from "./api/login.js";
import { isOffered } from "./site.js";
import { isSlow } from "./ui/format.js";

const FIRST_RATING = 1500;
const NOT_OFFERED = "This site does not offer this game at the moment.";

export const myRatings = async () => (isRegistered() && (await call("Rating/ListRatings", {})).ratings) || [];

/**
 * @param {Api.RatingRange | undefined} range
 * @param {Api.Rating[]} ratings The viewer's.
 * @param {{ variant?: Api.Variant, speed?: Api.Speed }} pool
 */
function rangeObstacle({ min, max } = {}, ratings, { variant, speed }) {
  const own = ratings.find((rating) => rating.variant === variant && rating.speed === speed);
  const rating = Math.round(own?.rating ?? FIRST_RATING);
  const bound = min && rating < min ? `at least ${min}` : max && rating > max && `at most ${max}`;
  return bound ? `This takes a rating of ${bound}, and ${me() ? "yours" : "a newcomer’s"} is ${rating}.` : undefined;
}

/**
 * Why the viewer cannot accept an open challenge, even with an account.
 * @param {Api.Challenge} challenge
 * @param {Api.Rating[]} ratings The viewer's.
 */
export function challengeObstacle(challenge, ratings) {
  if (!challenge.open || isMe(challenge.challenger)) return undefined;
  if (!isOffered(challenge.variant)) return NOT_OFFERED;
  if (isBot(me()) && !challenge.allowBots) return "This is not open to bots.";
  return rangeObstacle(challenge.ratingRange, ratings, challenge);
}

/**
 * Why the viewer cannot enter an open tournament, even with an account and an invitation.
 * @param {Api.Tournament} tournament
 * @param {Api.Rating[]} ratings The viewer's.
 */
export function entryObstacle({ settings = {}, playerCount = 0 }, ratings) {
  const { variant, timeControl, maxPlayers = 0, ratingRange } = settings;
  if (!isOffered(variant)) return NOT_OFFERED;
  if (playerCount >= maxPlayers) return "This tournament is full.";
  return rangeObstacle(ratingRange, ratings, { variant, speed: isSlow(timeControl) ? "SPEED_SLOW" : "SPEED_LIVE" });
}
