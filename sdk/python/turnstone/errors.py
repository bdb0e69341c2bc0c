"""What a failed call raises."""

from dataclasses import dataclass

import grpc
from google.rpc import error_details_pb2, status_pb2
from turnstone.v1.errors_pb2 import ERROR_REASON_RATE_LIMITED, ERROR_REASON_UNSPECIFIED, ErrorReason

# A broken connection has any of these, depending on when it broke.
BROKEN = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.UNKNOWN, grpc.StatusCode.INTERNAL, grpc.StatusCode.CANCELLED)


@dataclass(eq=False)
class TurnstoneError(Exception):
    """A failed call. Branch on `reason`, and show `message` to the player."""

    code: grpc.StatusCode
    message: str
    reason: ErrorReason.ValueType | None = None
    """None if the error is not the server's, and ERROR_REASON_UNSPECIFIED if the reason is newer than this package."""
    retry_after: float | None = None
    """The seconds that the server asks the caller to wait."""

    def __str__(self) -> str:
        return self.message

    @property
    def will_pass(self) -> bool:
        """Whether a later try may succeed: after an outage, an overload or a rate limit."""
        if self.reason is None:
            return self.code in BROKEN
        return self.reason == ERROR_REASON_RATE_LIMITED or self.code == grpc.StatusCode.UNAVAILABLE


def typed(failure: grpc.RpcError) -> TurnstoneError:
    error = TurnstoneError(failure.code(), failure.details() or failure.code().name)
    error.__cause__ = failure
    status = next((each.value for each in failure.trailing_metadata() or () if each.key == "grpc-status-details-bin"), b"")
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    for detail in status_pb2.Status.FromString(status).details:
        if detail.Unpack(info) and info.domain == "turnstone":
            error.reason = dict(ErrorReason.items()).get(f"ERROR_REASON_{info.reason}", ERROR_REASON_UNSPECIFIED)
        elif detail.Unpack(retry):
            error.retry_after = retry.retry_delay.ToTimedelta().total_seconds()
    return error


def silent() -> TurnstoneError:
    return TurnstoneError(grpc.StatusCode.UNAVAILABLE, "The server does not answer.")


def cancelled() -> TurnstoneError:
    return TurnstoneError(grpc.StatusCode.CANCELLED, "The call was cancelled.")
