"""gRPC, gRPC-Web and Connect, through clients that others wrote."""

import base64
import re

import grpc
import pytest

from curl import each_version, fetch
from harness import TIMEOUT, node_tests

PING = "/turnstone.v1.RulesService/Ping"
EMPTY_MESSAGE = bytes(5)
# grpc.health.v1's messages have one field each, so they are written out.
UNKNOWN_NAME, NO_NAME = b"\x0a\x07no.such", b""
SERVING, SERVICE_UNKNOWN = b"\x08\x01", b"\x08\x03"


def test_calls_by_the_javascript_clients(server):
    node_tests("protocols", "calls.test.ts", TURNSTONE_URL=server.url)


@pytest.fixture
def channel(server):
    with grpc.insecure_channel(server.url.removeprefix("http://")) as channel:
        yield channel


def test_health_check_of_an_unknown_name_is_not_found(channel):
    check = channel.unary_unary("/grpc.health.v1.Health/Check")
    assert check(NO_NAME, timeout=TIMEOUT) == SERVING
    with pytest.raises(grpc.RpcError) as failure:
        check(UNKNOWN_NAME, timeout=TIMEOUT)
    assert failure.value.code() == grpc.StatusCode.NOT_FOUND


@pytest.mark.parametrize(("name", "status"), [(NO_NAME, SERVING), (UNKNOWN_NAME, SERVICE_UNKNOWN)], ids=["known", "unknown"])
def test_health_watch_sends_the_status_and_stays_open(channel, name, status):
    statuses = channel.unary_stream("/grpc.health.v1.Health/Watch")(name, timeout=1)
    assert next(statuses) == status
    with pytest.raises(grpc.RpcError) as ending:
        next(statuses)
    assert ending.value.code() == grpc.StatusCode.DEADLINE_EXCEEDED


def is_empty_success(body):
    trailer = body[10:]
    return body[:10] == EMPTY_MESSAGE + b"\x80" + len(trailer).to_bytes(4) and re.search(rb"grpc-status: ?0\r\n", trailer)


@each_version
def test_grpc_web_text_is_answered_in_text_without_being_asked(server, version):
    reply = fetch(
        version, server.url + PING, "content-type: application/grpc-web-text", body=base64.b64encode(EMPTY_MESSAGE)
    )
    assert reply.headers["content-type"].startswith("application/grpc-web-text")
    # Each frame is padded on its own.
    assert is_empty_success(b"".join(map(base64.b64decode, re.findall(rb"[^=]+=*", reply.body))))


@each_version
def test_grpc_web_takes_any_spelling_of_its_content_type(server, version):
    reply = fetch(version, server.url + PING, "content-type: Application/GRPC-Web+proto; charset=utf-8", body=EMPTY_MESSAGE)
    assert reply.status == 200
    assert is_empty_success(reply.body)


@pytest.mark.parametrize("content_type", ["application/grpc", "application/grpc-web"])
def test_refusing_a_coding_names_the_encodings_that_work(server, content_type):
    headers = (f"content-type: {content_type}", "grpc-encoding: br")
    reply = fetch("2", server.url + PING, *headers, body=b"\x01" + bytes(4))
    assert (reply.headers["grpc-status"], reply.headers.get("grpc-accept-encoding")) == ("12", "gzip")
