"""Calls a server in JSON, over the Connect protocol."""

import http.client
import json
import time
from typing import Any

from command_line import check

Message = dict[str, Any]
BREAKTHROUGH = "VARIANT_BREAKTHROUGH"


class Client:
    def __init__(self, url: str) -> None:
        self.connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=30)
        # Of the last call. JSON is written and read outside it, since that would pull every ratio towards 1.
        self.seconds = 0.0

    def call(self, method: str, token: str = "", **fields: object) -> Message:
        headers = {"content-type": "application/json"} | ({"authorization": f"Bearer {token}"} if token else {})
        request = json.dumps(fields).encode()
        started = time.perf_counter()
        self.connection.request("POST", f"/turnstone.v1.{method}", request, headers)
        response = self.connection.getresponse()
        body = response.read()
        self.seconds = time.perf_counter() - started
        check(response.status == 200, f"{method} answered {response.status}: {body[:500]!r}")
        reply: Message = json.loads(body)
        return reply

    def close(self) -> None:
        self.connection.close()
