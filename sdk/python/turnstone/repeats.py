"""Which calls may be sent again, as their descriptors tell."""

import uuid
from typing import Any

from google.protobuf.descriptor import MethodDescriptor


def make_repeatable(method: MethodDescriptor, request: Any) -> bool:
    """Fills in the request's empty request ids, and tells whether it is then safe to send twice."""
    has_ply = "ply" in method.input_type.fields_by_name and request.HasField("ply")
    return fill_request_ids(request) or has_ply or bool(method.GetOptions().idempotency_level)


def fill_request_ids(request: Any) -> bool:
    fields = request.DESCRIPTOR.fields_by_name
    if "request_id" in fields:
        request.request_id = request.request_id or str(uuid.uuid4())
        return True
    # A batch is as safe as its parts.
    return "requests" in fields and all(map(fill_request_ids, request.requests))


def has_cursor(method: MethodDescriptor) -> bool:
    return all("cursor" in message.fields_by_name for message in (method.input_type, method.output_type))


def has_heartbeats(method: MethodDescriptor) -> bool:
    """Such a stream sends whole states, so it can start again at any time."""
    return "heartbeat" in method.output_type.fields_by_name
