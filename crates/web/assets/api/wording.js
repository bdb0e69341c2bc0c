// The server words its refusals for every kind of client. These are the ones that a player needs in other words.

/** @type {Record<string, string | undefined>} */
const BY_REASON = {
  STALE_PLY: "The game has moved on meanwhile.",
  MALFORMED_REQUEST: "Something in that cannot be read. Check the numbers and dates, and try again.",
};

const ISO_TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g;

/** @param {string} time */
const localTime = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {string} message
 * @param {string} [reason]
 */
export const plainMessage = (message, reason = "") => BY_REASON[reason] ?? message.replace(ISO_TIME, localTime);
