"""The HTTP/2 frames of a call, for loads that an ordinary client would be too slow for."""

import socket
import struct

DATA, HEADERS, RST_STREAM, SETTINGS, PING, GOAWAY, WINDOW_UPDATE = 0, 1, 3, 4, 6, 7, 8
END_STREAM, END_HEADERS, ACK = 1, 4, 1
INITIAL_WINDOW_SIZE = 4
# More than any run receives, so no window is ever widened again.
WINDOW = 1 << 30


def frame(kind: int, flags: int, stream: int, payload: bytes) -> bytes:
    return struct.pack(">II", len(payload) << 8 | kind, flags << 24 | stream >> 8) + bytes([stream & 255]) + payload


def connect(url: str) -> socket.socket:
    link = socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    settings = frame(SETTINGS, 0, 0, struct.pack(">HI", INITIAL_WINDOW_SIZE, WINDOW))
    link.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + settings + frame(WINDOW_UPDATE, 0, 0, WINDOW.to_bytes(4)))
    return link


def header_block(method: str, token: str = "", content_type: str = "application/grpc") -> bytes:
    headers = {":method": "POST", ":scheme": "http", ":authority": "site", ":path": f"/turnstone.v1.{method}"}
    headers |= {"content-type": content_type, "te": "trailers"} | ({"authorization": f"Bearer {token}"} if token else {})
    return b"".join(
        bytes([0, len(name)]) + name.encode() + bytes([len(text)]) + text.encode() for name, text in headers.items()
    )


def call_frames(stream: int, headers: bytes, request: bytes) -> bytes:
    body = struct.pack(">BI", 0, len(request)) + request
    return frame(HEADERS, END_HEADERS, stream, headers) + frame(DATA, END_STREAM, stream, body)
