"""A client for Turnstone servers. Its calls ride out restarts and lost replies, and its streams resume by themselves.

The messages and the services' stubs are in `turnstone.v1`.
"""

from turnstone.client import Client
from turnstone.errors import TurnstoneError

__all__ = ["Client", "TurnstoneError"]
