import { callOnce, isOutage } from "./transport.js";
import { backOff, pause } from "./wait.js";

const PATIENCE_MS = 20_000;
const READS = /\/(Get|List|Search|Validate|Read)/;

/**
 * Calls an RPC. Through a short outage it keeps trying, if a repeat can do no harm.
 * @template {keyof Api.Calls} M
 * @param {M} method
 * @param {Api.Calls[M]["request"]} request
 * @returns {Promise<Api.Calls[M]["reply"]>}
 */
export async function call(method, request) {
  const repeatable = READS.test(method) || "requestId" in request || "ply" in request;
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (let failures = 0; ; failures++) {
    try {
      return await callOnce(method, request);
    } catch (error) {
      if (!repeatable || !isOutage(error) || Date.now() > giveUpAt) throw error;
      await pause(backOff(failures));
    }
  }
}

/** For `requestId`. `crypto.randomUUID` is missing on plain HTTP. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
