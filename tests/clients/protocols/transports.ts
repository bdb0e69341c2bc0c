// Each protocol, encoding and version of HTTP that the server offers, by a client that others wrote.

import type { Transport } from "@connectrpc/connect";
import * as node from "@connectrpc/connect-node";
import * as web from "@connectrpc/connect-web";
import { createTextTransport } from "./text-transport.js";

export type Protocol = "gRPC" | "gRPC-Web" | "Connect";

export function transports(baseUrl: string): [client: string, Protocol, Transport][] {
  return [
    ["grpc-web, text", "gRPC-Web", createTextTransport(baseUrl)],
    ["connect-web", "gRPC-Web", web.createGrpcWebTransport({ baseUrl })],
    ["connect-web, binary", "Connect", web.createConnectTransport({ baseUrl, useBinaryFormat: true })],
    ["connect-web, JSON", "Connect", web.createConnectTransport({ baseUrl, useBinaryFormat: false })],
    ["connect-node, HTTP/2", "gRPC", node.createGrpcTransport({ baseUrl })],
    ...(["1.1", "2"] as const).flatMap((httpVersion): [string, Protocol, Transport][] => {
      const [client, options] = [`connect-node, HTTP/${httpVersion}`, { baseUrl, httpVersion }];
      return [
        [client, "gRPC-Web", node.createGrpcWebTransport(options)],
        [`${client}, binary`, "Connect", node.createConnectTransport({ ...options, useBinaryFormat: true })],
        [`${client}, JSON`, "Connect", node.createConnectTransport({ ...options, useBinaryFormat: false })],
      ];
    }),
  ];
}
