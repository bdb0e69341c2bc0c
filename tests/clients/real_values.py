"""A hook for Schemathesis. With made-up ids, nearly every reply would be an error, and few schemas would be checked."""

import json
import os

import schemathesis

VALUES = json.loads(os.environ["REAL_VALUES"])


@schemathesis.hook
def map_body(context, body):
    return body | VALUES[context.operation.path] if isinstance(body, dict) else body
