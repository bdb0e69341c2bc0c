"""A webhook's request, read by the libraries of its two standards."""

from datetime import datetime
from http.server import BaseHTTPRequestHandler
from queue import Queue

import pytest
from cloudevents.core.bindings.http import HTTPMessage, from_http_event
from standardwebhooks import Webhook, WebhookVerificationError
from turnstone import Client
from turnstone.v1 import event_pb2
from turnstone.v1.event_pb2_grpc import EventServiceStub

from harness import TIMEOUT, Server, listening, start_game


def test_a_request_is_a_signed_cloud_event(tmp_path):
    received = Queue()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            self.send_response(204)
            self.end_headers()
            received.put((dict(self.headers), body))

    with (
        listening(Receiver) as url,
        Server(tmp_path, "--webhook-network", "127.0.0.1/32", key="players,games,events") as server,
        Client(server.url, server.key) as studio,
    ):
        made = studio.service(EventServiceStub).CreateWebhook(
            event_pb2.CreateWebhookRequest(url=url, types=["game.started"])
        )
        game_id, _ = start_game(studio)
        headers, body = received.get(timeout=TIMEOUT)

    verified = Webhook(made.secret).verify(body, headers)
    with pytest.raises(WebhookVerificationError):
        Webhook(made.secret).verify(body.replace(b"ada", b"eve"), headers)
    event = from_http_event(HTTPMessage(headers, body))
    # The library makes up an id and a time where they are missing.
    assert event.get_id() == verified["id"] == headers["webhook-id"]
    assert event.get_time() == datetime.fromisoformat(verified["time"])
    assert (event.get_specversion(), event.get_type(), event.get_subject()) == ("1.0", "game.started", game_id)
    assert event.get_data()["game"]["black"]["externalId"] == "ada"
