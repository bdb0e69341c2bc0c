"""A connection and, optionally, a token."""

import copy
from collections.abc import Callable
from dataclasses import replace
from threading import Event
from typing import Self, TypeVar
from urllib.parse import urlsplit

import grpc
from turnstone.interceptor import Interceptor

Stub = TypeVar("Stub")

CHANNEL_OPTIONS = {
    # Pings drop a connection that has died silently, on which every retry would fail too.
    "grpc.keepalive_time_ms": 20_000,
    "grpc.keepalive_timeout_ms": 10_000,
    "grpc.http2.ping_timeout_ms": 10_000,
    "grpc.http2.max_pings_without_data": 0,
    # The default grows to 2 minutes, while a live game's clock may be running again.
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 1000,
}


class Client:
    """Connects on first use, and may be shared between threads."""

    def __init__(
        self, server: str | grpc.Channel, token: str | None = None, *, patience: float = 60, silence: float = 35
    ) -> None:
        """
        `server` is `http://HOST:PORT`, `https://HOST`, or a channel of your own. `token` is a player's, or a service key.
        A call is retried for `patience` seconds from its first failure. A stream that is silent for `silence` seconds,
        which is more than two heartbeats, counts as broken.
        """
        self._interceptor = Interceptor(token, patience, silence, Event())
        self._channel = open_channel(server) if isinstance(server, str) else server

    def with_token(self, token: str) -> Self:
        """A client on the same connection that calls with `token`."""
        client = copy.copy(self)
        client._interceptor = replace(self._interceptor, token=token)
        return client

    def service(self, stub: Callable[[grpc.Channel], Stub]) -> Stub:
        """A generated stub, such as `GameServiceStub`, whose calls are retried and raise `TurnstoneError`."""
        return stub(grpc.intercept_channel(self._channel, self._interceptor))

    def close(self) -> None:
        """Ends the connection and its calls, also for the clients that share it."""
        self._interceptor.closed.set()
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_channel(url: str) -> grpc.Channel:
    parts = urlsplit(url if "://" in url else f"http://{url}")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
        raise ValueError(f"A server's URL looks like https://example.org, not {url!r}.")
    options = list(CHANNEL_OPTIONS.items())
    if parts.scheme == "https":
        return grpc.secure_channel(parts.netloc, grpc.ssl_channel_credentials(), options)
    return grpc.insecure_channel(parts.netloc if parts.port else f"{parts.netloc}:80", options)
