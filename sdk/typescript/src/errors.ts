import { fromBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { DurationSchema, durationMs } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";
import { ErrorReason, ErrorReasonSchema } from "../gen/turnstone/v1/errors_pb.js";

/** A failed call. Branch on `reason`, and show `message` to the player. */
export class TurnstoneError extends Error {
  override readonly name = "TurnstoneError";
  readonly code: Code;
  /** Undefined if the error is not the server's, and UNSPECIFIED if the reason is newer than this package. */
  readonly reason: ErrorReason | undefined;
  /** How long the server asks the caller to wait. */
  readonly retryAfterMs: number | undefined;

  constructor(code: Code, message: string, more: { reason?: ErrorReason; retryAfterMs?: number; cause?: unknown } = {}) {
    super(message, more);
    this.code = code;
    this.reason = more.reason;
    this.retryAfterMs = more.retryAfterMs;
  }

  /** Whether a later try may succeed: after an outage, an overload or a rate limit. */
  get willPass(): boolean {
    return this.code === Code.Unavailable || this.reason === ErrorReason.RATE_LIMITED;
  }
}

// A broken connection has any of these, depending on the transport and on when it broke.
const BROKEN = [Code.Unknown, Code.Internal, Code.Canceled, Code.Aborted, Code.InvalidArgument];

/** What a transport has thrown, as a TurnstoneError. */
export function typed(cause: unknown): TurnstoneError {
  if (cause instanceof TurnstoneError) return cause;
  const error = ConnectError.from(cause);
  const name = firstField(error, "google.rpc.ErrorInfo")?.string();
  if (name === undefined) {
    return new TurnstoneError(BROKEN.includes(error.code) ? Code.Unavailable : error.code, error.rawMessage, { cause });
  }
  const reason = ErrorReasonSchema.values.find((value) => value.localName === name)?.number ?? ErrorReason.UNSPECIFIED;
  const delay = firstField(error, "google.rpc.RetryInfo")?.bytes();
  const retryAfterMs = delay && durationMs(fromBinary(DurationSchema, delay));
  return new TurnstoneError(error.code, error.rawMessage, { reason, retryAfterMs, cause });
}

/** A reader at field 1 of a detail. That field is all that is needed of either, which spares a package of Google's protos. */
function firstField({ details }: ConnectError, type: string): BinaryReader | undefined {
  const detail = details.find((detail) => "type" in detail && detail.type === type);
  if (!(detail?.value instanceof Uint8Array)) return undefined;
  const reader = new BinaryReader(detail.value);
  while (reader.pos < reader.len) {
    const [field, wireType] = reader.tag();
    if (field === 1) return reader;
    reader.skip(wireType);
  }
}
