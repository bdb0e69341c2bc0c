// Connect's JSON protocol over fetch.
import { borrowLine, takeLine } from "./connection.js";
import { isRegistered, login, refusedGuest, suspension } from "./login.js";
import { plainMessage } from "./wording.js";

/** @typedef {{ reason?: string, metadata?: Record<string, string | undefined> }} ErrorInfo */

export class ApiError extends Error {
  /** @param {{ code?: string, message?: string, details?: { debug?: ErrorInfo }[] }} body */
  constructor({ code = "unavailable", message = "The server cannot be reached. Try again in a moment.", details }) {
    const { reason, metadata = {} } = details?.[0]?.debug ?? {};
    super(plainMessage(message, reason));
    this.code = code;
    this.reason = reason;
    this.metadata = metadata;
    /** @type {Api.Sanction | undefined} The suspension or the mute that is the cause. */
    this.sanction = metadata.end_time ? { endTime: metadata.end_time, reason: metadata.reason } : undefined;
  }
}

/** @param {unknown} error */
export const isOutage = (error) =>
  error instanceof ApiError && ["unavailable", "deadline_exceeded"].includes(error.code);

/**
 * Whether the same request may succeed later.
 * @param {unknown} error
 */
export const mayPass = (error) =>
  isOutage(error) || (error instanceof ApiError && ["resource_exhausted", "internal"].includes(error.code));

/**
 * Builds the error for a refusal, and ends a login whose token no longer works.
 * @param {ConstructorParameters<typeof ApiError>[0]} body
 * @param {string | undefined} token
 */
function refusal(body, token) {
  const error = new ApiError(body);
  const endsLogin = error.reason === "TOKEN_INVALID" && token && token === login.get().token;
  if (endsLogin) {
    if (!isRegistered()) refusedGuest.set(login.get());
    login.set({});
  }
  const refusesLogin = error.reason === "ACCOUNT_SUSPENDED" && !login.get().token;
  if (error.sanction && (endsLogin || refusesLogin)) suspension.set(error.sanction);
  return error;
}

/**
 * One request and its reply. It is hung up if the server is silent for too long.
 * @param {string | undefined} token
 * @param {number} silenceMs
 * @param {AbortSignal} [signal]
 */
function createExchange(token, silenceMs, signal, line = takeLine()) {
  const closed = new AbortController();
  let silence = setTimeout(() => closed.abort(), silenceMs);
  return {
    /**
     * @param {string} method
     * @param {string} contentType
     * @param {BodyInit} body
     */
    async post(method, contentType, body) {
      const response = await fetch(`/turnstone.v1.${method.replace("/", "Service/")}`, {
        method: "POST",
        headers: { "content-type": contentType, ...(token && { authorization: `Bearer ${token}` }) },
        body,
        credentials: line.credentials,
        signal: AbortSignal.any(signal ? [signal, closed.signal] : [closed.signal]),
      });
      if (response.ok) return response;
      const error = refusal(await response.json(), token);
      if (isOutage(error)) line.failed();
      else line.answered();
      throw error;
    },
    heard() {
      clearTimeout(silence);
      silence = setTimeout(() => closed.abort(), silenceMs);
      line.answered();
    },
    /**
     * Anything but the server's own refusal means that the connection broke.
     * @param {unknown} error
     */
    explain(error) {
      if (error instanceof ApiError) return error;
      if (signal?.aborted) return new ApiError({ code: "canceled" });
      if (closed.signal.aborted) line.stalled();
      else line.failed();
      return new ApiError(closed.signal.aborted ? { code: "deadline_exceeded" } : {});
    },
    close() {
      clearTimeout(silence);
      closed.abort();
    },
  };
}

const CALL_TIMEOUT_MS = 15_000;

/**
 * @param {string} method
 * @param {object} request
 * @param {{ token?: string, timeoutMs?: number, signal?: AbortSignal, isAside?: boolean }} [options]
 */
export async function callOnce(method, request, { token, timeoutMs = CALL_TIMEOUT_MS, signal, isAside } = login.get()) {
  const exchange = createExchange(token, timeoutMs, signal, isAside ? borrowLine() : takeLine());
  try {
    const reply = await (await exchange.post(method, "application/json", JSON.stringify(request))).json();
    exchange.heard();
    return reply;
  } catch (error) {
    throw exchange.explain(error);
  } finally {
    exchange.close();
  }
}

const HEADER_BYTES = 5;
const END_FLAG = 2;
/** A heartbeat is due every 15 seconds, and a live game that starts meanwhile may allow only 30 for a move. */
const SILENCE_MS = 20_000;

/** @param {object} message */
function frame(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const bytes = new Uint8Array(HEADER_BYTES + json.length);
  new DataView(bytes.buffer).setUint32(1, json.length);
  bytes.set(json, HEADER_BYTES);
  return bytes;
}

/** @param {Response} response */
async function* readFrames(response) {
  const reader = response.body?.getReader();
  let bytes = new Uint8Array();
  for (;;) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) throw new Error("The stream broke off.");
    const joined = new Uint8Array(bytes.length + chunk.length);
    joined.set(bytes);
    joined.set(chunk, bytes.length);
    bytes = joined;
    while (bytes.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(1);
      if (bytes.length < end) break;
      const message = JSON.parse(new TextDecoder().decode(bytes.subarray(HEADER_BYTES, end)));
      yield { isLast: bytes[0] === END_FLAG, message };
      bytes = bytes.subarray(end);
    }
  }
}

/**
 * Reads a stream once, without its heartbeats. It ends quietly when the signal aborts.
 * @template {keyof Api.Streams} M
 * @param {M} method
 * @param {Api.Streams[M]["request"]} request
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Api.Streams[M]["reply"]>}
 */
export async function* stream(method, request, signal) {
  const { token } = login.get();
  const exchange = createExchange(token, SILENCE_MS, signal);
  try {
    const response = await exchange.post(method, "application/connect+json", frame(request));
    for await (const { isLast, message } of readFrames(response)) {
      if (isLast && message.error) throw refusal(message.error, token);
      if (isLast || signal?.aborted) return;
      exchange.heard();
      if (!message.heartbeat) yield message;
    }
  } catch (error) {
    if (!signal?.aborted) throw exchange.explain(error);
  } finally {
    exchange.close();
  }
}
