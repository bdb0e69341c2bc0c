"""Connect's GET and gzip, by curl and grpcio. protocols/calls.test.ts has the same by connect-es."""

import base64
import gzip
import json
from urllib.parse import urlencode

import grpc
import pytest
from turnstone import Client
from turnstone.v1 import rules_pb2
from turnstone.v1.rules_pb2_grpc import RulesServiceStub

from curl import each_version, fetch
from harness import TIMEOUT, Server, plain_channel, start_game

JSON, MIB = "content-type: application/json", 1 << 20
MOVE = rules_pb2.ValidateMovesRequest(variant="VARIANT_BREAKTHROUGH", moves=["e2e3"])
MOVE_JSON = b'{"variant": "VARIANT_BREAKTHROUGH", "moves": ["e2e3"]}'
POSITION = "wwwwwwww/wwwwwwww/8/8/8/4b3/bbbb1bbb/bbbbbbbb w"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), key="players,games") as server:
        yield server


@pytest.fixture
def call(server):
    def call(rpc, *headers, version="2", body=None, **query):
        return fetch(version, f"{server.url}/turnstone.v1.{rpc}?{urlencode(query)}", *headers, body=body)

    return call


def reason(error):
    return error["details"][0]["debug"]["reason"]


@each_version
def test_get_takes_json_and_binary(call, version):
    def get(message, **query):
        reply = call("RulesService/ValidateMoves", version=version, message=message, **query)
        assert (reply.status, reply.headers["cache-control"]) == (200, "no-store")
        assert reply.headers["content-type"] == f"application/{query['encoding']}"
        return reply.body

    text = get(MOVE_JSON, encoding="json", connect="v1")
    assert json.loads(text)["position"] == POSITION
    assert get(base64.urlsafe_b64encode(gzip.compress(MOVE_JSON)), encoding="json", base64=1, compression="gzip") == text
    binary = get(MOVE.SerializeToString(), encoding="proto")
    assert rules_pb2.ValidateMovesResponse.FromString(binary).position == POSITION
    padded = base64.urlsafe_b64encode(MOVE.SerializeToString())
    assert [get(each, encoding="proto", base64=1) for each in (padded, padded.rstrip(b"="))] == [binary, binary]


@pytest.mark.parametrize(
    ("rpc", "query", "status", "expected"),
    [
        ("RulesService/Ping", {"message": "{}"}, 415, "UNSUPPORTED_ENCODING"),
        ("RulesService/Ping", {"encoding": "json", "message": "{}", "compression": "br"}, 415, "UNSUPPORTED_ENCODING"),
        ("RulesService/Ping", {"encoding": "json", "message": "{"}, 400, "MALFORMED_REQUEST"),
        ("RulesService/Ping", {"encoding": "proto", "message": "!", "base64": 1}, 400, "MALFORMED_REQUEST"),
        ("PlayerService/ListApiTokens", {"encoding": "json", "message": "{}"}, 401, "TOKEN_MISSING"),
    ],
)
def test_a_bad_get_is_refused(call, rpc, query, status, expected):
    reply = call(rpc, **query)
    assert (reply.status, reason(json.loads(reply.body))) == (status, expected)


@pytest.mark.parametrize("rpc", ["GameService/MakeMove", "PlayerService/CreateGuest", "GameService/WatchGame"])
def test_a_write_or_a_stream_takes_no_get(call, rpc):
    reply = call(rpc, encoding="json", message="{}")
    assert (reply.status, reply.headers["allow"]) == (405, "POST")


@each_version
def test_a_reply_is_compressed_from_1_kib_if_that_is_accepted(server, call, version):
    with Client(server.url, server.key) as studio:
        game_id, (token, _) = start_game(studio)

    def coding_of(length, codings):
        headers, note = (
            (f"authorization: Bearer {token}", f"accept-encoding: {codings}"),
            "x" * (length - len('{"note":""}')),
        )
        call("NotebookService/SetNote", JSON, *headers, body=json.dumps({"gameId": game_id, "note": note}).encode())
        read = json.dumps({"gameId": game_id})
        posted = call("NotebookService/GetNotebook", JSON, *headers, version=version, body=read.encode())
        got = call("NotebookService/GetNotebook", *headers, version=version, encoding="json", message=read)
        coding = posted.headers.get("content-encoding")
        assert (got.headers.get("content-encoding"), got.body) == (coding, posted.body)
        assert len(gzip.decompress(posted.body) if coding else posted.body) == length
        assert "accept-encoding" in posted.headers["vary"]
        return coding

    assert [coding_of(length, "br, gzip") for length in (1023, 1024)] == [None, "gzip"]
    assert [coding_of(1024, codings) for codings in ("", "br", "gzip;q=0")] == [None, None, None]


# The coding, the body, and the reason for refusing it. Without one, the RPC runs and finds no game.
REQUESTS = {
    "at the limit": ("gzip", gzip.compress(b'{"gameId": "unknown"}'.ljust(MIB)), "GAME_NOT_FOUND"),
    "over the limit": ("gzip", gzip.compress(b'{"gameId": "unknown"}'.ljust(MIB + 1)), "REQUEST_TOO_LARGE"),
    "cut short": ("gzip", gzip.compress(b"{}")[:-4], "MALFORMED_REQUEST"),
    "another coding": ("br", b"{}", "UNSUPPORTED_ENCODING"),
}


@pytest.mark.parametrize(("coding", "body", "expected"), REQUESTS.values(), ids=REQUESTS)
def test_connect_unpacks_a_request_within_the_limit(call, coding, body, expected):
    unary = call("GameService/GetGame", JSON, f"content-encoding: {coding}", body=body)
    headers = ("content-type: application/connect+json", f"connect-content-encoding: {coding}")
    stream = call("GameService/WatchGame", *headers, body=b"\x01" + len(body).to_bytes(4) + body)
    assert (reason(json.loads(unary.body)), reason(json.loads(stream.body[5:])["error"])) == (expected, expected)


def test_grpc_unpacks_a_request_within_the_limit(server):
    def failure_of(request, compression):
        with pytest.raises(grpc.RpcError) as failure:
            rules.ValidateMoves(request, compression=compression, timeout=TIMEOUT)
        return failure.value.code(), dict(failure.value.trailing_metadata())["grpc-status-details-bin"]

    def padded(length):
        """With a field that the server passes over. grpcio compresses only what gets smaller."""
        return MOVE.FromString(MOVE.SerializeToString() + (b"\xfa\x7f\x7d" + bytes(125)) * (length // 128))

    with plain_channel(server.url) as channel:
        rules = RulesServiceStub(channel)
        assert rules.ValidateMoves(padded(4096), compression=grpc.Compression.Gzip, timeout=TIMEOUT).position == POSITION
        code, details = failure_of(padded(MIB), grpc.Compression.Gzip)
        assert (code, b"REQUEST_TOO_LARGE" in details) == (grpc.StatusCode.RESOURCE_EXHAUSTED, True)
        code, details = failure_of(padded(4096), grpc.Compression.Deflate)
        assert (code, b"UNSUPPORTED_ENCODING" in details) == (grpc.StatusCode.UNIMPLEMENTED, True)
