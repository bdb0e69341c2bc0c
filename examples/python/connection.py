"""Reaching the server, and riding out its restarts. Nothing here knows about games."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import grpc

T = TypeVar("T")
# Any other code means an outage, a limit, or a state that has moved on.
FINAL_CODES = {"INVALID_ARGUMENT", "UNAUTHENTICATED", "PERMISSION_DENIED", "NOT_FOUND", "UNIMPLEMENTED"}


def connect(url: str) -> grpc.Channel:
    settings = json.loads(Path(__file__).with_name("grpc.json").read_text())
    options = [*settings["options"].items(), ("grpc.service_config", json.dumps(settings["serviceConfig"]))]
    scheme, _, address = url.rstrip("/").rpartition("://")
    if scheme == "https":
        return grpc.secure_channel(address, grpc.ssl_channel_credentials(), options)
    return grpc.insecure_channel(address, options)


def keep_trying(task: Callable[[], T | None]) -> T:
    """Repeats `task` until it has a result. A stream starts with the present state, so nothing is missed."""
    while True:
        try:
            if (result := task()) is not None:
                return result
        except grpc.RpcError as error:
            if error.code().name in FINAL_CODES:
                sys.exit(error.details())
            print("Trying again:", error.details(), file=sys.stderr)
        time.sleep(1)
