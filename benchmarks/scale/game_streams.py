"""Watches games and moves in them, over thousands of HTTP/2 connections from one thread."""

import json
import select
import socket
import struct
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import lru_cache

import accounts
import seeded_games
from command_line import check
from http2 import (
    ACK,
    DATA,
    END_STREAM,
    GOAWAY,
    HEADERS,
    PING,
    RST_STREAM,
    SETTINGS,
    call_frames,
    connect,
    frame,
    header_block,
)

CONTENT_TYPES = {"grpc": "application/grpc", "grpc-web": "application/grpc-web+proto", "connect": "application/connect+json"}
# In WatchGameResponse and in Game.
GAME_FIELD, VERSION_FIELD = 1, 9


def varint(data: bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    value = shift = 0
    while data[at] > 127:
        value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1


@lru_cache(maxsize=16)
def version_of(reply: bytes, is_json: bool) -> int:
    """0 for a heartbeat."""
    if is_json:
        return int(json.loads(reply).get("game", {}).get("version", 0))
    if reply[0] >> 3 != GAME_FIELD:
        return 0
    _, at = varint(reply, 1)
    while True:
        # The fields before the version are all numbers, or have a length.
        key, at = varint(reply, at)
        value, at = varint(reply, at)
        if key >> 3 == VERSION_FIELD:
            return value
        at += value if key & 7 else 0


@dataclass
class Watcher:
    game: int
    is_json: bool
    version: int = 0
    states: int = 0
    unread: bytes = b""

    def take(self, data: bytes) -> None:
        data = self.unread + data
        while len(data) >= (end := 5 + int.from_bytes(data[1:5])):
            if data[0]:
                check(False, f"a watcher's stream ended with {data[5:end]!r}")
            if version := version_of(data[5:end], self.is_json):
                check(version > self.version, "a watcher's versions did not rise")
                self.version, self.states = version, self.states + 1
            data = data[end:]
        self.unread = data

    def end(self) -> None:
        check(False, "a watcher's stream was ended")


@dataclass
class Move:
    on_reply: Callable[[], None]
    has_reply: bool = False

    def take(self, data: bytes) -> None:
        self.has_reply = True

    def end(self) -> None:
        check(self.has_reply, "a move was refused")
        self.on_reply()


@dataclass
class Link:
    socket: socket.socket
    stream: int = -1
    unread: bytes = b""
    calls: dict[int, Watcher | Move] = field(default_factory=dict)

    def start(self, call: Watcher | Move, headers: bytes, request: bytes) -> None:
        self.stream += 2
        self.calls[self.stream] = call
        self.socket.sendall(call_frames(self.stream, headers, request))

    def watch(self, game: int, protocol: str) -> Watcher:
        watcher = Watcher(game, is_json=protocol == "connect")
        in_json = json.dumps({"gameId": accounts.seeded_id(game)}).encode()
        headers = header_block("GameService/WatchGame", content_type=CONTENT_TYPES[protocol])
        self.start(watcher, headers, in_json if watcher.is_json else seeded_games.game_request(game))
        return watcher

    def receive(self) -> None:
        received = self.socket.recv(1 << 16)
        check(received, "the server closed a connection")
        data, start = self.unread + received, 0
        while start + 9 <= len(data):
            head, flags, stream = struct.unpack_from(">IBI", data, start)
            kind, end = head & 255, start + 9 + (head >> 8)
            if end > len(data):
                break
            payload, start = data[start + 9 : end], end
            if kind == DATA:
                self.calls[stream].take(payload)
            if kind in (DATA, HEADERS) and flags & END_STREAM:
                self.calls.pop(stream).end()
            elif kind in (SETTINGS, PING) and not flags & ACK:
                self.socket.sendall(frame(kind, ACK, 0, payload if kind == PING else b""))
            elif kind == GOAWAY or (kind == RST_STREAM and stream in self.calls):
                check(False, "the server broke off a call. A connection may have more streams than it allows")
        self.unread = data[start:]


class Links(ExitStack):
    """Those to every server, so that none goes unanswered while another is measured."""

    def __init__(self) -> None:
        super().__init__()
        self.poll = self.enter_context(select.epoll())
        self.links: dict[int, Link] = {}

    def open(self, url: str) -> Link:
        link = Link(self.enter_context(connect(url)))
        self.links[link.socket.fileno()] = link
        self.poll.register(link.socket, select.EPOLLIN)
        return link

    def receive(self, timeout: float) -> None:
        # epoll's own timeout is in whole milliseconds, which would bunch the moves.
        select.select([self.poll], [], [], timeout)
        for descriptor, _ in self.poll.poll(0):
            self.links[descriptor].receive()

    def receive_until(self, is_done: Callable[[], bool], complaint: str) -> None:
        deadline = time.monotonic() + 30
        while not is_done():
            check(time.monotonic() < deadline, complaint)
            self.receive(0.05)
