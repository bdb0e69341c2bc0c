// The messages and the services are in "turnstone-client/v1/NAME_pb".
export { Code } from "@connectrpc/connect";
export { ErrorReason } from "../gen/turnstone/v1/errors_pb.js";
export { Client, type ClientOptions } from "./client.js";
export { TurnstoneError } from "./errors.js";
