// Connect's JSON protocol over fetch.
import { createStore } from "../store.js";
import { login } from "./login.js";

/** Whether the server answered the latest request. */
export const reachable = createStore(true);

export class ApiError extends Error {
  /** @param {{ code?: string, message?: string, details?: { debug?: { reason?: string } }[] }} body */
  constructor({ code = "unavailable", message = "The server cannot be reached. Try again in a moment.", details }) {
    super(message);
    this.code = code;
    this.reason = details?.[0]?.debug?.reason;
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
 * Builds the error for a refusal, and forgets a token that has died.
 * @param {ConstructorParameters<typeof ApiError>[0]} body
 * @param {string | undefined} token
 */
function refusal(body, token) {
  const error = new ApiError(body);
  if (error.reason === "TOKEN_INVALID" && token === login.get().token) login.set({});
  return error;
}

/**
 * @param {string} method
 * @param {string} contentType
 * @param {BodyInit} body
 * @param {AbortSignal} signal
 * @param {string | undefined} token
 */
async function post(method, contentType, body, signal, token) {
  const headers = { "content-type": contentType, ...(token && { authorization: `Bearer ${token}` }) };
  const url = `/turnstone.v1.${method.replace("/", "Service/")}`;
  const response = await fetch(url, { method: "POST", headers, body, signal });
  reachable.set(response.status < 502);
  if (!response.ok) throw refusal(await response.json().catch(() => ({})), token);
  return response;
}

/**
 * Anything but the server's own refusal means that the connection broke.
 * @param {unknown} error
 */
function asApiError(error) {
  if (error instanceof ApiError) return error;
  reachable.set(false);
  return new ApiError({});
}

const CALL_TIMEOUT_MS = 15_000;

/**
 * @param {string} method
 * @param {object} request
 * @param {{ token?: string }} [options]
 */
export async function callOnce(method, request, { token } = login.get()) {
  try {
    const response = await post(
      method,
      "application/json",
      JSON.stringify(request),
      AbortSignal.timeout(CALL_TIMEOUT_MS),
      token,
    );
    return await response.json();
  } catch (error) {
    throw asApiError(error);
  }
}

const HEADER_BYTES = 5;
const END_FLAG = 2;
const SILENCE_MS = 35_000;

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
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  const either = AbortSignal.any(signal ? [signal, connection.signal] : [connection.signal]);
  let silence = setTimeout(hangUp, SILENCE_MS);
  try {
    const response = await post(method, "application/connect+json", frame(request), either, token);
    for await (const { isLast, message } of readFrames(response)) {
      if (isLast && message.error) throw refusal(message.error, token);
      if (isLast || signal?.aborted) return;
      clearTimeout(silence);
      silence = setTimeout(hangUp, SILENCE_MS);
      if (!message.heartbeat) yield message;
    }
  } catch (error) {
    if (!signal?.aborted) throw asApiError(error);
  } finally {
    clearTimeout(silence);
    hangUp();
  }
}
