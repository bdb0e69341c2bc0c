"""The TypeScript SDK, as installed from its tarball in sdk/."""

import json
from http.server import BaseHTTPRequestHandler

import pytest

from harness import Server, listening, node, node_tests, program


@pytest.fixture
def setting(tmp_path):
    class Control(BaseHTTPRequestHandler):
        """An empty page on another origin, which can have the server killed and started."""

        def do_GET(self):
            self.send_response(200)
            self.send_header("content-type", "text/html")
            self.end_headers()

        def do_POST(self):
            {"/kill": server.kill, "/start": server.start}[self.path]()
            self.do_GET()

    with (
        listening(Control) as control_url,
        Server(tmp_path, "--cors-origin", control_url, key="players,games,events") as server,
    ):
        yield {"url": server.url, "key": server.key, "controlUrl": control_url}


@pytest.mark.parametrize("protocol", ["connect", "grpc-web"])
@pytest.mark.parametrize("place", ["node", "chromium"])
def test_plays_and_reads_the_feed_through_a_crash(setting, place, protocol):
    seen = node("sdk", "tell.ts", place, json.dumps(setting | {"protocol": protocol}), CHROMIUM=str(program("CHROMIUM")))
    illegal = "The move (e2e4) is illegal: a piece steps one square forward, straight or diagonally."
    assert json.loads(seen) == {
        "illegal": ["InvalidArgument", "ILLEGAL_MOVE", illegal],
        "unknown": ["NotFound", "GAME_NOT_FOUND", "There is no such game."],
        "withoutPly": ["Unavailable", None],
        "ending": [["e2e3", "e7e6"], "RESIGNATION"],
        "events": ["game.started", "game.ended"],
    }


def test_faults_by_a_scripted_server():
    node_tests("sdk", "faults.test.ts")
