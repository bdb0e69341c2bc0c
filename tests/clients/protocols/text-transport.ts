// The official grpc-web client behind Connect's interface, which has no transport for grpc-web-text.

import { Readable } from "node:stream";
import { create, type DescMethod, fromBinary, toBinary } from "@bufbuild/protobuf";
import { ConnectError, type Transport } from "@connectrpc/connect";
import { findTrailerError } from "@connectrpc/connect/protocol-grpc";
import grpcWeb, { type RpcError } from "grpc-web";
import { XMLHttpRequest } from "./xml-http-request.js";

Object.assign(globalThis, { XMLHttpRequest });

function toConnectError({ message, code, metadata }: RpcError) {
  const error = new ConnectError(message, code as number);
  error.details = findTrailerError(new Headers(metadata))?.details ?? [];
  return error;
}

export function createTextTransport(baseUrl: string): Transport {
  const client = new grpcWeb.GrpcWebClientBase({ format: "text" });

  function callOf<Reply>(method: DescMethod, type: string, headers: HeadersInit | undefined, request: {}) {
    const path = `/${method.parent.typeName}/${method.name}`;
    const write = () => toBinary(method.input, create(method.input, request));
    const read = (bytes: Uint8Array) => fromBinary(method.output, bytes);
    const descriptor = new grpcWeb.MethodDescriptor<object, Reply>(path, type, Object, Object as never, write, read);
    return [baseUrl + path, request, Object.fromEntries(new Headers(headers)), descriptor] as const;
  }

  const replyOf = (method: DescMethod) => ({ service: method.parent, header: new Headers(), trailer: new Headers() });

  return {
    async unary(method, _signal, _timeout, headers, request) {
      const call = callOf<never>(method, grpcWeb.MethodType.UNARY, headers, request);
      const message = await new Promise<never>((resolve, reject) => {
        client.rpcCall(...call, (error, reply) => (error ? reject(toConnectError(error)) : resolve(reply)));
      });
      return { ...replyOf(method), stream: false, method, message };
    },

    async stream(method, _signal, _timeout, headers, requests) {
      const { value: request } = await requests[Symbol.asyncIterator]().next();
      const events = new Readable({ objectMode: true, read() {} });
      client
        .serverStreaming(...callOf(method, grpcWeb.MethodType.SERVER_STREAMING, headers, request))
        .on("data", (message) => events.push(message))
        .on("error", (error) => events.push(toConnectError(error)))
        .on("end", () => events.push(null));
      // An error waits in line, since destroying the stream would drop the messages before it.
      async function* messages() {
        for await (const event of events) {
          if (event instanceof ConnectError) throw event;
          yield event;
        }
      }
      return { ...replyOf(method), stream: true, method, message: messages() };
    },
  };
}
