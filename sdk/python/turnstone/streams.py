"""Streams that resume by themselves."""

from collections.abc import Callable
from threading import Event, Timer
from typing import Any, Self

import grpc
from google.protobuf.descriptor import MethodDescriptor
from turnstone.errors import TurnstoneError, cancelled, silent, typed
from turnstone.repeats import has_cursor, has_heartbeats
from turnstone.retries import Retries


class Stream:
    """The replies of as many calls as it takes. Dropping it ends the call, as with any stream of grpcio's."""

    def __init__(
        self, method: MethodDescriptor, request: Any, start: Callable[[], Any], retries: Retries, silence: float
    ) -> None:
        self._method, self._request, self._start, self._retries, self._silence = method, request, start, retries, silence
        self._may_resume, self._is_cancelled = bool(method.GetOptions().idempotency_level), False
        self._call = start()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        while not self._is_cancelled:
            try:
                reply = self._receive()
            except TurnstoneError as failure:
                if self._is_cancelled or not self._may_resume:
                    raise
                self._retries.after(failure)
                self._call = self._start()
            else:
                self._retries.start_over()
                if self._take(reply):
                    return reply
        self._call.cancel()
        raise cancelled()

    def cancel(self) -> bool:
        """Ends the stream, from any thread. Its reader gets CANCELLED."""
        self._is_cancelled = True
        self._call.cancel()
        return True

    def __getattr__(self, name: str) -> Any:
        """The rest of `grpc.Call` is that of the present call."""
        return getattr(object.__getattribute__(self, "_call"), name)

    def _receive(self) -> Any:
        call, was_silent = self._call, Event()

        def give_up() -> None:
            was_silent.set()
            call.cancel()

        timer = Timer(self._silence, give_up)
        timer.daemon = True
        timer.start()
        try:
            return next(call)
        except grpc.RpcError as failure:
            raise (silent() if was_silent.is_set() else typed(failure)) from failure
        finally:
            timer.cancel()

    def _take(self, reply: Any) -> bool:
        """Notes where to go on after a break, and tells whether the reply says more than that the server is there."""
        if has_cursor(self._method):
            is_idle = reply == type(reply)(cursor=self._request.cursor)
            self._request.cursor = reply.cursor
            return not is_idle
        if has_heartbeats(self._method):
            return not reply.HasField("heartbeat")
        self._may_resume = False  # An export would start from its beginning again.
        return True
