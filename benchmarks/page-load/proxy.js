// A proxy that ends TLS, as one does in front of a deployed site, and decides when each reply may pass.

import { createHash, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { request as forward } from "node:http";
import { createSecureServer } from "node:http2";
import { createServer as createHttpsServer } from "node:https";
import { createServer } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { createPem } from "../../tests/web/support/relay.js";

/** nginx's default. */
const MOST_STREAMS = 128;
/** One for TCP, and one for TLS 1.3. */
const HANDSHAKE_TRIPS = 2;
const HOP_BY_HOP = /^(:|connection$|keep-alive$|transfer-encoding$)/;

const pem = createPem();
const publicKey = new X509Certificate(pem).publicKey.export({ type: "spki", format: "der" });
/** Chromium caches nothing from a site whose certificate it was merely told to overlook. */
export const TRUST_PROXY = `--ignore-certificate-errors-spki-list=${createHash("sha256").update(publicKey).digest("base64")}`;

const endToEnd = (headers) => Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));

/** With `latencyMs`, each reply is that much later. Without it, replies wait for `release`. */
export async function startProxy(serverUrl, { http2, latencyMs }) {
  const sockets = new Set();
  const held = [];
  const proxy = {
    /** The path of every request so far. */
    paths: [],
    /** The size of the bodies that were let through. */
    bytes: 0,
    /** Whether the server has yet to answer a request. */
    isWaiting: () => unanswered.size > 0,
    /** Lets through the replies that are held now, and gives their number. */
    release: () => held.splice(0).map((pass) => pass()).length,
    hangUp() {
      for (const socket of sockets) socket.destroy();
      held.length = 0;
    },
    close() {
      proxy.hangUp();
      listener.close();
    },
  };
  const unanswered = new Set();

  function relay(request, response) {
    proxy.paths.push(request.url);
    const upstream = forward(serverUrl + request.url, { method: request.method, headers: endToEnd(request.headers) });
    unanswered.add(upstream);
    upstream.on("close", () => unanswered.delete(upstream)).on("error", () => response.destroy());
    response.on("close", () => upstream.destroy());
    upstream.on("response", async (reply) => {
      unanswered.delete(upstream);
      await (latencyMs ? sleep(latencyMs) : new Promise((pass) => held.push(pass)));
      if (reply.destroyed) return;
      response.writeHead(reply.statusCode, endToEnd(reply.headers));
      pipeline(reply, response, () => {});
      reply.on("data", (chunk) => {
        proxy.bytes += chunk.length;
      });
    });
    request.pipe(upstream);
  }

  const options = { key: pem, cert: pem, settings: { maxConcurrentStreams: MOST_STREAMS } };
  const secure = (http2 ? createSecureServer : createHttpsServer)(options, relay);
  const listener = createServer({ pauseOnConnect: true, noDelay: true }, async (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => {});
    await sleep(HANDSHAKE_TRIPS * (latencyMs ?? 0));
    if (!socket.destroyed) secure.emit("connection", socket);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return Object.assign(proxy, { url: `https://127.0.0.1:${listener.address().port}` });
}
