"""What stands between a generated stub and the connection."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from types import SimpleNamespace
from typing import Any

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.descriptor import MethodDescriptor
from turnstone.errors import silent, typed
from turnstone.repeats import make_repeatable
from turnstone.retries import Retries
from turnstone.streams import Stream

# The server answers or gives up within 10 seconds.
LONGEST_ATTEMPT = 15


@dataclass(frozen=True, repr=False)
class Interceptor(grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor):
    token: str | None
    patience: float
    silence: float
    closed: Event

    def __post_init__(self) -> None:
        if self.token and not (self.token.isascii() and self.token.isprintable()):
            raise ValueError("The token is malformed.")

    def intercept_unary_unary(self, send: Callable[[Any, Any], Any], details: grpc.ClientCallDetails, request: Any) -> Any:
        method, request = prepare(details, request)
        is_repeatable = make_repeatable(method, request)
        retries = Retries(self.patience, details.timeout, self.closed)
        while True:
            limit = min(LONGEST_ATTEMPT, retries.time_left())
            outcome = send(self.attempt(details, limit), request)
            try:
                outcome.result()
                return outcome
            except grpc.RpcError as error:
                failure = typed(error)
            if failure.code == grpc.StatusCode.DEADLINE_EXCEEDED and limit == LONGEST_ATTEMPT:
                failure = silent()
            if not is_repeatable:
                raise failure
            retries.after(failure)

    def intercept_unary_stream(self, send: Callable[[Any, Any], Any], details: grpc.ClientCallDetails, request: Any) -> Any:
        method, request = prepare(details, request)
        retries = Retries(self.patience, details.timeout, self.closed)
        return Stream(
            method, request, lambda: send(self.attempt(details, retries.time_left()), request), retries, self.silence
        )

    def attempt(self, details: grpc.ClientCallDetails, timeout: float) -> SimpleNamespace:
        """grpcio takes each detail that this lacks from the caller's."""
        metadata = list(details.metadata or ())
        if self.token and "authorization" not in dict(metadata):
            metadata.append(("authorization", f"Bearer {self.token}"))
        return SimpleNamespace(metadata=metadata, timeout=None if timeout == math.inf else timeout)


def prepare(details: grpc.ClientCallDetails, request: Any) -> tuple[MethodDescriptor, Any]:
    """The RPC, and a copy of the request, so that the caller's own can be used for another call."""
    method: MethodDescriptor = descriptor_pool.Default().FindMethodByName(details.method[1:].replace("/", "."))
    if getattr(request, "DESCRIPTOR", None) is not method.input_type:
        raise TypeError(f"{method.name} takes a {method.input_type.name}, not a {type(request).__name__}.")
    return method, copy.deepcopy(request)
