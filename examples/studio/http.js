/** @import { IncomingMessage } from "node:http" */

/** @typedef {{ status?: number, headers?: Record<string, string>, body?: string }} Reply */

const LARGEST_BODY = 1024 * 1024;

/** An error whose message is for the caller. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {IncomingMessage} request */
export async function readBody(request) {
  const chunks = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size > LARGEST_BODY) throw new Refusal(413, "The request is too large.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/**
 * @param {string} location
 * @param {string} [cookie]
 * @returns {Reply}
 */
export const redirect = (location, cookie) => ({
  status: 303,
  headers: { location, ...(cookie && { "set-cookie": cookie }) },
});
