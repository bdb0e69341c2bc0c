import type { DescService } from "@bufbuild/protobuf";
import { type Client as ServiceClient, makeAnyClient, type Transport } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { type Connection, stream, unary } from "./calls.js";

export interface ClientOptions {
  /** A player's token, or a service key. */
  token?: string;
  /** What is spoken to a URL. Connect unless set. */
  protocol?: "connect" | "grpc-web";
  /** How long a call is retried, from its first failure. A minute unless set. */
  patienceMs?: number;
  /** After how much silence a stream counts as broken. Unless set, 35 seconds, which is more than two heartbeats. */
  silenceMs?: number;
}

/** A server and, optionally, a token. */
export class Client {
  readonly #connection: Connection;

  /** `server` is `http://HOST:PORT`, `https://HOST`, or a transport of your own, such as connect-node's for gRPC. */
  constructor(server: string | Transport, options: ClientOptions = {}) {
    const { token, protocol = "connect", patienceMs = 60_000, silenceMs = 35_000 } = options;
    // Headers would refuse it too, but quote it.
    if (token && /[^ -~]/.test(token)) throw new TypeError("The token is malformed.");
    const transport = typeof server === "string" ? transportTo(server, protocol) : server;
    this.#connection = { transport, token, patienceMs, silenceMs };
  }

  /** A client on the same transport that calls with `token`. */
  withToken(token: string): Client {
    return new Client(this.#connection.transport, { ...this.#connection, token });
  }

  /** The RPCs of a generated service, such as `GameService`. They are retried, and throw `TurnstoneError`. */
  service<S extends DescService>(service: S): ServiceClient<S> {
    return makeAnyClient(service, (method) => {
      if (method.methodKind === "unary") return (input, options) => unary(this.#connection, method, input, options);
      if (method.methodKind === "server_streaming")
        return (input, options) => stream(this.#connection, method, input, options);
      return null;
    }) as ServiceClient<S>;
  }
}

function transportTo(baseUrl: string, protocol: string): Transport {
  if (!/^https?:\/\/[^/]/i.test(baseUrl))
    throw new TypeError(`A server's URL looks like https://example.org, not "${baseUrl}".`);
  // Unlike JSON, binary keeps an enum's value that is newer than this package.
  if (protocol === "connect") return createConnectTransport({ baseUrl, useBinaryFormat: true });
  if (protocol === "grpc-web") return createGrpcWebTransport({ baseUrl });
  throw new TypeError(`The protocol is "connect" or "grpc-web", not "${protocol}".`);
}
