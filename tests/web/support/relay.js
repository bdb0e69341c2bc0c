import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createServer as createTlsServer } from "node:tls";

/** A new key and its certificate, which nobody has signed. */
export function createPem() {
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=relay -keyout -";
  return execFileSync("openssl", request.split(" "), { stdio: "pipe" });
}

/** A browser speaks HTTP/2 only over TLS. The server speaks it in the clear too, so the relay need only decrypt. */
function createHttp2Listener(onConnection) {
  const pem = createPem();
  return createTlsServer({ key: pem, cert: pem, ALPNProtocols: ["h2"] }, onConnection);
}

/** Stands between a browser and the server, and lets connections die without a word: no reset, and no answer. */
export async function startRelay(server, { http2 = false } = {}) {
  const connections = new Set();
  let doomed = () => false;

  const listener = (http2 ? createHttp2Listener : createServer)((near) => {
    const far = connect(Number(new URL(server.url).port), "127.0.0.1");
    const connection = { near, request: "", isDead: false };
    connections.add(connection);
    near.on("data", (bytes) => {
      connection.request = bytes.toString("latin1").match(/^(GET|POST) \S+/)?.[0] ?? connection.request;
      connection.isDead ||= doomed(connection.request);
      if (!connection.isDead) far.write(bytes);
    });
    far.on("data", (bytes) => connection.isDead || near.write(bytes));
    far.on("close", () => connection.isDead || near.end());
    near.on("close", () => connections.delete(connection) && far.destroy());
    for (const socket of [near, far]) socket.on("error", () => {});
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");

  const carrying = (method) => [...connections].filter(({ request }) => request.endsWith(method));
  return {
    url: `${http2 ? "https" : "http"}://127.0.0.1:${listener.address().port}`,
    /** How many living connections last carried this method. */
    count: (method) => carrying(method).filter(({ isDead }) => !isDead).length,
    deadCount: () => [...connections].filter(({ isDead }) => isDead).length,
    /** Kills the open connections that last carried this method, or all of them. */
    kill(method = "") {
      for (const connection of carrying(method)) connection.isDead = true;
    },
    /** From now on, kills each connection whose request line passes the test. */
    killWhen(test) {
      doomed = test;
    },
    close() {
      listener.close();
      for (const { near } of connections) near.destroy();
    },
  };
}
