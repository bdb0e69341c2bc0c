import { call, newId } from "./api/call.js";
import { currentPage } from "./current-page.js";

/**
 * Each method's latest request from this page, until it is known to have worked.
 * @type {Map<string, { fields: string, requestId: string }>}
 */
const inDoubt = new Map();
currentPage.follow(() => inDoubt.clear());

/**
 * Calls an RPC that takes a request id. If it fails and the player asks for the same again, the id is the same too,
 * since perhaps only the reply was lost.
 * @template {keyof Api.Calls} M
 * @param {M} method
 * @param {Api.Calls[M]["request"]} request
 */
export async function send(method, request) {
  const fields = JSON.stringify(request);
  const earlier = inDoubt.get(method);
  const attempt = earlier?.fields === fields ? earlier : { fields, requestId: newId() };
  inDoubt.set(method, attempt);
  const reply = await call(method, { ...request, requestId: attempt.requestId });
  if (inDoubt.get(method) === attempt) inDoubt.delete(method);
  return reply;
}
