// Which calls may be sent again, as their descriptors tell.
import type { DescMessage, DescMethod, Message } from "@bufbuild/protobuf";

/** A request, with the fields that matter here, where it has them. */
export type Request = Message & { requestId?: string; requests?: Request[]; ply?: number; cursor?: string };

/** Fills in the request's empty request ids, and tells whether it is then safe to send twice. */
export function makeRepeatable(method: DescMethod, request: Request): boolean {
  return fillRequestIds(request) || request.ply !== undefined || Boolean(method.idempotency);
}

function fillRequestIds(request: Request): boolean {
  // A batch is as safe as its parts.
  if (request.requestId === undefined) return request.requests?.every(fillRequestIds) ?? false;
  // A page that is not served over HTTPS has no crypto.randomUUID.
  request.requestId ||= Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16)).join("-");
  return true;
}

const has = (message: DescMessage, field: string) => message.fields.some(({ name }) => name === field);

export const hasCursor = ({ input, output }: DescMethod): boolean => has(input, "cursor") && has(output, "cursor");

/** Such a stream sends whole states, so it can start again at any time. */
export const hasHeartbeats = ({ output }: DescMethod): boolean => has(output, "heartbeat");
