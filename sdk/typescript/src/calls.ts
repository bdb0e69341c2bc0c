// A unary call that is retried, and a stream that resumes by itself.
import { create, type DescMethod, type DescMethodServerStreaming, type DescMethodUnary } from "@bufbuild/protobuf";
import { equals, fromBinary, type Message, toBinary } from "@bufbuild/protobuf";
import { type CallOptions, Code, type Transport } from "@connectrpc/connect";
import { Attempts } from "./attempts.js";
import { TurnstoneError } from "./errors.js";
import { hasCursor, hasHeartbeats, makeRepeatable, type Request } from "./repeats.js";

/** The server answers or gives up within 10 seconds. */
const LONGEST_ATTEMPT_MS = 15_000;

export interface Connection {
  transport: Transport;
  token: string | undefined;
  patienceMs: number;
  silenceMs: number;
}

type Reply = Message & { cursor?: string; event?: { case?: string } };

export async function unary(connection: Connection, method: DescMethodUnary, input: object, options: CallOptions = {}) {
  const [request, headers] = prepare(connection, method, input, options);
  const isRepeatable = makeRepeatable(method, request);
  const attempts = new Attempts(connection.patienceMs, options);
  const send = () => connection.transport.unary(method, attempts.signal, undefined, headers, request, options.contextValues);
  try {
    for (;;) {
      try {
        const response = await attempts.within(LONGEST_ATTEMPT_MS, send);
        options.onHeader?.(response.header);
        options.onTrailer?.(response.trailer);
        return response.message;
      } catch (failure) {
        if (!isRepeatable) throw failure;
        await attempts.retryAfter(failure);
      }
    }
  } finally {
    attempts.end();
  }
}

/** The replies of as many calls as it takes. Leaving the loop over them ends the call. */
export async function* stream(
  connection: Connection,
  method: DescMethodServerStreaming,
  input: object,
  options: CallOptions = {},
) {
  const [request, headers] = prepare(connection, method, input, options);
  let mayResume = makeRepeatable(method, request);
  const { transport, patienceMs, silenceMs } = connection;
  const attempts = new Attempts(patienceMs, options);
  const open = () => transport.stream(method, attempts.signal, undefined, headers, only(request), options.contextValues);

  /** Notes where to go on after a break, and tells whether the reply says more than that the server is there. */
  function take(reply: Reply) {
    if (hasCursor(method)) {
      const isIdle = equals(method.output, reply, create(method.output, { cursor: request.cursor }));
      request.cursor = reply.cursor;
      return !isIdle;
    }
    if (hasHeartbeats(method)) return reply.event?.case !== "heartbeat";
    mayResume = false; // An export would start from its beginning again.
    return true;
  }

  try {
    for (;;) {
      try {
        const response = await attempts.within(silenceMs, open);
        options.onHeader?.(response.header);
        const replies = response.message[Symbol.asyncIterator]();
        for (;;) {
          const next = await attempts.within(silenceMs, () => replies.next());
          if (next.done) return options.onTrailer?.(response.trailer);
          attempts.startOver();
          if (take(next.value)) yield next.value;
        }
      } catch (failure) {
        if (!mayResume) throw failure;
        await attempts.retryAfter(failure);
      }
    }
  } finally {
    attempts.end();
  }
}

/**
 * A copy of the request, so that the caller's own can be used for another call, and its headers. What cannot be sent
 * fails here, since a transport's error for it would look like a broken connection.
 */
function prepare(
  { token }: Connection,
  { input: schema }: DescMethod,
  input: object,
  options: CallOptions,
): [Request, Headers] {
  try {
    const headers = new Headers(options.headers);
    if (token && !headers.has("authorization")) headers.set("authorization", `Bearer ${token}`);
    return [fromBinary(schema, toBinary(schema, create(schema, { ...input }))), headers];
  } catch (cause) {
    throw new TurnstoneError(Code.InvalidArgument, cause instanceof Error ? cause.message : String(cause), { cause });
  }
}

async function* only<T>(item: T) {
  yield item;
}
